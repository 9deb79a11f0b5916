import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { holds, ignoring, remove, statOf, syncDirectory } from './disk.ts';
import {
  advance,
  closeJournal,
  type Journal,
  type JournalFile,
  journalFiles,
  phaseOf,
  readJournal,
} from './journal.ts';
import { move } from './open-elsewhere.ts';
import { parentsOf, type StorePaths, within } from './paths.ts';
import { restoreKept, rollBack, wasWritten } from './roll-back.ts';
import { rescue } from './swap.ts';

export type Recovery = 'finished' | 'rolled back';

/** Finishes or rolls back the commit in the journal, whatever phase it is in. Safe to repeat after a crash. */
export function recoverJournal(paths: StorePaths): Recovery | undefined {
  const phase = phaseOf(paths);
  if (phase === undefined) return undefined;
  if (phase === 'draft') {
    closeJournal(paths, phase);
    return 'rolled back';
  }
  const journal = readJournal(paths, phase);
  if (phase === 'swapping') {
    const files = journalFiles(paths.memory, journal.id, journal.files);
    restoreKept(files);
    // An old file that no longer matches holds something that the agent wrote at the last moment.
    const whole = files.every((file) => wasWritten(file) && holds(file.kept, file.before));
    return whole ? land(paths, journal) : abandon(paths, journal);
  }
  return phase === 'landed' ? finish(paths, journal) : discard(paths, journal);
}

/** Completes a commit whose notes have all been written. */
export function land(paths: StorePaths, journal: Journal): Recovery {
  syncDirectories(journalFiles(paths.memory, journal.id, journal.files));
  advance(paths, 'swapping', 'landed');
  return finish(paths, journal);
}

/** Rolls back a commit that may have written some of its notes. */
export function abandon(paths: StorePaths, journal: Journal): Recovery {
  const files = journalFiles(paths.memory, journal.id, journal.files);
  rollBack(files);
  syncDirectories(files);
  advance(paths, 'swapping', 'staging');
  return discard(paths, journal);
}

function finish(paths: StorePaths, journal: Journal): Recovery {
  const records = journalFiles(paths.dir, journal.id, journal.records);
  for (const { target, staged, deleted } of records) {
    if (deleted) remove(target);
    else if (statOf(staged)) move(staged, target);
  }
  syncDirectories(records);
  const emptied = journal.files.filter((file) => file.after === undefined).flatMap((file) => parentsOf(file.path));
  const files = journalFiles(paths.memory, journal.id, journal.files);
  for (const { target, before, after, kept } of files) {
    if (before !== undefined) rescue(target, before, kept, after === undefined);
  }
  sweep(paths.memory, files, emptied);
  closeJournal(paths, 'landed');
  return 'finished';
}

function discard(paths: StorePaths, journal: Journal): Recovery {
  sweep(paths.memory, journalFiles(paths.memory, journal.id, journal.files), journal.made.memory);
  sweep(paths.dir, journalFiles(paths.dir, journal.id, journal.records), journal.made.dir);
  closeJournal(paths, 'staging');
  return 'rolled back';
}

/** Removes the temporary files, and then each of `directories` that is empty. */
function sweep(root: string, files: JournalFile[], directories: string[]): void {
  for (const { staged, kept, spare } of files) for (const path of [staged, kept, spare]) remove(path);
  for (const directory of directories.toReversed()) {
    ignoring(['ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR', 'EBUSY', 'EACCES'], () => rmdirSync(within(root, directory)));
  }
}

export function syncDirectories(files: JournalFile[]): void {
  for (const directory of new Set(files.map((file) => dirname(file.target)))) syncDirectory(directory);
}
