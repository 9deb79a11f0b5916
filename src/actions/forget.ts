import { join } from 'node:path';
import { BatchAccount } from '../dream/batch-account.ts';
import { requeue } from '../dream/held.ts';
import { StoredSnapshot } from '../dream/snapshot.ts';
import { MemdreamError } from '../errors.ts';
import type { FileChange, Folder } from '../memory/folder.ts';
import { isInMemory, type Layout } from '../memory/layout.ts';
import { BatchError, type Batches } from '../model/batch.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { realIfExists } from '../namespace/paths.ts';
import { secureWithheld } from '../namespace/withheld.ts';
import { heldElsewhere, type OutsideCopy } from '../privacy/elsewhere.ts';
import { withoutEpisode } from '../privacy/episodes.ts';
import { removalLayout } from '../privacy/erasable.ts';
import { excise } from '../privacy/excise.ts';
import { removeHosted } from '../privacy/hosted.ts';
import { keepCursors, scrubRecordings } from '../privacy/recordings.ts';
import { scrubHistory } from '../privacy/scrub.ts';
import { foldHistory, traceHistory, traceTurns } from '../privacy/sources.ts';
import { findSurvivors } from '../privacy/survivors.ts';
import { catchUp } from '../state/catch-up.ts';
import { standingClaims } from '../state/claim-dates.ts';
import { follow, recordOwnEdits } from '../state/ledger.ts';
import type { Change } from '../state/runs.ts';
import { type AffectedWork, scrubState } from '../state/scrub.ts';
import { scrubHeld } from '../state/scrub-held.ts';
import type { State } from '../state/state.ts';
import { Traces } from '../state/traces.ts';
import { archivedNotes } from '../store/archive.ts';
import { bulletinFile } from '../store/bulletin.ts';
import { removeUnsavedEdits } from '../store/edit-files.ts';
import { forgetHosted } from '../store/hosted/erase.ts';
import { Inbox } from '../store/inbox.ts';
import { readFolder } from '../store/read-folder.ts';
import { toRecord } from '../store/records.ts';
import { STATE_FILE } from '../store/state-files.ts';
import type { Store } from '../store/store.ts';
import { latest } from '../text/lists.ts';
import { pathNamed } from './history.ts';
import { keepSummary } from './summary.ts';

export interface Forgotten {
  note: string;
  /** The other files from which the note's text was removed. */
  changed: string[];
  /** The number of past changes that can no longer be shown or undone. */
  changes: number;
  /** The number of turns that will never be read again. */
  turns: number;
  /** The recordings from which messages were removed, relative to the state directory. */
  recordings: string[];
  /** Held changes and suspects of other notes that had some of the text, and what became of each. */
  affected: AffectedWork[];
  /** The files of the memory and its state in which a scan still finds the text. `survivors` lists them too. */
  remaining: string[];
  survivors: OutsideCopy[];
  /** What is left to do, each with its next step. */
  unfinished: string[];
}

/** Removes a note and all that is stored of it. `typed` is its path or name. Only the ids of its turns are kept. */
export async function forget(shared: OpenNamespace, typed: string, api?: Batches): Promise<Forgotten> {
  const { namespace } = shared;
  const store = shared.store.apart();
  const opened = new OpenNamespace(namespace, store);
  await store.refresh();
  const path = noteNamed(store, removalLayout(opened), typed);
  await store.withWriteLock(async () => {
    const choices = store.consent.choices();
    store.consent.choose({ ...choices, forgotten: (choices.forgotten ?? 0) + 1 });
    store.evictDream();
  });
  const forgotten = await store.withRunLock(async () => {
    dropPendingWork(store);
    const receipt = await removeTraces(opened, path);
    store.place.dropRepoCache();
    await secureWithheld(opened);
    store.audit({ actor: 'person', action: 'forget' });
    const hosted = await removeHosted(namespace, 'Forget it', (place) =>
      forgetHosted(place, path, process.env, receipt.changed),
    );
    const unfinished = [...hosted.unfinished, ...(await withdrawBatches(store, api))];
    return { ...receipt, survivors: [...hosted.survivors, ...receipt.survivors], unfinished };
  });
  await keepSummary(shared);
  return forgotten;
}

async function removeTraces(opened: OpenNamespace, path: string): Promise<Omit<Forgotten, 'unfinished'>> {
  const { namespace, store } = opened;
  const layout = removalLayout(opened);
  const { traces, text, history } = tracesOf(store, layout, path);
  const traced = await traceTurns(traces, text, opened.readableTranscripts());
  const { folder, ...receipt } = await store.commitPlanned(async () => {
    const choices = store.consent.choices();
    store.consent.choose({ ...choices, turns: [...new Set([...choices.turns, ...traces.turns])] });
    bulletinFile(store.place).clear();
    const before = readFolder(store.memory, layout).folder;
    const { files, folder } = excise(before, [path, ...traces.names.slice(1)], history);
    const state = currentState(store, before);
    recordOwnEdits(state.ledger, files);
    requeueUnkeepable(state, traces);
    const affected = scrubState(state, traces);
    stopEarlierLessons(state, folder);
    const { records, changes } = scrubHistory(store, traces);
    const recordings = scrubRecordings(store, traces, traced);
    const changed = files.map((file) => file.path).filter((other) => other !== path);
    return {
      result: { folder, changed, changes, affected, recordings: Object.keys(recordings) },
      commit: { files, layout, records: { ...records, ...recordings, [STATE_FILE]: toRecord(state) } },
    };
  });
  if (receipt.recordings.length > 0) await keepCursors(store, receipt.recordings);

  removeUnsavedEdits(store, traces);
  const remaining = findSurvivors(store, folder, traces);
  const scrubbed = receipt.recordings.map((name) => realIfExists(join(store.dir, name)));
  const logs = [...traced.keys()].filter((log) => !scrubbed.includes(log));
  const survivors = [
    ...remaining,
    ...logs.map((place) => ({ place, what: 'a transcript with its turns' })),
    ...heldElsewhere(namespace, layout),
  ];
  return {
    note: path,
    ...receipt,
    turns: traces.turns.size,
    remaining: remaining.map(({ place }) => place),
    survivors,
  };
}

/** Resolves a typed name. A deleted note can be forgotten too, but an old name never selects the note's successor. */
function noteNamed(store: Store, layout: Layout, typed: string): string {
  const { folder } = readFolder(store.memory, layout);
  const state = store.state();
  const changes = changesOf(store, state);
  const known = [
    ...[...folder.files, ...archivedNotes(store), ...state.deleted].map(({ path }) => path),
    ...folder.unread,
    ...Object.keys(state.ledger),
    ...state.moves.map(({ from }) => from),
    ...changes.flatMap(({ diffs }) => diffs.map(({ path }) => path)),
  ];
  const path = pathNamed(typed, known, String);
  const role = folder.get(path)?.role;
  if (role === 'index' || role === 'rules')
    throw new MemdreamError(`${path} is no note. Edit it by hand, or remove the whole memory with \`memdream erase\`.`);
  if (!isInMemory(path, layout))
    throw new MemdreamError(`${path} is no part of the memory, so memdream leaves it alone. Edit it by hand.`);
  if (folder.unread.has(path))
    throw new MemdreamError(
      `${path} cannot be read as a note. Delete it by hand, then forget it to clear its history.`,
    );
  const successor = folder.get(follow(state.moves, path, (next) => folder.get(next) !== undefined) ?? path);
  const history = foldHistory(state, changes, path);
  if (successor && successor.path !== path && withoutEpisode(successor, path, history(successor.path)).length === 0)
    throw new MemdreamError(
      `The text of ${path} is now in ${successor.path}. Forget that note, or undo the merge first.`,
    );
  return path;
}

function tracesOf(
  store: Store,
  layout: Layout,
  path: string,
): { traces: Traces; text: string; history: ReturnType<typeof foldHistory> } {
  const before = readFolder(store.memory, layout).folder;
  const state = currentState(store, before);
  const leadsHere = (from: string): boolean =>
    follow(state.moves, from, (next) => next === path || before.get(next) !== undefined) === path;
  const traces = new Traces([path, ...state.moves.map(({ from }) => from).filter(leadsHere)]);
  const changes = changesOf(store, state);
  const history = foldHistory(state, changes, path);
  const { files, folder } = excise(before, [path, ...traces.names.slice(1)], history);
  const archived = archivedNotes(store).filter((note) => traces.names.includes(note.path));
  const text = [...files.map(removedLines), ...archived.map((note) => note.text)].join('\n');
  traces.addText(text);
  traceHistory(traces, state, changes);
  // Lines that other notes still have are not traces. Append-only notes do not count, so the receipt can name them.
  const editable = folder.files.filter(({ role }) => role !== 'append-only');
  traces.dropLinesOf(editable.map((file) => file.text).join('\n'));
  return { traces, text, history };
}

/** The state with the renames since the last dream. A held change that has expired is left for a dream to report. */
function currentState(store: Store, folder: Folder): State {
  const state = store.state();
  const expired = catchUp(state, folder);
  return { ...state, held: [...state.held, ...expired] };
}

function removedLines({ before = '', after = '' }: FileChange): string {
  const kept = new Set(after.split('\n'));
  const removed = before.split('\n').filter((line) => !kept.has(line));
  return removed.join('\n');
}

function changesOf(store: Store, { held }: State): Change[] {
  const ofRuns = [...store.runs()].flatMap((run) => [...run.changes, ...(run.kind === 'dream' ? run.held : [])]);
  return [...ofRuns, ...held.map(({ change }) => change)];
}

/** Has a merge or a hub that cannot stay held proposed again. `scrubState` does the same for corrections. */
function requeueUnkeepable(state: State, traces: Traces): void {
  for (const held of state.held)
    if (held.proposal?.suspects.length === 0 && !scrubHeld(held, traces)) requeue(state, held.proposal);
}

/** Stops lessons from all earlier turns, because any of them may repeat the forgotten note in other words. */
function stopEarlierLessons(state: State, folder: Folder): void {
  state.claims = standingClaims(state.claims, folder);
  state.minedUntil = latest([state.minedUntil, state.watched?.to, new Date().toISOString()]);
}

/** Drops all cached replies and pending work, because nothing records which of them used the note. */
function dropPendingWork(store: Store): void {
  const pending = store.pending.read();
  if (pending)
    store.pending.write({ ...pending, batches: pending.batches.map((each) => ({ ...each, unwanted: true })) });
  new StoredSnapshot(store, 0).clear();
  new Inbox(store.dir).dropAnswers();
  store.replies.clear();
}

async function withdrawBatches(store: Store, api: Batches | undefined): Promise<string[]> {
  try {
    if (api) await new BatchAccount(store, api).abandon();
  } catch (error) {
    if (!(error instanceof BatchError)) throw error;
  }
  return store.pending.read()?.batches.length
    ? ["A batch at the model's service still holds the note. The next dream with ANTHROPIC_API_KEY deletes it unused."]
    : [];
}
