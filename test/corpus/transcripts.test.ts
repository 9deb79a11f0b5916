import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { read, readInSteps } from '../evidence/transcripts/read.ts';
import { readFiles, tempDir } from '../support/files.ts';

const LOGS = fileURLToPath(new URL('../../../shared/corpus/transcripts/', import.meta.url));

/**
 * The lines on which a human speaks, by the start of the file's name. Model-labelled, from a listing of every user,
 * attachment and queue record that a separate script made. Lines 271 and 676 of tidyup-tango are only in the queue.
 * Line 412 of git-sync's 76731d was taken back before any reply, and line 414 sends all its words again.
 */
const HUMAN_LINES = {
  'claude-code-viewer': { '5c0375': [1] },
  'entire-cli': { b4dcf6: [3] },
  'git-sync': {
    '5b6130': [
      6, 58, 68, 93, 108, 161, 191, 211, 241, 279, 317, 328, 334, 342, 355, 370, 380, 384, 407, 438, 444, 453, 460, 466,
    ],
    '76731d': [7, 34, 83, 148, 370, 390, 414, 442, 454, 461, 489, 501, 706, 713, 724],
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

function recordsIn(dir) {
  return Object.values(readFiles(dir)).flatMap((log) =>
    log
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );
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

    const unheard = recordsIn(dir)
      .flatMap(plainlyTyped)
      .filter((typed) => !heard.some(({ text }) => text === typed));
    expect(unheard).toHaveLength(name === 'git-sync' ? 1 : 0);
    for (const typed of unheard) expect(heard.some(({ text }) => text.includes(typed))).toBe(true);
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

/**
 * Model-labelled, from a listing of every `user_message` and `user` record. Two Codex subagents replay the same eight
 * prompts of a parent whose own log is absent; their last prompts, and that of the review, are the parent agent's.
 */
test('Codex: every human turn is given once, dated when it was said', async () => {
  const dir = copyOf('codex/git-sync');
  const { turns, problems, badLines, coverage } = await read(dir);
  const heard = turns.filter(({ speaker }) => speaker === 'human');
  expect(heard.map(({ file, line }) => `${file.slice(-10, -6)}:${line}`)).toEqual([
    ...[8, 127, 137, 147, 156, 170, 210, 302].map((line) => `dfc9:${line}`),
    ...[7, 76, 86, 131].map((line) => `d303:${line}`),
  ]);
  expect(heard[0].time).toMatch(/^2026-04-11T14:53/);
  const prose = turns.filter(({ speaker, kind }) => speaker === 'agent' && kind === 'speech').map(({ text }) => text);
  const logged = recordsIn(dir).flatMap(({ payload }) =>
    payload.type === 'agent_message' ? payload.message.trim() : [],
  );
  expect(prose.sort()).toEqual([...new Set(logged)].sort());
  expect([problems, badLines, coverage.waiting]).toEqual([[], [], 0]);
});

test('pi: every human turn is given once, and no summary or command as one', async () => {
  const dir = copyOf('pi');
  const { turns, problems, badLines, coverage } = await read(dir);
  const typed = recordsIn(dir).flatMap(({ message }) => (message?.role === 'user' ? message.content[0].text : []));
  const heard = turns.filter(({ speaker }) => speaker === 'human');
  const squeezed = (texts) => texts.join('').replace(/\s/g, '');
  expect([typed.length, new Set(heard.map(({ line }) => line)).size]).toEqual([55, 55]);
  expect(squeezed(heard.map(({ text }) => text))).toBe(squeezed(typed));
  expect([problems, badLines, coverage.waiting]).toEqual([[], [], 0]);
});

test.each(['codex', 'pi'])('%s logs give the same turns when resumed after each window', async (folder) => {
  const dir = copyOf(folder);
  const { turns, problems, coverage } = await read(dir);
  expect(await readInSteps(dir)).toEqual(turns);
  expect([problems.filter(({ rule }) => rule !== 'unclear-time'), coverage.waiting]).toEqual([[], 0]);
});
