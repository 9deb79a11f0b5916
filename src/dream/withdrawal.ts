import { coverageOf } from '../evidence/transcripts/cursor.ts';
import { BEFORE_ERASURE, isAsMarked } from '../evidence/transcripts/exclusions.ts';
import { followLogs } from '../evidence/transcripts/listing.ts';
import { isAppendOnly, isIndexPath } from '../memory/layout.ts';
import { isRulePath } from '../memory/note.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { DreamRun } from '../state/runs.ts';
import { listFolder } from '../store/read-folder.ts';
import { noSpend } from './replies.ts';

export const PAUSED = 'This memory is paused, so it is not dreamed. `memdream resume` lets it go on.';
export const OVERTAKEN = 'The memory was paused or erased, or a note was forgotten, so this dream wrote nothing.';
const ERASED = 'This memory was erased, and nothing has been said or written since.';

/** Whether the namespace was erased and has had no new note or log since. It must then not be listed or written to. */
export function isVacant(opened: OpenNamespace): boolean {
  const { store } = opened;
  const tombstone = store.consent.tombstone();
  if (!tombstone || !store.isErased()) return false;
  const hasNews = (): boolean =>
    listFolder(store.memory, opened.layout()).some(({ path }) => !isRulePath(path)) ||
    !opened.listTranscripts().files.every((file) => isAsMarked(file, tombstone.mark));
  return tombstone.unfinished || !hasNews();
}

/** Returns the reason why a pause or an erasure prevents a dream, if one does. */
export function whyWithdrawn(opened: OpenNamespace): string | undefined {
  if (isVacant(opened)) return ERASED;
  return opened.isPaused() ? PAUSED : undefined;
}

/** Builds the run that reports a cancelled dream. This run is never stored. */
export function withdrawnRun(opened: OpenNamespace, message: string, complete: boolean): DreamRun {
  const { store } = opened;
  const state = store.state();
  const layout = opened.layout();
  const notes = listFolder(store.memory, layout).filter(
    ({ path }) => !isIndexPath(path, layout) && !isRulePath(path) && !isAppendOnly(path, layout),
  ).length;
  const { files } = opened.listTranscripts();
  const skipped = { [BEFORE_ERASURE]: files.reduce((sum, { size }) => sum + size, 0) };
  const transcripts = store.isErased()
    ? { files: files.length, read: 0, skipped, waiting: 0 }
    : coverageOf(files, followLogs(files, state.cursors).cursors);
  return {
    id: null,
    kind: 'dream',
    time: new Date().toISOString(),
    dryRun: false,
    complete,
    changes: [],
    held: [],
    doubts: [],
    rejected: [],
    declined: 0,
    problems: [{ rule: 'withdrawn', file: store.memory, message }],
    spend: noSpend(),
    after: { notes, unchecked: notes, held: 0, queued: 0, findings: {}, transcripts },
  };
}
