import { mkdtempSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Traces } from '../state/traces.ts';
import { shortDigest } from '../text/digest.ts';
import { WithdrawnError } from './consent.ts';
import { filesUnder, namesIn, readPlainFile } from './disk.ts';
import type { Store } from './store.ts';

const PREFIX = 'edit-';
const prefixFor = (note: string): string => `${PREFIX}${shortDigest(note)}-`;

/**
 * Names a file, in a new folder of its own, in which a person edits a note. It outlives a refused edit, so it is in the
 * state directory, where `forget` and `erase` reach it and whatever the editor leaves beside it.
 */
export function newEditFile(store: Store, note: string): string {
  if (store.isErased()) throw new WithdrawnError('This memory was erased, with its history. Edit the file itself.');
  store.create();
  return join(mkdtempSync(join(store.dir, prefixFor(note))), posix.basename(note).replace(/[^\p{L}\p{N}.-]/gu, '_'));
}

/** The edits that were typed and not saved. Paths are relative to the state directory. */
export function unsavedEdits({ dir }: Store): { path: string; text: string }[] {
  return namesIn(dir)
    .filter((name) => name.startsWith(PREFIX))
    .flatMap((name) => filesUnder(join(dir, name)).map((file) => `${name}/${file}`))
    .map((path) => ({ path, text: readPlainFile(join(dir, path))?.toString() ?? '' }));
}

export function removeUnsavedEdits(store: Store, traces: Traces): void {
  for (const { path, text } of unsavedEdits(store)) {
    if (traces.names.some((name) => path.startsWith(prefixFor(name))) || traces.isTextIn(text))
      rmSync(join(store.dir, path.replace(/\/.*/s, '')), { recursive: true, force: true });
  }
}
