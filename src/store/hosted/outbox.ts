import { join } from 'node:path';
import { z } from 'zod';
import type { FileChange } from '../../memory/folder.ts';
import { emptyState } from '../../state/state.ts';
import type { Commit } from '../commit.ts';
import { readPlainFile } from '../disk.ts';
import { RecordFile } from '../record-file.ts';
import { toRecord } from '../records.ts';
import { STATE_FILE } from '../state-files.ts';

/** A commit that is in the local mirror, but not yet completely in the hosted store. */
export interface PendingPush {
  files: FileChange[];
  /** The previous content of each record that the commit wrote, or null if the record did not exist. */
  earlier: Record<string, string | null>;
}

const FILE = 'outbox.json';
const schema = z.object({ files: z.array(z.object({ path: z.string() })), earlier: z.object({}) });

/** Stores the one pending push, from its commit until the hosted store has all of it. */
export class Outbox extends RecordFile<PendingPush> {
  readonly #dir: string;

  constructor(dir: string) {
    super(join(dir, FILE), schema);
    this.#dir = dir;
  }

  /** Extends a commit so that it also records itself as the pending push. */
  withPendingPush(plan: Commit): Commit {
    const textOf = (path: string): string | null => readPlainFile(join(this.#dir, path))?.toString() ?? null;
    const earlier = Object.keys(plan.records).map((path) => [path, textOf(path)]);
    const pending: PendingPush = { files: plan.files, earlier: Object.fromEntries(earlier) };
    return { ...plan, records: { ...plan.records, [FILE]: toRecord(pending) } };
  }
}

/**
 * Plans the commit that restores the state after a failed push, cursors included, so that the work is found again. A
 * partly stored run stays on record, so that it can be undone. The next pull corrects the mirror.
 */
export function revertingCommit({ earlier }: PendingPush, isPartial: boolean): Commit {
  const records = isPartial
    ? { [STATE_FILE]: earlier[STATE_FILE] ?? toRecord(emptyState()) }
    : Object.fromEntries(Object.entries(earlier).map(([path, text]) => [path, text ?? undefined]));
  const keepsState = isPartial && !(STATE_FILE in earlier);
  return { files: [], records: { ...(!keepsState && records), [FILE]: undefined } };
}
