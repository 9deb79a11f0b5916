import { join } from 'node:path';
import { coverageOf } from '../../../src/evidence/transcripts/cursor.ts';
import { listTranscripts, openUnread } from '../../../src/evidence/transcripts/listing.ts';
import { windowsOf } from '../../../src/evidence/transcripts/windows.ts';
import { tempDir } from '../../support/files.ts';

/** Reads the logs in a folder as a dream does. The cursors go through JSON, as stored ones have. */
export async function read(dir, stored = {}, { most = Infinity, relevance = () => 1 } = {}) {
  const memory = join(dir, 'memory');
  const { files } = listTranscripts([dir], memory);
  const { unread, problems, warnings } = openUnread(files, stored, memory);
  const windows = [];
  for await (const window of windowsOf(unread, relevance)) if (windows.push(window) === most) break;
  const cursors = JSON.parse(JSON.stringify(Object.assign({}, unread.cursors, ...windows.map((w) => w.cursors))));
  const turns = windows.flatMap((window) => window.turns);
  return {
    windows,
    turns,
    cursors,
    problems: [...problems, ...warnings],
    said: turns.map(({ speaker, text }) => `${speaker}: ${text}`),
    accesses: windows.flatMap((window) => window.accesses),
    badLines: windows.flatMap((window) => window.badLines),
    coverage: coverageOf(unread.transcripts, cursors),
  };
}

export function readLog(text, name = 'log.jsonl') {
  return read(tempDir({ [name]: text }));
}

/** What is said when the reading stops after every window. */
export async function readInSteps(dir) {
  const steps = [await read(dir, {}, { most: 1 })];
  while (steps.at(-1).windows.length > 0) steps.push(await read(dir, steps.at(-1).cursors, { most: 1 }));
  return steps.flatMap(({ turns }) => turns);
}

export function jsonl(records) {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}
