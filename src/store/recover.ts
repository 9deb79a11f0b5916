import { renameSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { holds, ignoring, remove, statOf, syncDirectory } from './disk.ts';
import { advance, closeJournal, type Journal, type JournalFile, phaseOf, readJournal, slotsOf } from './journal.ts';
import { parentsOf, type StorePaths, within } from './paths.ts';
import { restoreKept, rollBack, wasWritten } from './roll-back.ts';
import { rescue } from './swap.ts';

export type Recovery = 'finished' | 'rolled back';

/** Finishes or rolls back the commit in the journal, whatever phase it is in. Safe to repeat after a crash. */
export function recoverJournal(site: StorePaths): Recovery | undefined {
  const phase = phaseOf(site);
  if (phase === undefined) return undefined;
  if (phase === 'draft') {
    closeJournal(site, phase);
    return 'rolled back';
  }
  const journal = readJournal(site, phase);
  if (phase === 'swapping') {
    const files = slotsOf(site.memory, journal.id, journal.files);
    restoreKept(files);
    // An old file that no longer matches holds something that the agent wrote at the last moment.
    const whole = files.every((file) => wasWritten(file) && holds(file.kept, file.before));
    return whole ? land(site, journal) : abandon(site, journal);
  }
  return phase === 'landed' ? finish(site, journal) : discard(site, journal);
}

/** Completes a commit whose notes have all been written. */
export function land(site: StorePaths, journal: Journal): Recovery {
  syncDirectories(slotsOf(site.memory, journal.id, journal.files));
  advance(site, 'swapping', 'landed');
  return finish(site, journal);
}

/** Rolls back a commit that may have written some of its notes. */
export function abandon(site: StorePaths, journal: Journal): Recovery {
  const files = slotsOf(site.memory, journal.id, journal.files);
  rollBack(files);
  syncDirectories(files);
  advance(site, 'swapping', 'staging');
  return discard(site, journal);
}

function finish(site: StorePaths, journal: Journal): Recovery {
  const records = slotsOf(site.dir, journal.id, journal.records);
  for (const { target, staged, deleted } of records) {
    if (deleted) remove(target);
    else if (statOf(staged)) renameSync(staged, target);
  }
  syncDirectories(records);
  const emptied = journal.files.filter((file) => file.after === undefined).flatMap((file) => parentsOf(file.path));
  const files = slotsOf(site.memory, journal.id, journal.files);
  for (const { target, before, after, kept } of files) {
    if (before !== undefined) rescue(target, before, kept, after === undefined);
  }
  sweep(site.memory, files, emptied);
  closeJournal(site, 'landed');
  return 'finished';
}

function discard(site: StorePaths, journal: Journal): Recovery {
  sweep(site.memory, slotsOf(site.memory, journal.id, journal.files), journal.made.memory);
  sweep(site.dir, slotsOf(site.dir, journal.id, journal.records), journal.made.dir);
  closeJournal(site, 'staging');
  return 'rolled back';
}

/** Removes the temporary files, and then each of `directories` that is empty. */
function sweep(root: string, slots: JournalFile[], directories: string[]): void {
  for (const { staged, kept, spare } of slots) for (const path of [staged, kept, spare]) remove(path);
  for (const directory of directories.toReversed()) {
    ignoring(['ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EBUSY', 'EACCES'], () => rmdirSync(within(root, directory)));
  }
}

export function syncDirectories(slots: JournalFile[]): void {
  for (const directory of new Set(slots.map((slot) => dirname(slot.target)))) syncDirectory(directory);
}
