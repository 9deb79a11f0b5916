import { existsSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { Allowance } from '../store/allowance.ts';
import { needsRecovery } from '../store/commit.ts';
import { FLEET_ALLOWANCE } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import { shellWord, size } from '../text/wording.ts';
import type { Diagnoses } from './diagnoses.ts';
import { assertWritable, hasModes } from './folders.ts';

const MIN_FREE_BYTES = 100_000_000;

/** A state root that does not exist yet is fine, as long as it can be created. */
export function checkStateRoot(root: string): void {
  const folder = nearestExisting(root);
  if (!statSync(folder).isDirectory())
    throw new MemdreamError(`${folder} is a file. Give --state, or "state" in the config, a folder.`);
  assertWritable(folder);
  new Allowance(join(root, FLEET_ALLOWANCE)).days();
}

/** Reads the records that a dream starts from. It repairs nothing, not even a commit that a crash cut short. */
export function checkState(found: Diagnoses, store: Store, name: string): void {
  if (!existsSync(store.dir)) return;
  if (hasModes() && statSync(store.dir).mode & 0o077) {
    const message = `Other users can open its state, which quotes notes and transcripts. Run: chmod 700 ${shellWord(store.dir)}`;
    found.add('state', 'wrong', message, name);
  }
  assertWritable(store.dir);
  const readings = [
    () => store.state(),
    () => store.runs().next(),
    () => store.pending.read(),
    () => store.summary.read(),
    () => store.lastAttempt(),
    () => store.ownAllowance.days(),
  ];
  for (const read of readings) found.attempt<unknown>('state', read, name);
  if (needsRecovery(store))
    found.add('state', 'warning', 'A write is under way, or was cut short. The next run recovers it.', name);
}

/** Looks once at each file system that these paths are on, or will be. */
export function checkDisks(found: Diagnoses, paths: string[], minFree: number = MIN_FREE_BYTES): void {
  const disks = new Map(paths.map(nearestExisting).map((path) => [statSync(path).dev, path]));
  for (const path of disks.values()) {
    const { blocks, bavail, bsize } = statfsSync(path);
    // Some network file systems report no size at all.
    if (blocks > 0 && bavail * bsize < minFree)
      found.add('disk', 'wrong', `The disk of ${path} has ${size(bavail * bsize)} free. Make room on it.`);
  }
  found.pass('disk', `At least ${size(minFree)} free.`);
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
