import { existsSync, mkdirSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { type Config, type ConfiguredNamespace, loadConfig } from '../config/config.ts';
import { isFitName, isPattern } from '../config/entries.ts';
import { lookUp } from '../config/namespaces.ts';
import { idIn, PathPattern } from '../config/pattern.ts';
import { errorCode, MemdreamError } from '../errors.ts';
import { namespaceCalled, openMissing } from '../fleet/listing.ts';
import { findNamespace } from '../namespace/find.ts';
import { Fleet } from '../namespace/fleet.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { expandHome, homeOf, realIfExists } from '../namespace/paths.ts';
import { within } from '../store/paths.ts';
import { Store } from '../store/store.ts';
import type { CheckOptions, DreamOptions } from './contract.ts';

type Sources = Pick<DreamOptions, 'transcripts' | 'repo'>;

/** Opens a target. `transcripts` and `repo`, if given, replace those that are found or configured. */
export function open(target: string, { config, state, transcripts, repo }: DreamOptions): OpenNamespace {
  if (!config) return inFolder(target, state, { transcripts, repo });
  const fleet = new Fleet(loadConfig(config), state);
  const own = namespaceIn(fleet, target);
  if (!transcripts && repo === undefined) return fleet.open(own);
  const given = folder(own.memory, { transcripts, repo });
  return fleet.open({
    ...own,
    transcripts: transcripts ? given.transcripts : own.transcripts,
    repo: repo === undefined ? own.repo : given.repo,
  });
}

/** Like `open`, but also opens a configured namespace whose folder is gone. */
export function openToErase(target: string, options: CheckOptions): OpenNamespace {
  const { config, state } = options;
  return (config && openMissing(new Fleet(loadConfig(config), state), target)) || open(target, options);
}

/** Like `open`, but creates a missing memory folder, as a new customer has none yet. */
export function openOrCreate(target: string, { config, state }: CheckOptions): OpenNamespace {
  if (!config) {
    makeFolder(resolve(expandHome(target, homeOf(process.env))));
    return inFolder(target, state);
  }
  const fleet = new Fleet(loadConfig(config), state);
  const folders = foldersNamed(fleet.config, target);
  if (folders[0] && !folders.some(({ path }) => existsSync(path))) {
    const { base, path } = folders[0];
    makeFolder(base ? within(base, relative(base, path).replaceAll(sep, '/')) : path);
  }
  return fleet.open(namespaceIn(fleet, target));
}

function folder(target: string, sources: Sources): Namespace {
  return findNamespace(target, { ...sources, cwd: process.cwd(), env: process.env });
}

/** Finds a namespace by name or memory folder. The target may be untrusted, so it must be in the config. */
export function namespaceIn(fleet: Fleet, target: string): ConfiguredNamespace {
  const isPath = target.includes('/') && existsSync(target);
  return (isPath && lookUp(fleet.config, { memory: realIfExists(target) })) || namespaceCalled(fleet, target);
}

function inFolder(target: string, state: string | undefined, sources: Sources = {}): OpenNamespace {
  const namespace = folder(target, sources);
  const store = new Store(namespace.memory, state);
  store.assertNotBareMirror();
  return new OpenNamespace(namespace, store);
}

/** Lists where the config would put a name's memory, best match first. `base` is a pattern's parent folder. */
function foldersNamed({ entries }: Config, name: string): { path: string; base?: string }[] {
  if (!isFitName(name)) return [];
  const fixed = entries.filter((entry) => !isPattern(entry) && !entry.memoryStore && entry.name === name);
  const patterns = entries.filter(isPattern).sort((a, b) => b.name.length - a.name.length);
  return [
    ...fixed.map(({ memory }) => ({ path: memory })),
    ...patterns.flatMap((entry) => {
      const [id, pattern] = [idIn(name, entry.name), new PathPattern(entry.memory)];
      return id !== undefined && pattern.admits(id) ? { path: pattern.pathOf(id), base: pattern.base } : [];
    }),
  ];
}

function makeFolder(path: string): void {
  try {
    if (!existsSync(path)) mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new MemdreamError(`Could not create ${path} (${errorCode(error)}). Check the name and the permissions.`);
  }
}
