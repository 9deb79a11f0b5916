import { basename, dirname, join } from 'node:path';
import { realIfExists } from '../../namespace/paths.ts';
import { HOSTED_COPIES } from '../store.ts';

/** Where the notes of a hosted store are copied to. It is a real path even before it exists. */
export function copyOf(memoryStore: string, stateRoot: string): string {
  return join(toBeReal(stateRoot), HOSTED_COPIES, memoryStore, 'memory');
}

/** Where the sessions of the store whose copy is `memory` are logged. */
export function logsBeside(memory: string): string {
  return join(dirname(memory), 'sessions');
}

function toBeReal(path: string): string {
  return dirname(path) === path ? path : realIfExists(join(toBeReal(dirname(path)), basename(path)));
}
