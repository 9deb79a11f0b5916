import { join } from 'node:path';
import { z } from 'zod';
import type { FileChange } from '../../memory/folder.ts';
import { emptyState } from '../../state/state.ts';
import type { Commit } from '../commit.ts';
import { readPlainFile } from '../disk.ts';
import { RecordFile } from '../record-file.ts';
import { toRecord } from '../records.ts';
import { STATE_FILE } from '../store.ts';

/** A commit that is in the copy, and not yet wholly in the store. */
export interface PendingPush {
  files: FileChange[];
  /** What the records that it wrote held before. Null: there was none. */
  earlier: Record<string, string | null>;
}

const FILE = 'outbox.json';
const schema = z.object({ files: z.array(z.object({ path: z.string() })), earlier: z.object({}) });

/** Holds one parcel, from the commit that makes it until the store has it. */
export class Outbox extends RecordFile<PendingPush> {
  readonly #dir: string;

  constructor(dir: string) {
    super(join(dir, FILE), schema);
    this.#dir = dir;
  }

  /** The same commit, which also leaves its parcel here. */
  packed(plan: Commit): Commit {
    const earlier = Object.keys(plan.records).map((path) => [
      path,
      readPlainFile(join(this.#dir, path))?.toString() ?? null,
    ]);
    const parcel: PendingPush = { files: plan.files, earlier: Object.fromEntries(earlier) };
    return { ...plan, records: { ...plan.records, [FILE]: toRecord(parcel) } };
  }
}

/**
 * Puts the state back, cursors included, so that the same work is found again. A run of which a part is in
 * the store stays on record, where it can be undone. The next pull sets the copy right.
 */
export function recalled({ earlier }: PendingPush, isPartial: boolean): Commit {
  const records = isPartial
    ? { [STATE_FILE]: earlier[STATE_FILE] ?? toRecord(emptyState()) }
    : Object.fromEntries(Object.entries(earlier).map(([path, text]) => [path, text ?? undefined]));
  const keepsState = isPartial && !(STATE_FILE in earlier);
  return { files: [], records: { ...(!keepsState && records), [FILE]: undefined } };
}
