import { basename, dirname, join } from 'node:path';
import { realIfExists } from '../../namespace/paths.ts';
import { HOSTED_COPIES } from '../store.ts';

/** The folder that mirrors a hosted store's notes. Symlinks in the path are resolved even before the folder exists. */
export function mirrorOf(memoryStore: string, stateRoot: string): string {
  return join(realPathOf(stateRoot), HOSTED_COPIES, memoryStore, 'memory');
}

/** The folder for the session logs of the store that is mirrored at `memory`. */
export function logsBeside(memory: string): string {
  return join(dirname(memory), 'sessions');
}

function realPathOf(path: string): string {
  return dirname(path) === path ? path : realIfExists(join(realPathOf(dirname(path)), basename(path)));
}
