import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { readFiles, tempDir } from '../support/files.ts';
import { read } from '../transcripts/read.ts';

const LOGS = fileURLToPath(new URL('../../../shared/corpus/transcripts/', import.meta.url));

/**
 * The lines on which a human speaks, by the start of the file's name. Model-labelled, from a listing of every user,
 * attachment and queue record that a separate script made. Lines 271 and 676 of tidyup-tango are only in the queue.
 */
const HUMAN_LINES = {
  'claude-code-viewer': { '5c0375': [1] },
  'entire-cli': { b4dcf6: [3] },
  'git-sync': {
    '5b6130': [
      6, 58, 68, 93, 108, 161, 191, 211, 241, 279, 317, 328, 334, 342, 355, 370, 380, 384, 407, 438, 444, 453, 460, 466,
    ],
    '76731d': [7, 34, 83, 148, 370, 390, 412, 414, 442, 454, 461, 489, 501, 706, 713, 724],
    680294: [7, 29, 61, 73, 100],
  },
  'tidyup-tango': {
    '1c0667': [7, 271, 394, 406, 436],
    '6a03b9': [29, 116, 135, 140],
    '2bd031': [2, 7, 32, 39, 41, 43, 105, 114, 120],
    '9823e8': [6, 295, 676, 742, 753, 758],
    '2e8aac': [6, 337, 340, 395, 915, 931, 985, 1096, 1112, 1118],
  },
};
const HARNESS =
  /<\/?(?:system-reminder|teammate-message|task-notification|command-|local-command|ide_)|\[Request interrupted/;

function copyOf(folder) {
  const dir = tempDir();
  cpSync(join(LOGS, folder), dir, { recursive: true });
  return dir;
}

/** What a record says in a human's place, with no knowledge of the reader: plain prompts and the queue. */
function plainlyTyped(record) {
  const text = record.operation === 'enqueue' ? record.content : record.type === 'user' && record.message.content;
  if (typeof text !== 'string' || record.isMeta || record.isSidechain || record.isCompactSummary) return [];
  return /^(?:<|\[Request|Implement the following plan)/.test(text) ? [] : [text.trim()];
}

describe.each(Object.entries(HUMAN_LINES))('%s', (name, lines) => {
  test('gives every human turn once, and no injected text as one', async () => {
    const dir = copyOf(`claude-code/${name}`);
    const { turns, problems, badLines } = await read(dir);
    const heard = turns.filter(({ speaker }) => speaker === 'human');
    const places = heard.map(({ file, line }) => `${file.slice(dir.length + 1, dir.length + 7)}:${line}`);
    const labelled = Object.entries(lines).flatMap(([file, numbers]) => numbers.map((line) => `${file}:${line}`));
    expect(places.sort()).toEqual(labelled.sort());
    expect(heard.filter(({ text }) => HARNESS.test(text))).toEqual([]);
    expect([problems, badLines]).toEqual([[], []]);

    const records = Object.values(readFiles(dir)).flatMap((log) =>
      log
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );
    expect(heard.map(({ text }) => text)).toEqual(expect.arrayContaining(records.flatMap(plainlyTyped)));
  });

  test('gives the same windows when it is resumed after each, and then none', async () => {
    const dir = copyOf(`claude-code/${name}`);
    let resumed = { cursors: {} };
    for (const { turns } of (await read(dir)).windows) {
      resumed = await read(dir, resumed.cursors, { most: 1 });
      expect(resumed.turns).toEqual(turns);
    }
    for (const [path, { offset }] of Object.entries(resumed.cursors)) expect(offset).toBe(readFileSync(path).length);
    expect((await read(dir, resumed.cursors)).windows).toEqual([]);
  });
});

test('a sample of every record type is read to its end', async () => {
  expect(await read(copyOf('claude-code/record-sampler'))).toMatchObject({ badLines: [], coverage: { waiting: 0 } });
});

test.each(['codex', 'pi'])('%s logs are named as unknown, not misread', async (folder) => {
  const { turns, problems, coverage } = await read(copyOf(folder));
  expect(turns).toEqual([]);
  expect(problems.filter(({ rule }) => rule === 'unknown-format')).toHaveLength(coverage.files);
});
