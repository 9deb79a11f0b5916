import { join, relative } from 'node:path';
import { fingerprint } from '../evidence/transcripts/cursor.ts';
import { realIfExists } from '../namespace/paths.ts';
import type { Traces } from '../state/traces.ts';
import { filesUnder, readPlainFile } from '../store/disk.ts';
import { toRecord } from '../store/records.ts';
import { STATE_FILE } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import type { TracedLines } from './sources.ts';
import { storedValue } from './survivors.ts';

/**
 * Plans the recordings without the messages behind a forgotten note. An emptied message keeps its line and its length,
 * because cursors and the ids of the other turns depend on them.
 */
export function scrubRecordings(store: Store, traces: Traces, traced: TracedLines): Record<string, string> {
  const records: Record<string, string> = {};
  for (const name of filesUnder(store.recordings)) {
    const path = join(store.recordings, name);
    const before = readPlainFile(path)?.toString() ?? '';
    const numbers = traced.get(realIfExists(path));
    const after = before
      .split('\n')
      .map((line, i) => (numbers?.has(i + 1) || traces.areIn(storedValue(line)) ? emptied(line) : line))
      .join('\n');
    if (after !== before) records[`${relative(store.dir, store.recordings)}/${name}`] = after;
  }
  return records;
}

/** Keeps the next dream from taking the scrubbed recordings for new logs, and paying to read them again. */
export function keepCursors(store: Store, recordings: string[]): Promise<void> {
  return store.commitPlanned(async () => {
    const state = store.state();
    for (const path of recordings.map((name) => realIfExists(join(store.dir, name)))) {
      const cursor = state.cursors[path];
      if (cursor) cursor.fingerprint = fingerprint(path, cursor.offset);
    }
    return { result: undefined, commit: { files: [], records: { [STATE_FILE]: toRecord(state) } } };
  });
}

function emptied(line: string): string {
  const { role, timestamp } = Object(storedValue(line));
  return (role ? JSON.stringify({ role, content: [], timestamp }) : '').padEnd(Buffer.byteLength(line));
}
