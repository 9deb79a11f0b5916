import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { claudeCodeNameOf } from '../config/claude-code.ts';
import type { ConfiguredNamespace } from '../config/config.ts';
import { type Entry, isFitName, isPattern } from '../config/entries.ts';
import { type Listing, listNamespaces, lookUp, namespaceNamed } from '../config/namespaces.ts';
import { fill, idIn, PathPattern } from '../config/pattern.ts';
import { errorCode, MemdreamError } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { realIfExists } from '../namespace/paths.ts';
import { namesIn } from '../store/disk.ts';
import { folderIdsOf, homeFile } from '../store/home.ts';
import { ifReadable } from '../store/neighbours.ts';
import { holdsHistory, keyOfMemory } from '../store/state-place.ts';
import { Store } from '../store/store.ts';
import { shellWord } from '../text/wording.ts';

interface Owner {
  name: string;
  memory: string;
}

/** A tenant or a memory of Claude Code's that has a state, and no folder. */
interface MissingNamespace extends Owner {
  error: string;
}

const KEY_LENGTH = 16;
const STATE_DIR = /^(?:(.*)-)?([\da-f]{16})$/;

/** Lists a fleet's namespaces. A pattern finds only the folders that exist, so the state root tells of the others. */
export function listFleet(fleet: Fleet): Listing {
  const { namespaces, failed } = listNamespaces(fleet.config);
  const { missing } = findMissing(fleet, { namespaces, failed });
  return { namespaces, failed: [...failed, ...missing.map(({ name, error }) => ({ name, error }))] };
}

/** `renamed` has the namespaces that took over a missing tenant's state, which is still under its old name. */
export function findMissing(
  fleet: Fleet,
  { namespaces, failed }: Listing,
): { missing: MissingNamespace[]; renamed: Set<string> } {
  const found = { missing: [] as MissingNamespace[], renamed: new Set<string>() };
  const inUse = new Set(namespaces.map(({ memory }) => keyOfMemory(memory)));
  const strays = stateDirsOf(fleet).filter((name) => !inUse.has(name.slice(-KEY_LENGTH)));
  if (strays.length === 0) return found;

  const listed = new Set([...namespaces, ...failed].map(({ name }) => name));
  // A pattern whose whole folder is gone is one failure already.
  const patterns = fleet.config.entries
    .filter((entry) => isPattern(entry) && !listed.has(entry.name))
    .map((entry) => ({ entry, pattern: new PathPattern(entry.memory) }));
  let byFolderId: Map<string | undefined, ConfiguredNamespace> | undefined;
  for (const stray of strays) {
    const dir = join(fleet.stateRoot, stray);
    const home = ifReadable(() => homeFile(dir).read());
    const tenants = patterns.flatMap(({ entry, pattern }) => {
      const id = tenantOf(pattern, stray, home?.memory);
      if (id === undefined) return [];
      // A renamed tenant leaves behind a state that has only caches, and nothing is lost with that.
      const matters = holdsHistory(dir) || existsSync(pattern.rootOf(id));
      return matters ? { name: fill(entry.name, id), memory: pattern.pathOf(id) } : [];
    });
    const owner = [...tenants, ...claudeCodeOwner(fleet, dir, home?.memory)].find(({ name }) => !listed.has(name));
    if (!owner) continue;
    // Following a move reads notes, so it is tried only for the namespace that has the same folder.
    byFolderId ??= new Map(namespaces.flatMap((each) => folderIdsOf(each.memory).map((key) => [key, each])));
    const likely = home?.folderIds.flatMap((key) => byFolderId?.get(key) ?? []) ?? [];
    const heir = heirOf(fleet, dir, likely);
    if (heir) found.renamed.add(heir.name);
    else found.missing.push({ ...owner, error: missingText(owner.name, owner.memory) });
  }
  return found;
}

/** The state of a deleted memory still has its text, which whoever deleted it should be told. */
function claudeCodeOwner({ config }: Fleet, dir: string, memory: string | undefined): Owner[] {
  if (!config.claudeCode || memory === undefined || existsSync(memory) || !holdsHistory(dir)) return [];
  const name = dir.endsWith(keyOfMemory(memory)) ? claudeCodeNameOf(memory, config.places) : undefined;
  return name === undefined ? [] : [{ name, memory }];
}

/** Looks a name up. If only its state is left, the error says so. */
export function lookUpPresent(fleet: Fleet, name: string): ConfiguredNamespace | undefined {
  const namespace = lookUp(fleet.config, { name });
  const missing = namespace ? undefined : missingNamed(fleet, name);
  if (missing) throw new MemdreamError(`The namespace ${name} cannot be opened. ${missing.error}`);
  return namespace;
}

export function namespaceCalled(fleet: Fleet, name: string): ConfiguredNamespace {
  return lookUpPresent(fleet, name) ?? namespaceNamed(fleet.config, name);
}

function missingNamed(fleet: Fleet, name: string): MissingNamespace | undefined {
  return findMissing(fleet, listNamespaces(fleet.config)).missing.find((each) => each.name === name);
}

/** Opens a configured name whose folder is gone, so that its state can be erased. Undefined if it has none. */
export function openMissing(fleet: Fleet, name: string): OpenNamespace | undefined {
  const places = isFitName(name) ? fleet.config.entries.flatMap((entry) => placeOf(entry, name) ?? []) : [];
  if (places.some(({ memory }) => existsSync(memory))) return undefined;
  const deleted = fleet.config.claudeCode && isFitName(name) && missingNamed(fleet, name);
  if (deleted) places.push({ memory: deleted.memory, transcripts: [] });
  for (const place of places) {
    const store = new Store(place.memory, fleet.stateRoot);
    if (!existsSync(store.dir) && !store.consent.tombstone()) continue;
    const heir = existsSync(store.dir) && heirOf(fleet, store.dir, listNamespaces(fleet.config).namespaces);
    if (heir) {
      throw new MemdreamError(
        `Nothing was erased: the folder of ${name} was renamed, and its state now belongs to ${heir.name}. To erase that: memdream erase ${shellWord(heir.name)}`,
      );
    }
    return new OpenNamespace({ name, ...place }, store, undefined, fleet, false);
  }
  return undefined;
}

function placeOf(entry: Entry, name: string): { memory: string; transcripts: string[] } | undefined {
  const { memory, transcripts = [] } = entry;
  if (entry.memoryStore) return undefined;
  if (!isPattern(entry)) return entry.name === name ? { memory: realAbove(memory), transcripts } : undefined;
  const [id, pattern] = [idIn(name, entry.name), new PathPattern(memory)];
  if (id === undefined || !pattern.admits(id)) return undefined;
  return { memory: pattern.pathOf(id), transcripts: transcripts.map((path) => new PathPattern(path).pathOf(id)) };
}

/** The state is named after the real path that the folder had. */
function realAbove(path: string): string {
  const parent = join(path, '..');
  return existsSync(path) || parent === path ? realIfExists(path) : join(realAbove(parent), basename(path));
}

function stateDirsOf({ stateRoot }: Fleet): string[] {
  try {
    return namesIn(stateRoot).filter((name) => STATE_DIR.test(name));
  } catch (error) {
    throw new MemdreamError(
      `Could not list ${stateRoot} (${errorCode(error)}). Check its permissions, or give another --state.`,
    );
  }
}

/** A state's name has a digest of its memory's path, against which each guess at the id is checked. */
function tenantOf(pattern: PathPattern, stateDir: string, recorded: string | undefined): string | undefined {
  const [, label = '', key] = STATE_DIR.exec(stateDir) ?? [];
  const words = label.split('-');
  const guesses = (): string[] =>
    words.flatMap((_, from) =>
      words
        .slice(from)
        .flatMap((_, more) => ['-', '_', '.', ' '].map((gap) => words.slice(from, from + more + 1).join(gap))),
    );
  const ids = recorded === undefined ? guesses() : (ifReadable(() => pattern.idsNear(recorded)) ?? []);
  return ids.find((id) => pattern.admits(id) && keyOfMemory(pattern.pathOf(id)) === key);
}

function heirOf(fleet: Fleet, dir: string, namespaces: ConfiguredNamespace[]): ConfiguredNamespace | undefined {
  return namespaces.find((namespace) => ifReadable(() => fleet.store(namespace).dir) === dir);
}

function missingText(name: string, memory: string): string {
  return `Its folder ${memory} is gone, but its state is still here. Put the folder back, or remove the state: memdream erase ${shellWord(name)}`;
}
