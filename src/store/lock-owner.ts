import { randomBytes } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { errorCode } from '../errors.ts';
import { digest } from '../text/digest.ts';

/** A process id means something only on one host and, among containers, in one pid namespace. */
const HOST = digest(hostname() + fromProc(() => readlinkSync('/proc/self/ns/pid'))).slice(0, 12);

/** Returns a file name that identifies one acquisition of a lock, and the process that made it. */
export function newOwner(): string {
  return [HOST, process.pid, startOf(process.pid), randomBytes(6).toString('hex')].join('-');
}

export function stateOf(owner: string): 'alive' | 'dead' | 'elsewhere' {
  const [host, pid, start] = owner.split('-');
  if (host !== HOST) return 'elsewhere';
  try {
    process.kill(Number(pid), 0);
  } catch (error) {
    if (errorCode(error) === 'ESRCH') return 'dead';
  }
  const now = startOf(Number(pid));
  return now && start && now !== start ? 'dead' : 'alive';
}

/** A process's start time distinguishes it from a later process with the same id. A zombie counts as ended. */
function startOf(pid: number): string {
  const stat = fromProc(() => readFileSync(`/proc/${pid}/stat`, 'utf8'));
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
}

/** Only Linux has /proc. */
function fromProc(read: () => string): string {
  try {
    return read();
  } catch {
    return '';
  }
}
