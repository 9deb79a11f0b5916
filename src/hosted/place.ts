import { basename, dirname, join, sep } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { realIfExists } from '../namespace/paths.ts';
import { HOSTED_COPIES, type Store } from '../store/store.ts';

/** Where the notes of a hosted store are copied to. It is a real path even before it exists. */
export function copyOf(memoryStore: string, stateRoot: string): string {
  return join(toBeReal(stateRoot), HOSTED_COPIES, memoryStore, 'memory');
}

/** Where the sessions of the store whose copy is `memory` are logged. */
export function logsBeside(memory: string): string {
  return join(dirname(memory), 'sessions');
}

/** Opened as a plain folder, a copy would take writes that the next pull undoes. */
export function assertNoBareCopy({ memory, isHosted }: Store): void {
  if (!isHosted && memory.includes(`${sep}${HOSTED_COPIES}${sep}memstore_`))
    throw new MemdreamError(`${memory} is only a copy of a hosted store. Give its name in memdream.yaml.`);
}

function toBeReal(path: string): string {
  return dirname(path) === path ? path : realIfExists(join(toBeReal(dirname(path)), basename(path)));
}
