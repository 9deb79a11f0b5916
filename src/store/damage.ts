import { basename, dirname } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { ignoring, statOf } from './disk.ts';

/** A state file that cannot be parsed. The message names the smallest repair. */
export class DamageError extends MemdreamError {}

/** Files that are computed again from other files. A damaged one counts as missing. */
const CACHES = /^(?:summary|attempt|bulletin|told|hook|home|pin|sweep|report|latest)\.json$/;

/** A person renames a damaged `state.json` to this, to agree to go on without it. */
export const ABANDONED_STATE = 'state.json.damaged';
export const WITHOUT_STATE =
  'Runs, undo and pauses are kept. Held changes and rejections are lost, and the transcripts are read and paid for again.';

const CONSENT =
  'run `memdream pause` on this memory, which writes a new record that withholds all that has been said so far, and then `memdream resume` if it was not paused. Do not delete it: withheld turns would be read.';

/** By the name of a file, or of the folder that holds files of its kind. */
const REPAIRS: Record<string, string> = {
  'state.json': `rename it to ${ABANDONED_STATE}. ${WITHOUT_STATE}`,
  'consent.json': CONSENT,
  'allowance.json': "delete it. Today's cap then counts from zero.",
  'pending.json': 'delete it. The batch that it names is then not collected, and its requests are paid for again.',
  'outbox.json': 'delete it. What was not pushed of the last run is then dropped, so check the notes in the store.',
  'sessions.json': 'delete it. The sessions are then pulled again.',
  'audit-key.json': "delete it. The audit log's earlier entries then no longer count as this memory's.",
  'fleet.json': 'delete it and restart the workers.',
  'stopped.json': 'delete it. The workers then try again.',
  consent: CONSENT,
  erased: CONSENT,
  runs: 'delete it and the file of that name in undo/. Only that run is then lost, and its changes stay in the notes.',
  undo: 'delete it. Only that run can then no longer be undone.',
  archive: 'move it out of the state folder. It holds an archived note, so keep what is readable of it.',
  // Without this file, an undated history would be recorded whole, with what was said during a pause.
  conversations:
    'replace its text with {"format":1,"seen":"","time":"","paused":true} to record from the latest exchange on.',
};

export function isCache(path: string): boolean {
  return CACHES.test(basename(path)) && !Object.hasOwn(REPAIRS, basename(dirname(path)));
}

export function damageTo(path: string): DamageError {
  const name = [basename(dirname(path)), basename(path)].find((each) => Object.hasOwn(REPAIRS, each));
  const repair = REPAIRS[name ?? ''] ?? 'delete it.';
  return new DamageError(`${path} is damaged, and was left as it is. Restore it from a backup, or ${repair}`);
}

/** Whether `message` reports a record that could not be used, and that file has been replaced or removed since `time`. */
export function isRepairedSince(message: string, time: string): boolean {
  const path = /^(?:Could not read )?(.+?\.json) (?:is damaged,|was written by a newer|\(E[A-Z]+\))/.exec(message)?.[1];
  if (path === undefined) return false;
  return ignoring(['EACCES'], () => (statOf(path)?.ctimeMs ?? Infinity) > Date.parse(time)) ?? false;
}

/** Returns undefined if `read` meets a damaged file. A newer or unreadable file still throws. */
export function unlessDamaged<T>(read: () => T, onDamage?: (error: DamageError) => void): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    onDamage?.(error);
    return undefined;
  }
}
