import { constants, openSync, renameSync, writeFileSync } from 'node:fs';
import { errorCode } from '../errors.ts';
import { bytesOf, create, holds, link, openPlainFile, readPlainFile, statOf, withFile, writeNew } from './disk.ts';
import { move, whenClosed } from './open-elsewhere.ts';

/*
 * Changes one file beside an agent that takes no lock. Each function returns false, with the agent's file in place,
 * when the agent got there first.
 *
 * A file system has no compare-and-rename, so two windows stay open. A file that the agent renames into place between
 * our last look and our rename, one system call later, is replaced. And what the agent writes after our last look,
 * through a descriptor that it opened before our rename, goes to a file that no longer has the name.
 * Windows closes the second window, but on a file system without hard links it widens the first to any write.
 */

/** Moves `incoming` over `target`, if `target` contains `expected`. The old file is kept as `outgoing`. */
export function replace(target: string, expected: string, incoming: string, outgoing: string): boolean {
  const old = statOf(target);
  if (!old?.isFile()) return false;
  try {
    const [bytes, written] = [Buffer.from(expected), readPlainFile(incoming)];
    const linked = link(target, outgoing);
    if (!linked) writeNew(outgoing, bytes, old);
    const ino = linked ? statOf(outgoing)?.ino : old.ino;
    const swap = (oldBytes: () => Buffer | undefined): Buffer | undefined => {
      if (!readPlainFile(target)?.equals(bytes) || statOf(target)?.ino !== ino) return undefined;
      renameSync(incoming, target);
      return oldBytes();
    };
    // The link shows a write that came just before the rename. Without a link only an open descriptor can, and
    // Windows refuses the rename while there is one.
    const late = whenClosed((isFirst) => {
      const fd = !linked && isFirst ? openPlainFile(target) : undefined;
      return fd === undefined ? swap(() => readPlainFile(outgoing)) : withFile(fd, () => swap(() => bytesOf(fd)));
    });
    if (!late) return false;

    const tail = addedTo(bytes, late);
    if (tail) {
      append(target, tail);
      return true;
    }
    if (!linked) writeFileSync(outgoing, late);
    putBack(target, outgoing, written);
    return false;
  } catch (error) {
    // Linux cannot link a file that the agent is replacing at that instant, although the name never goes.
    const wasLinking = (error as NodeJS.ErrnoException).syscall === 'link';
    if (errorCode(error) === 'ENOENT' && (wasLinking || !statOf(target))) return false;
    throw error;
  }
}

/** Takes back a swap. Lines appended to the `written` text are kept, and any other edit is left to the rollback. */
function putBack(target: string, outgoing: string, written: Buffer | undefined): void {
  const tail = whenClosed(() => {
    const added = addedTo(written, readPlainFile(target));
    if (added) renameSync(outgoing, target);
    return added;
  });
  if (tail) append(target, tail);
}

/** Returns undefined unless `now` starts with `earlier`. */
function addedTo(earlier: Buffer | undefined, now: Buffer | undefined): Buffer | undefined {
  return earlier && now?.subarray(0, earlier.length).equals(earlier) ? now.subarray(earlier.length) : undefined;
}

/** Moves `target` to `outgoing`, if it contains `expected`. The second check catches a write during the move. */
export function retire(target: string, expected: string, outgoing: string): boolean {
  if (!holds(target, expected)) return false;
  try {
    move(target, outgoing);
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

function append(path: string, tail: Buffer): void {
  if (tail.length === 0) return;
  const flags = constants.O_WRONLY | constants.O_APPEND | constants.O_NOFOLLOW;
  withFile(openSync(path, flags), (fd) => writeFileSync(fd, tail));
}
