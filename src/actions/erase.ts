import { existsSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { discardBatch } from '../dream/batch-account.ts';
import { errorMessage, MemdreamError } from '../errors.ts';
import { markOf } from '../evidence/transcripts/exclusions.ts';
import { listTranscripts } from '../evidence/transcripts/listing.ts';
import type { Layout } from '../memory/layout.ts';
import { isRulePath } from '../memory/note.ts';
import type { Batches } from '../model/batch.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { entriesOf, isWithin, realIfExists } from '../namespace/paths.ts';
import { heldElsewhere, type OutsideCopy } from '../privacy/elsewhere.ts';
import { filesOfMemory, narrowed, removalLayout } from '../privacy/erasable.ts';
import { removeHosted } from '../privacy/hosted.ts';
import type { Tombstone } from '../store/consent.ts';
import { ignoring, statOf } from '../store/disk.ts';
import { findLayout } from '../store/find-layout.ts';
import { folderIdsOf, homeFile } from '../store/home.ts';
import { eraseHosted } from '../store/hosted/erase.ts';
import { logsBeside } from '../store/hosted/place.ts';
import { withLock } from '../store/lock.ts';
import { within } from '../store/paths.ts';
import type { Store } from '../store/store.ts';
import { count } from '../text/wording.ts';

export interface Erasure {
  /** False for a preview, which removes nothing. */
  erased: boolean;
  memory: string;
  /** The paths to remove, relative to the memory folder. */
  files: string[];
  /** The state directory, if there is one. */
  state: string | null;
  batches: number;
  survivors: OutsideCopy[];
  /** What is left to do, each with its next step. */
  unfinished: string[];
}

const UNLISTED = 'The hosted store would be erased too, with any notes that have not been pulled and are not listed.';
const UNNAMED_BATCH: OutsideCopy = {
  place: "The model's service",
  what: 'a batch whose id has not come back yet, unless its sender lives to delete it',
};

/** Lists what `erase` would remove. The only side effect is that a hosted store's mirror is refreshed. */
export async function previewErasure(opened: OpenNamespace): Promise<Erasure> {
  if (opened.store.isHosted) await opened.store.refresh();
  return planErasure(opened);
}

function planErasure(opened: OpenNamespace): Erasure {
  const { namespace, store } = opened;
  const { memory } = store;
  store.assertNotBareMirror();
  const layout = erasedLayout(opened);
  const all = filesOfMemory(store, layout);
  const sources = namespace.transcripts.map(realIfExists).filter((path) => path !== memory && isWithin(path, memory));
  const rules = all.filter(isRulePath);
  const files = all.filter((path) => !isRulePath(path) && !sources.some((log) => isWithin(join(memory, path), log)));
  const removed = [...files.map((path) => join(memory, path)), store.dir];
  const links = removed.filter((path) => statOf(path)?.isSymbolicLink());
  const survivors = [
    ...(existsSync(memory) ? [] : [{ place: memory, what: 'the folder is gone, and keeps its notes if it was moved' }]),
    ...rules.map((path) => ({ place: join(memory, path), what: 'rules, which memdream only reads' })),
    ...links.map((place) => ({ place, what: 'what this symbolic link leads to; only the link goes' })),
    ...(despiteDamage(() => store.pending.read())?.batches.some(({ id }) => !id) ? [UNNAMED_BATCH] : []),
    ...heldElsewhere(namespace, layout),
  ];
  const state = existsSync(store.dir) ? store.dir : null;
  const unfinished = store.isHosted ? [UNLISTED] : [];
  return { erased: false, memory, files, state, batches: batchIds(store).length, survivors, unfinished };
}

/**
 * Removes the memory's files, its state directory and its remote batches. The tombstone comes first and
 * stops every writer until the end, so a crash leaves nothing that running it again does not finish.
 */
export async function erase(opened: OpenNamespace, api?: Batches): Promise<Erasure> {
  const { namespace, store } = opened;
  let plan = planErasure(opened);
  store.place.finishMove();
  const layout = erasedLayout(opened);
  const tombstone: Tombstone = {
    ...(layout.notesIn && { workspace: true }),
    mark: markOf(listTranscripts(opened.knownSources(), namespace.memory).files),
    folderIds: existsSync(store.memory) ? folderIdsOf(store.memory) : formerFolderIds(store),
    // A damaged record may have held a pause.
    paused: despiteDamage(() => store.consent.choices().paused ?? store.consent.tombstone()?.paused ?? false) ?? true,
    unfinished: true,
    batches: batchIds(store),
  };
  store.consent.writeTombstone(tombstone);
  const removeAll = async (): Promise<void> => {
    store.evictDream();
    plan = planErasure(opened);
    tombstone.batches = batchIds(store);
    store.consent.writeTombstone(tombstone);
    const size = plan.files.reduce((sum, path) => sum + (statOf(join(store.memory, path))?.size ?? 0), 0);
    despiteDamage(() => store.audit({ actor: 'person', action: 'erase', size }));
    for (const path of plan.files) rmSync(within(store.memory, path), { force: true });
    removeEmptyDirectories(join(store.memory, layout.notesIn ?? ''));
    removeState(store);
    store.place.dropRepoCache();
    store.consent.removeCopy();
  };
  await (existsSync(store.dir) ? withLock(join(store.dir, 'write.lock'), removeAll) : removeAll());
  const hosted = await removeHosted(namespace, 'Erase', (place) =>
    eraseHosted(place, process.env, (paths) => narrowed(layout, paths)),
  );
  // The tombstone stays unfinished until a hosted store is empty, or a pull would bring its notes back.
  tombstone.unfinished = hosted.unfinished.length > 0;
  store.consent.writeTombstone(tombstone);

  const left: string[] = [];
  let cause = 'ANTHROPIC_API_KEY is not set.';
  for (const id of tombstone.batches) {
    try {
      if (api) await discardBatch(api, id);
      else left.push(id);
    } catch (error) {
      left.push(id);
      cause = errorMessage(error);
    }
  }
  store.consent.writeTombstone({ ...tombstone, batches: left });
  const stillThere = `The model's service still has ${count(left.length, 'batch', 'batches')}. ${cause} Erase again to finish.`;
  const local = plan.survivors.filter(({ place }) => !store.isHosted || place !== logsBeside(store.memory));
  const unfinished = [...hosted.unfinished, ...(left.length > 0 ? [stillThere] : [])];
  return { ...plan, erased: true, survivors: [...hosted.survivors, ...local], unfinished };
}

function erasedLayout(opened: OpenNamespace): Layout {
  const { namespace, store } = opened;
  const layout = despiteDamage(() => removalLayout(opened));
  return (
    layout ?? removalLayout(new OpenNamespace({ ...namespace, layout: findLayout(store.memory, undefined) }, store))
  );
}

/** Lets a folder that was moved away be recognised, so that the turns from before the erasure stay withheld. */
function formerFolderIds({ dir, consent }: Store): string[] | undefined {
  return despiteDamage(() => homeFile(dir).read()?.folderIds ?? consent.tombstone()?.folderIds);
}

function batchIds(store: Store): string[] {
  const pending = despiteDamage(() => store.pending.read())?.batches.flatMap(({ id }) => id ?? []) ?? [];
  return [...new Set([...(store.consent.tombstone()?.batches ?? []), ...pending])];
}

/** Empty directories are removed too, because a name may reveal as much as a note. */
function removeEmptyDirectories(folder: string): void {
  for (const { name } of entriesOf(folder).filter((entry) => entry.isDirectory())) {
    removeEmptyDirectories(join(folder, name));
    ignoring(['ENOTEMPTY', 'EEXIST'], () => rmdirSync(join(folder, name)));
  }
}

/** Renames the state directory before deleting it, so that no writer finds half a directory. */
function removeState({ dir }: Store): void {
  const doomed = `${dir}.erasing`;
  const remove = (): void => rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
  remove();
  ignoring(['ENOENT'], () => renameSync(dir, doomed));
  remove();
}

/** Treats a damaged record as missing, because damage must not prevent an erasure. */
function despiteDamage<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof MemdreamError) return undefined;
    throw error;
  }
}
