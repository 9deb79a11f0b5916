import { randomBytes } from 'node:crypto';
import {
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  linkSync,
  lstatSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '../errors.ts';
import { move, whenClosed } from './open-elsewhere.ts';

/** An omitted field defaults to the umask or the current user. */
export interface Ownership {
  mode?: number;
  uid?: number;
  gid?: number;
}

/** Returns undefined if the call fails with one of these error codes. */
export function ignoring<T>(codes: string[], call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    if (codes.includes(errorCode(error) ?? '')) return undefined;
    throw error;
  }
}

/** Describes a symlink itself, never its target. */
export function statOf(path: string): Stats | undefined {
  return ignoring(['ENOTDIR'], () => lstatSync(path, { throwIfNoEntry: false }));
}

/** Lists the relative paths of everything under `folder` except directories, without following symlinks. */
export function filesUnder(folder: string): string[] {
  const entries = ignoring(['ENOENT'], () => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .flatMap((entry) =>
      entry.isDirectory() ? filesUnder(`${folder}/${entry.name}`).map((path) => `${entry.name}/${path}`) : entry.name,
    )
    .sort();
}

/** Lists the names in a folder. A missing folder counts as empty. */
export function namesIn(folder: string): string[] {
  return ignoring(['ENOENT'], () => readdirSync(folder)) ?? [];
}

/** Runs `work` on an open file, and closes the file afterwards. */
export function withFile<T>(fd: number, work: (fd: number) => T): T {
  try {
    return work(fd);
  } finally {
    closeSync(fd);
  }
}

export function remove(path: string): void {
  if (statOf(path)) whenClosed(() => unlinkSync(path), ['EBUSY', 'EPERM']);
}

/** Opens a regular file, and nothing else: it follows no symlink and waits on no FIFO. */
export function openPlainFile(path: string): number | undefined {
  // Windows has no O_NOFOLLOW.
  if (process.platform === 'win32' && !statOf(path)?.isFile()) return undefined;
  const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
  const fd = ignoring(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENXIO'], () => openSync(path, flags));
  if (fd === undefined || fstatSync(fd).isFile()) return fd;
  closeSync(fd);
  return undefined;
}

/** Reads the whole file, whatever the descriptor's position is. */
export function bytesOf(fd: number): Buffer {
  const bytes = Buffer.alloc(fstatSync(fd).size);
  return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, 0));
}

export function readPlainFile(path: string): Buffer | undefined {
  const fd = openPlainFile(path);
  return fd === undefined ? undefined : withFile(fd, bytesOf);
}

/** Whether `path` is a regular file with exactly this text or, for no text, does not exist. */
export function holds(path: string, text: string | undefined): boolean {
  return text === undefined ? !statOf(path) : readPlainFile(path)?.equals(Buffer.from(text)) === true;
}

/** Writes a file that must not exist yet, and flushes it to the disk. */
export function writeNew(path: string, content: string | Buffer, { mode, uid = -1, gid = -1 }: Ownership): void {
  withFile(openSync(path, 'wx', mode === undefined ? 0o666 : 0o600), (fd) => {
    // Only root may give a file away, and some file systems have neither owners nor modes.
    const refusals = ['EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS'];
    if (uid !== -1 || gid !== -1) ignoring(refusals, () => fchownSync(fd, isRoot() ? uid : -1, gid));
    if (mode !== undefined) ignoring(refusals, () => fchmodSync(fd, mode & 0o7777));
    writeFileSync(fd, content);
    fsyncSync(fd);
  });
}

/** Replaces a private file atomically. write-file-atomic is not used: it misses a short write on a full disk. */
export function writeWhole(path: string, content: string): void {
  withDraft(path, content, (draft) => move(draft, path));
}

/** Windows reports EISDIR on a FAT drive. */
const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EMLINK', 'EISDIR'];

/** Returns false on a file system without hard links. */
export function link(existing: string, path: string): boolean {
  return ignoring(NO_HARD_LINKS, () => linkSync(existing, path) ?? true) ?? false;
}

/** Moves `incoming` to `target`, unless `target` exists. */
export function create(target: string, incoming: string): boolean {
  if (statOf(target)) return false;
  try {
    if (!link(incoming, target)) return whenClosed(() => !statOf(target) && (renameSync(incoming, target) ?? true));
    remove(incoming);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Creates a file whole, unless it exists. Where there are hard links, only one process can get true. */
export function createOnce(path: string, content: string): boolean {
  return withDraft(path, content, (draft) => create(path, draft));
}

/** Matches the suffix that `withDraft` adds, and the decimal one of earlier versions. */
const DRAFT_SUFFIX = /\.(?:[\da-f]{12}|\d+)$/;

/** Returns the name of the file that a temporary file was to replace, or undefined for any other name. */
export function targetOfDraft(name: string): string | undefined {
  return DRAFT_SUFFIX.test(name) ? name.replace(DRAFT_SUFFIX, '') : undefined;
}

/** Removes the temporary files that killed writes of `path` left. They hold what the file was to hold. */
export function removeDrafts(path: string): void {
  for (const name of namesIn(dirname(path)))
    if (targetOfDraft(name) === basename(path)) remove(join(dirname(path), name));
}

function withDraft<T>(path: string, content: string, publish: (draft: string) => T): T {
  const draft = `${path}.${randomBytes(6).toString('hex')}`;
  try {
    writeNew(draft, content, { mode: 0o600 });
    return publish(draft);
  } finally {
    remove(draft);
  }
}

/** Makes the renames in a directory survive a power cut, where the platform can. */
export function syncDirectory(path: string): void {
  const refusals = ['ENOENT', 'EISDIR', 'EPERM', 'EACCES', 'EBADF', 'EINVAL', 'ENOTSUP'];
  ignoring(refusals, () => withFile(openSync(path, 'r'), fsyncSync));
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}
