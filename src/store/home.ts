import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { type State, stateSchema } from '../state/state.ts';
import { shortDigest } from '../text/digest.ts';
import { ignoring } from './disk.ts';
import { RecordFile } from './record-file.ts';
import { readRecord } from './records.ts';

const homeSchema = z.object({
  /** Undefined for a state that was written before homes were recorded. */
  memory: z.string().optional(),
  folderIds: z.array(z.string()),
  sources: z.array(z.string()),
  /** A sample of the notes. `name` is a digest, because a forgotten note's name must not be kept. */
  notes: z.array(z.object({ name: z.string(), hash: z.string(), mtime: z.number().optional() })),
  /** A sample of the logs, each with the fingerprint that a cursor at `offset` would have. */
  logs: z.array(z.object({ path: z.string(), offset: z.int(), fingerprint: z.string() })),
});

/** Where a memory was and what it looked like, so that its state is found again after a move. */
export type Home = z.infer<typeof homeSchema>;

export const SAMPLE_SIZE = 30;

export function homeFile(dir: string): RecordFile<Home> {
  return new RecordFile(join(dir, 'home.json'), homeSchema);
}

/** Without a recorded home, the ledger and the cursors show what the memory looked like. */
export function homeIn(dir: string): Home {
  const recorded = homeFile(dir).read();
  if (recorded) return recorded;
  const { ledger = {}, cursors = {} } = readRecord<State>(join(dir, 'state.json'), stateSchema) ?? {};
  const notes = Object.entries(ledger)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, SAMPLE_SIZE)
    .map(([path, { hash }]) => ({ name: shortDigest(path), hash }));
  const logs = Object.entries(cursors)
    .filter(([path, { offset }]) => offset > 0 && !path.startsWith(dir))
    .slice(-SAMPLE_SIZE)
    .map(([path, { offset, fingerprint }]) => ({ path, offset, fingerprint }));
  return { folderIds: [], sources: [...new Set(logs.map(({ path }) => dirname(path)))], notes, logs };
}

/** Identifies a folder itself, and its place in its parent, which outlasts deleting the folder and making it again. */
export function folderIdsOf(memory: string): string[] {
  const parent = inodeOf(dirname(memory));
  const ids = [inodeOf(memory), parent && `${parent} ${basename(memory)}`];
  return ids.flatMap((id) => (id ? shortDigest(id) : []));
}

/** Inode numbers are reused at once, so one counts only together with its time of birth. */
function inodeOf(path: string): string | undefined {
  const stats = ignoring(['EACCES', 'ENOTDIR', 'ELOOP'], () => statSync(path, { bigint: true, throwIfNoEntry: false }));
  return stats?.birthtimeNs ? `${stats.ino} ${stats.birthtimeNs}` : undefined;
}
