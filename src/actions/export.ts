import { join } from 'node:path';
import type { Quote } from '../evidence/quotes.ts';
import { isInMemory } from '../memory/layout.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { heldElsewhere, type OutsideCopy } from '../privacy/elsewhere.ts';
import type { Problem } from '../problem.ts';
import type { Lead } from '../state/leads.ts';
import { type Change, type HeldChange, type Remark, rejectionsOf } from '../state/runs.ts';
import { archivedNotes } from '../store/archive.ts';
import type { AuditEntry } from '../store/audit.ts';
import { filesUnder, ignoring, readPlainFile, statOf } from '../store/disk.ts';
import { unsavedEdits } from '../store/edit-files.ts';
import { standingRuns } from '../store/find-run.ts';

interface File {
  path: string;
  text: string;
}

/** All text that is stored about a namespace. Notes and the archive are exact; the rest is redacted. */
export interface Export {
  namespace: string;
  time: string;
  paused: boolean;
  /** The notes, and all other text files in the memory folder. */
  notes: File[];
  /** The paths of binary files and symbolic links, whose content is not exported. */
  otherFiles: string[];
  archive: File[];
  /** Every stored change, oldest first. */
  history: (Change & { time: string })[];
  held: HeldChange[];
  /** The changes that a person rejected, oldest first. */
  rejected: (HeldChange & { time: string })[];
  /** What was typed into an editor for `review`, and not saved. */
  unsaved: File[];
  confirmations: (Quote & { note: string })[];
  waiting: Pick<Lead, 'why' | 'turns'>[];
  remarks: Remark[];
  replies: unknown[];
  recordings: File[];
  audit: (AuditEntry & { time: string })[];
  elsewhere: OutsideCopy[];
  /** Notes that could not be read. */
  problems: Problem[];
}

export async function exportMemory(opened: OpenNamespace): Promise<Export> {
  const { namespace, store } = opened;
  await store.refresh();
  const state = store.state();
  const runs = [...standingRuns(store)].reverse();
  const { folder, problems } = opened.readFolder();
  const { layout } = folder;
  const others = [...folder.unread]
    .filter((path) => isInMemory(path, layout))
    .map((path) => ({ path, text: textAt(join(store.memory, path)) }));
  const notes = [...folder.files, ...others].flatMap(({ path, text }) => (text === undefined ? [] : { path, text }));
  const otherFiles = others.filter(({ text }) => text === undefined).map(({ path }) => path);
  const history = runs.flatMap(({ time, changes }) => changes.map((change) => ({ ...change, time })));
  const everKnown = [...notes, ...state.deleted, ...history.flatMap(({ diffs }) => diffs)].map(({ path }) => path);

  const recorded = filesUnder(store.recordings);
  const held: Export = {
    namespace: namespace.name,
    time: new Date().toISOString(),
    paused: opened.isPaused(),
    notes,
    otherFiles,
    archive: archivedNotes(store).map(({ path, text }) => ({ path, text })),
    history,
    held: [...state.held, ...(state.missing?.held ?? [])].map(({ change }) => change),
    rejected: runs.flatMap((run) => rejectionsOf(run).map((change) => ({ ...change, time: run.time }))),
    unsaved: unsavedEdits(store),
    confirmations: Object.entries({ ...state.missing?.ledger, ...state.ledger }).flatMap(([note, { verified }]) =>
      verified ? { note, ...verified } : [],
    ),
    waiting: [...state.suspects, ...(state.missing?.suspects ?? []), ...state.lessons].map(({ why, turns }) => ({
      why,
      turns,
    })),
    remarks: runs.flatMap((run) =>
      run.kind === 'dream'
        ? [...run.doubts, ...run.rejected, ...run.held.map(({ note, message }) => ({ note, reason: message }))]
        : [],
    ),
    replies: store.replies.all().flatMap((reply) => ('data' in reply ? [reply.data] : [])),
    recordings: recorded.map((path) => ({ path, text: textAt(join(store.recordings, path)) ?? '' })),
    audit: await store.auditLog.entries([...everKnown, ...state.moves.map(({ from }) => from)]),
    elsewhere: heldElsewhere(namespace, layout),
    problems: problems.filter(
      ({ file }) => otherFiles.includes(file) && !statOf(join(store.memory, file))?.isSymbolicLink(),
    ),
  };
  store.audit({ actor: 'person', action: 'export', size: Buffer.byteLength(JSON.stringify(held)) });
  return held;
}

function textAt(path: string): string | undefined {
  const text = ignoring(['EACCES'], () => readPlainFile(path))?.toString();
  return text?.includes('\0') ? undefined : text;
}
