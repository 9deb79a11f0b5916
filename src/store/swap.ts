import { closeSync, constants, fstatSync, linkSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { errorCode } from '../errors.ts';
import { bytesOf, holds, ignoring, openPlainFile, readPlainFile, remove, statOf, withFile, writeNew } from './disk.ts';

/*
 * Changes one file beside an agent that takes no lock. Each function returns false, with the agent's file in place,
 * when the agent got there first.
 *
 * A file system has no compare-and-rename, so two windows stay open. A file that the agent renames into place between
 * our last look and our rename, one system call later, is replaced. And what the agent writes after our last look,
 * through a descriptor that it opened before our rename, goes to a file that no longer has the name.
 */

const NO_HARD_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EMLINK'];

/** Moves `incoming` to `target`, unless `target` exists. */
export function create(target: string, incoming: string): boolean {
  if (statOf(target)) return false;
  try {
    if (link(incoming, target)) remove(incoming);
    else renameSync(incoming, target);
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** Moves `incoming` over `target`, if `target` contains `expected`. The old file is kept as `outgoing`. */
export function replace(target: string, expected: string, incoming: string, outgoing: string): boolean {
  const fd = openPlainFile(target);
  if (fd === undefined) return false;
  try {
    const bytes = Buffer.from(expected);
    const old = fstatSync(fd);
    const linked = link(target, outgoing);
    if (!linked) writeNew(outgoing, bytes, old);
    if (!bytesOf(fd).equals(bytes) || statOf(target)?.ino !== old.ino) return false;
    renameSync(incoming, target);

    const late = bytesOf(fd);
    if (late.subarray(0, bytes.length).equals(bytes)) {
      if (late.length > bytes.length) append(target, late.subarray(bytes.length));
      return true;
    }
    if (!linked) writeFileSync(outgoing, late);
    renameSync(outgoing, target);
    return false;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' && !statOf(target)) return false;
    throw error;
  } finally {
    closeSync(fd);
  }
}

/** Moves `target` to `outgoing`, if it contains `expected`. The second check catches a write during the move. */
export function retire(target: string, expected: string, outgoing: string): boolean {
  if (!holds(target, expected)) return false;
  try {
    renameSync(target, outgoing);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
  if (holds(outgoing, expected)) return true;
  create(target, outgoing);
  return false;
}

/** Copies to `target` any lines that the agent appended to the old file after the swap. Safe to repeat. */
export function rescue(target: string, expected: string, outgoing: string, wasRetired: boolean): void {
  const old = readPlainFile(outgoing)?.toString();
  if (!old?.startsWith(expected) || old === expected || (wasRetired && create(target, outgoing))) return;
  const current = readPlainFile(target)?.toString();
  if (current === undefined) return;
  const lines = old.slice(expected.length).split(/(?<=\n)/);
  const missing = lines.filter((line) => !current.includes(line)).join('');
  if (missing) append(target, Buffer.from(missing));
}

/** Returns false on a file system without hard links. */
function link(existing: string, path: string): boolean {
  return ignoring(NO_HARD_LINKS, () => linkSync(existing, path) ?? true) ?? false;
}

function append(path: string, tail: Buffer): void {
  const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW;
  withFile(openSync(path, flags), (fd) => writeFileSync(fd, tail));
}
