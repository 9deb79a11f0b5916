import { randomBytes } from 'node:crypto';
import { lchownSync, mkdirSync, statSync } from 'node:fs';
import { errorCode, MemdreamError } from '../errors.ts';
import type { FileChange } from '../memory/folder.ts';
import { DEFAULT_LAYOUT, isIndexPath, type Layout } from '../memory/layout.ts';
import { create, holds, ignoring, isRoot, type Ownership, statOf, writeNew } from './disk.ts';
import { advance, type Journal, type JournalFile, journalFiles, openJournal, phaseOf } from './journal.ts';
import { parentsOf, type StorePaths, within } from './paths.ts';
import { abandon, land, type Recovery, recoverJournal, syncDirectories } from './recover.ts';
import { replace, retire } from './swap.ts';

export interface Commit {
  /** Changes to files in the memory folder. */
  files: FileChange[];
  /** Files in the state directory, by relative path. Undefined deletes one. */
  records: Record<string, string | undefined>;
  /** Permission bits for the files that the commit creates. */
  modes?: Record<string, number>;
  /** The layout identifies the index, which is written after the notes. */
  layout?: Layout;
}

/**
 * Writes the files and the records, wholly or not at all. The caller holds the lock.
 * `raced` names a file that was not as `before` says: nothing was changed, and the caller plans again.
 */
export function commit(paths: StorePaths, plan: Commit): { raced: string } | undefined {
  if (needsRecovery(paths)) {
    throw new MemdreamError(`An earlier write to ${paths.memory} is unfinished. Run the command again to recover it.`);
  }
  let journal: Journal | undefined;
  let raced: string | undefined;
  try {
    const planned = journalFor(paths, plan);
    raced = plan.files.find(({ path, before }) => !holds(within(paths.memory, path), before))?.path;
    if (raced !== undefined) return { raced };
    journal = openJournal(paths, planned);
    stage(paths, journal, plan);
    advance(paths, 'staging', 'swapping');
    raced = journalFiles(paths.memory, journal.id, journal.files).find((file) => !swap(file))?.path;
    if (raced === undefined) land(paths, journal);
    else abandon(paths, journal);
  } catch (error) {
    if (recover(paths) === 'finished') return undefined;
    if (raced === undefined) throw explained(error, `Nothing in ${paths.memory} was changed`);
  }
  return raced === undefined ? undefined : { raced };
}

/** Returns the permission bits of each file that exists. */
export function modesOf(paths: StorePaths, files: string[]): Record<string, number> {
  const modes = files.flatMap((path) => {
    const stats = statOf(within(paths.memory, path));
    return stats?.isFile() ? [[path, stats.mode & 0o7777]] : [];
  });
  return Object.fromEntries(modes);
}

export function needsRecovery(paths: StorePaths): boolean {
  return phaseOf(paths) !== undefined;
}

/** Finishes an interrupted commit if it had written every note, else rolls it back. The caller holds the lock. */
export function recover(paths: StorePaths): Recovery | undefined {
  try {
    return recoverJournal(paths);
  } catch (error) {
    throw explained(error, `A write to ${paths.memory} is unfinished, and the next run will recover it`);
  }
}

function journalFor(paths: StorePaths, plan: Commit): Omit<Journal, 'version'> {
  const files = plan.files
    .filter(({ before, after }) => before !== after)
    .map(({ path, before, after }) => ({ path, before, after }))
    .sort((a, b) => rank(a, plan.layout) - rank(b, plan.layout));
  const records = Object.entries(plan.records).map(([path, text]) => ({ path, deleted: text === undefined }));
  const made = { memory: missingParents(paths.memory, files), dir: missingParents(paths.dir, records) };
  return { id: randomBytes(4).toString('hex'), files, records, made };
}

/** Text reaches its new place before it leaves the old one, so a crash can leave a duplicate but never a loss. */
function rank({ path, before, after }: FileChange, layout: Layout = DEFAULT_LAYOUT): number {
  if (before === undefined) return 0;
  if (after === undefined) return 3;
  return isIndexPath(path, layout) ? 2 : 1;
}

function missingParents(root: string, entries: { path: string }[]): string[] {
  for (const { path } of entries) within(root, path);
  const parents = new Set(entries.flatMap(({ path }) => parentsOf(path)));
  return [...parents].filter((parent) => !statOf(within(root, parent)));
}

/** Everything that needs free space is written here, before any note changes. */
function stage(paths: StorePaths, journal: Journal, plan: Commit): void {
  const { uid, gid } = statSync(paths.memory);
  const owner: Ownership = isRoot() ? { uid, gid } : {};
  for (const directory of journal.made.memory) {
    const path = within(paths.memory, directory);
    ignoring(['EEXIST'], () => mkdirSync(path));
    if (isRoot()) ignoring(['EPERM', 'EINVAL', 'ENOTSUP'], () => lchownSync(path, uid, gid));
  }
  const files = journalFiles(paths.memory, journal.id, journal.files);
  for (const { path, target, staged, after } of files) {
    if (after !== undefined) writeNew(staged, after, statOf(target) ?? { ...owner, mode: plan.modes?.[path] });
  }

  for (const directory of journal.made.dir) mkdirSync(within(paths.dir, directory), { mode: 0o700 });
  const records = journalFiles(paths.dir, journal.id, journal.records);
  for (const { path, staged } of records) {
    const text = plan.records[path];
    if (text !== undefined) writeNew(staged, text, { mode: 0o600 });
  }
  syncDirectories([...files, ...records]);
}

function swap({ target, before, after, staged, kept }: Journal['files'][number] & JournalFile): boolean {
  if (before === undefined) return create(target, staged);
  return after === undefined ? retire(target, before, kept) : replace(target, before, staged, kept);
}

function explained(error: unknown, outcome: string): unknown {
  if (!(error instanceof Error && 'syscall' in error)) return error;
  const code = errorCode(error) ?? '';
  const mayBeOpen = code === 'EBUSY' || error.syscall === 'rename';
  const otherwise = mayBeOpen
    ? 'Close any program that has the file open, and check the permissions'
    : 'Check the permissions';
  const step = ['ENOSPC', 'EDQUOT'].includes(code) ? 'Free some disk space' : otherwise;
  return new MemdreamError(`${outcome}: ${error.message}. ${step}, then run again.`);
}
