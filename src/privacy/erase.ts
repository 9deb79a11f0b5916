import { existsSync, realpathSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix } from 'node:path';
import { discardBatch } from '../dream/batch-account.ts';
import { errorMessage, MemdreamError } from '../errors.ts';
import { eraseHosted } from '../hosted/erase.ts';
import { logsBeside } from '../hosted/place.ts';
import { DEFAULT_LAYOUT, isIndexPath } from '../memory/layout.ts';
import { isRulePath } from '../memory/note.ts';
import type { Batches } from '../model/batch.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { entriesOf, isWithin, realIfExists } from '../namespace/paths.ts';
import type { Tombstone } from '../store/consent.ts';
import { filesUnder, ignoring, statOf } from '../store/disk.ts';
import { withLock } from '../store/lock.ts';
import { parentsOf, within } from '../store/site.ts';
import type { Store } from '../store/store.ts';
import { count } from '../text/wording.ts';
import { markOf } from '../transcripts/exclusions.ts';
import { listTranscripts } from '../transcripts/pin.ts';
import { type Copy, heldElsewhere } from './elsewhere.ts';
import { removeHosted } from './hosted.ts';

export interface Erasure {
  /** False: it is only a listing. */
  erased: boolean;
  memory: string;
  /** Relative to the memory folder. */
  files: string[];
  /** The state directory, if there is one. */
  state: string | null;
  batches: number;
  survivors: Copy[];
  /** What is left to do, each with its next step. */
  unfinished: string[];
}

const PROJECT_FILE = /^(?:\.git|\.hg|node_modules|package\.json|pyproject\.toml|Cargo\.toml|go\.mod|memdream\.ya?ml)$/;
/** What an agent writes, and what a file manager or a cut-off commit leaves beside it. */
const LIKE_A_NOTE = /\.(?:md|txt|xml|json|ya?ml|csv)$|(?:^|\/)\.?[^./]+$|(?:^|\/)\.(?:memdream-|obsidian\/)/i;

const UNNAMED_BATCH: Copy = {
  place: "The model's service",
  what: 'a batch whose id has not come back yet, unless its sender lives to delete it',
};

/** What `erase` would remove. It changes nothing. */
export function planErasure(namespace: Namespace, store: Store): Erasure {
  const { memory } = store;
  const all = filesOfMemory(store);
  const sources = namespace.transcripts.map(realIfExists).filter((path) => path !== memory && isWithin(path, memory));
  const rules = all.filter(isRulePath);
  const files = all.filter((path) => !isRulePath(path) && !sources.some((log) => isWithin(join(memory, path), log)));
  const links = [...files.map((path) => join(memory, path)), store.dir].filter((path) =>
    statOf(path)?.isSymbolicLink(),
  );
  const survivors = [
    ...rules.map((path) => ({ place: join(memory, path), what: 'rules, which memdream only reads' })),
    ...links.map((place) => ({ place, what: 'what this symbolic link leads to; only the link goes' })),
    ...(despiteDamage(() => store.pending.read())?.batches.some(({ id }) => !id) ? [UNNAMED_BATCH] : []),
    ...heldElsewhere(namespace),
  ];
  const state = existsSync(store.dir) ? store.dir : null;
  return { erased: false, memory, files, state, batches: batchIds(store).length, survivors, unfinished: [] };
}

/**
 * Empties the memory folder, removes the state directory and deletes the remote batches. The tombstone comes first and
 * stops every writer until the end, so a crash leaves nothing that running it again does not finish.
 */
export async function erase(namespace: Namespace, store: Store, api?: Batches): Promise<Erasure> {
  let plan = planErasure(namespace, store);
  const tombstone: Tombstone = {
    mark: markOf(listTranscripts(namespace.transcripts, namespace.memory).files),
    paused: despiteDamage(() => store.consent.choices().paused) ?? store.consent.tombstone()?.paused ?? false,
    unfinished: true,
    batches: batchIds(store),
  };
  store.consent.entomb(tombstone);
  const removeAll = async (): Promise<void> => {
    store.evictDream();
    plan = planErasure(namespace, store);
    tombstone.batches = batchIds(store);
    store.consent.entomb(tombstone);
    const size = plan.files.reduce((sum, path) => sum + (statOf(join(store.memory, path))?.size ?? 0), 0);
    despiteDamage(() => store.audit({ actor: 'person', action: 'erase', size }));
    removeFiles(store.memory, plan.files);
    removeState(store);
  };
  await (existsSync(store.dir) ? withLock(join(store.dir, 'write.lock'), removeAll) : removeAll());
  const hosted = await removeHosted(namespace, 'Erase', (place) => eraseHosted(place, process.env));
  // Until a hosted store is empty, a pull would bring its notes back.
  tombstone.unfinished = hosted.unfinished.length > 0;
  store.consent.entomb(tombstone);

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
  store.consent.entomb({ ...tombstone, batches: left });
  const stillThere = `The model's service still has ${count(left.length, 'batch', 'batches')}. ${cause} Erase again to finish.`;
  const survivors = [
    ...hosted.survivors,
    ...plan.survivors.filter(({ place }) => !store.isHosted || place !== logsBeside(store.memory)),
  ];
  return {
    ...plan,
    erased: true,
    survivors,
    unfinished: [...hosted.unfinished, ...(left.length > 0 ? [stillThere] : [])],
  };
}

/** Stricter than for a dream, which can be undone. */
function filesOfMemory(store: Store): string[] {
  const { memory } = store;
  const refuse = (why: string): never => {
    throw new MemdreamError(`Nothing was erased: ${memory} ${why}`);
  };
  const next = 'Name the memory folder itself, or move that out of it.';
  if (realpathSync(memory) !== memory) refuse('is reached through a symbolic link. Give its real path.');
  if (isWithin(realIfExists(homedir()), memory)) refuse('is a home folder, or holds one. Name the memory folder.');
  const sign = entriesOf(memory).find(({ name }) => PROJECT_FILE.test(name));
  if (sign) refuse(`holds ${sign.name}, as a project's root does. ${next}`);

  const files = filesUnder(memory);
  const nested = files.find((path) => path.includes('/') && isIndexPath(posix.basename(path), DEFAULT_LAYOUT));
  const inner = nested ?? files.flatMap(parentsOf).find(isNamedMemory);
  const isPlainlyOne = isNamedMemory(memory) || files.some((path) => isIndexPath(path, DEFAULT_LAYOUT));
  if (inner && !isPlainlyOne) refuse(`holds another memory, ${inner}. ${next}`);
  if (!isPlainlyOne && !existsSync(store.dir) && !store.consent.tombstone())
    refuse('has no MEMORY.md, and memdream has no state for it. Check the folder and --state.');
  const foreign = files.filter((path) => !LIKE_A_NOTE.test(path));
  if (foreign.length > files.length / 2 && !store.consent.tombstone()?.unfinished)
    refuse(`mostly holds files that are no notes, such as ${foreign[0]}. ${next}`);
  return files;
}

function batchIds(store: Store): string[] {
  const pending = despiteDamage(() => store.pending.read())?.batches.flatMap(({ id }) => id ?? []) ?? [];
  return [...new Set([...(store.consent.tombstone()?.batches ?? []), ...pending])];
}

/** A directory's name may tell as much as a note, so the empty ones go too. */
function removeFiles(folder: string, files: string[]): void {
  for (const path of files) rmSync(within(folder, path), { force: true });
  for (const { name } of entriesOf(folder).filter((entry) => entry.isDirectory())) {
    removeFiles(join(folder, name), []);
    ignoring(['ENOTEMPTY', 'EEXIST'], () => rmdirSync(join(folder, name)));
  }
}

/** Moved away in one step, so that no writer finds half a directory. */
function removeState({ dir }: Store): void {
  const doomed = `${dir}.erasing`;
  const remove = (): void => rmSync(doomed, { recursive: true, force: true, maxRetries: 3 });
  remove();
  ignoring(['ENOENT'], () => renameSync(dir, doomed));
  remove();
}

/** A damaged record must not keep anyone from erasing it. */
function despiteDamage<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof MemdreamError) return undefined;
    throw error;
  }
}
