import { createHash } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { claudeCode } from '../../src/evidence/transcripts/formats/claude-code.ts';
import { codex } from '../../src/evidence/transcripts/formats/codex.ts';
import { pi } from '../../src/evidence/transcripts/formats/pi.ts';
import { readFiles } from '../support/files.ts';

const LOGS = fileURLToPath(new URL('../../../shared/corpus/transcripts/', import.meta.url));

/** Lists a log's human speech with what a turn's id is made from: the message's id, the part's index and its text. */
function speechIn(log, format) {
  const read = format.follow?.() ?? format.read;
  const records = log
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return records
    .map((record, i) => read(record, records.slice(i + 1)))
    .flatMap((messages) => (typeof messages === 'string' ? [] : messages))
    .flatMap(({ uuid, parts }) =>
      parts.flatMap(({ speaker, text }, i) => (speaker === 'human' ? `${uuid}:${i}:${text}` : [])),
    );
}

/** The counts and digests are those that release 6a89034 gives. Copies in forks are included. */
test.each([
  ['claude-code/claude-code-viewer', claudeCode, 1, 'bfe6352da25d'],
  ['claude-code/entire-cli', claudeCode, 2, '36d55fe73694'],
  ['claude-code/git-sync', claudeCode, 45, '74dbf8da2cf1'],
  ['claude-code/record-sampler', claudeCode, 3, 'a0b0cc65df24'],
  ['claude-code/tidyup-tango', claudeCode, 34, '329383981950'],
  ['codex', codex, 24, 'f4c9b6484e75'],
  ['pi', pi, 55, '9c7dd826b8c6'],
])('%s keeps every human turn, with its text and id', (folder, format, count, digest) => {
  const logs = Object.entries(readFiles(LOGS + folder)).filter(([name]) => name.endsWith('.jsonl'));
  const speech = logs.flatMap(([, log]) => speechIn(log, format)).sort();
  const hash = createHash('sha256').update(speech.join('\n')).digest('hex').slice(0, 12);
  expect([speech.length, hash]).toEqual([count, digest]);
});
