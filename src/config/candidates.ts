import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { findNamespace } from '../namespace/find.ts';
import { transcriptsBeside } from '../namespace/folder.ts';
import { checkoutOf } from '../namespace/git.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { isWithin, realIfExists } from '../namespace/paths.ts';
import { type RepoPlace, repoTracking } from '../namespace/repo.ts';
import { givenRules, type RuleSource } from '../namespace/rule-sources.ts';
import { subagentMemoryAt } from '../namespace/subagents.ts';
import { logsBeside } from '../store/hosted/place.ts';
import type { Config, NamespaceSettings } from './config.ts';
import { isFitName, NAME_RULE } from './entries.ts';
import { fill, ID, PathPattern } from './pattern.ts';
import { type RepoSetting, repoBy } from './repo.ts';

/** A name and a memory folder from the config. It becomes a namespace unless it has an error or overlaps another. */
export interface Candidate {
  name: string;
  /** The real path of the memory folder, unless `error` is set. */
  memory: string;
  memoryStore?: string | undefined;
  settings: NamespaceSettings;
  error?: string;
  /** Computed on demand, because it may read folders. It throws if a path is unusable. */
  transcripts: () => string[];
  /** Set if the config lists the transcripts. */
  namesTranscripts?: boolean;
  rules: () => Namespace['rules'];
  repo: (setting: RepoSetting) => RepoPlace | undefined;
}

type Entry = Config['entries'][number];

export function fixedCandidate(config: Config, entry: Entry): Candidate {
  let namespace: Namespace | undefined;
  const found = (): Namespace => {
    namespace ??= namespaceAt(entry.memory, config.places);
    return namespace;
  };
  return {
    name: entry.name,
    memory: realIfExists(entry.memory),
    settings: entry.settings,
    error: existsSync(entry.memory)
      ? undefined
      : `There is no folder at ${entry.memory}. Create it, or correct ${config.path}.`,
    transcripts: () => entry.transcripts ?? unshared(found().transcripts, config, entry, (path) => path),
    namesTranscripts: entry.transcripts !== undefined,
    rules: () => entry.rules?.map(givenRules) ?? found().rules,
    repo: (setting) => repoBy(setting, () => unsharedRepo(found().repo, config, entry)),
  };
}

function namespaceAt(memory: string, { home, config }: Config['places']): Namespace {
  return findNamespace(memory, { cwd: home, env: { HOME: home, CLAUDE_CONFIG_DIR: config } });
}

export function hostedCandidate({ name, memory, memoryStore, settings, transcripts = [], rules }: Entry): Candidate {
  const logs = (): string[] => [logsBeside(memory), ...transcripts];
  const repo: Candidate['repo'] = (setting) => repoBy(setting, () => undefined);
  return {
    name,
    memory,
    memoryStore,
    settings,
    transcripts: logs,
    namesTranscripts: true,
    rules: () => rules?.map(givenRules),
    repo,
  };
}

/** The namespaces of one pattern. */
export class Tenants {
  readonly entry: Entry;
  readonly memory: PathPattern;
  readonly #config: Config;
  readonly #transcripts: PathPattern[] | undefined;

  constructor(config: Config, entry: Entry) {
    this.entry = entry;
    this.memory = new PathPattern(entry.memory);
    this.#config = config;
    this.#transcripts = entry.transcripts?.map((path) => new PathPattern(path));
  }

  /** Returns an empty list while the tenant has no memory folder. */
  candidatesOf(id: string): Candidate[] {
    const name = fill(this.entry.name, id);
    const candidate = {
      name,
      memory: this.memory.pathOf(id),
      settings: this.entry.settings,
      transcripts: () => this.#transcriptsOf(id),
      namesTranscripts: this.#transcripts !== undefined,
      rules: () => this.entry.rules?.map((path) => tenantRules(path, id)),
      repo: (setting: RepoSetting) => this.#repoOf(id, setting),
    };
    try {
      const memory = ownPath(this.memory, id);
      if (memory === undefined) return [];
      if (isFitName(name) && !/^\.\.?$/.test(id)) return [{ ...candidate, memory }];
      return [{ ...candidate, error: `The id in ${candidate.memory} cannot be used. Rename the folder. ${NAME_RULE}` }];
    } catch (error) {
      if (!(error instanceof MemdreamError)) throw error;
      return [{ ...candidate, error: error.message }];
    }
  }

  /** A tenant has a repository only if the setting names one, and only inside its own folder. It need not exist yet. */
  #repoOf(id: string, setting: RepoSetting): RepoPlace | undefined {
    if (typeof setting === 'object') {
      const pattern = new PathPattern(setting.path);
      const path = pattern.pathOf(id);
      return existsSync(path) ? { path, isNamed: true, within: pattern.rootOf(id) } : undefined;
    }
    const found = setting === 'auto' ? repoTracking(this.memory.pathOf(id), this.#config.places.home) : undefined;
    const within = this.memory.rootOf(id);
    return found && isWithin(found.path, within) ? { ...found, isNamed: true, within } : undefined;
  }

  #transcriptsOf(id: string): string[] {
    if (this.#transcripts) return this.#transcripts.map((pattern) => ownPath(pattern, id) ?? pattern.pathOf(id));
    const memory = this.memory.pathOf(id);
    const { places } = this.#config;
    if (!this.memory.hasOwnParent)
      return subagentMemoryAt(memory, places.config) ? namespaceAt(memory, places).transcripts : [];
    const found = transcriptsBeside(memory).filter((path) => path !== memory);
    return unshared(found, this.#config, this.entry, (path) => fill(path, id));
  }
}

/** A path without `{id}` holds the operator's rules for every tenant. A tenant's own rules need not exist yet. */
function tenantRules(path: string, id: string): RuleSource {
  if (!path.includes(ID)) return givenRules(path);
  const pattern = new PathPattern(path);
  return { path: pattern.pathOf(id), within: pattern.rootOf(id) };
}

/** Resolves a tenant's path, if it exists. A tenant may write to its folder, so symlinks out of it are refused. */
function ownPath(pattern: PathPattern, id: string): string | undefined {
  const path = pattern.pathOf(id);
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw new MemdreamError(`Could not open ${path} (${code}). Check its permissions and symlinks.`);
  }
  if (real === path || isWithin(real, pattern.rootOf(id))) return real;
  throw new MemdreamError(
    `${path} leads to ${real}, outside the tenant's own folder. Replace the symlink with a folder or a mount.`,
  );
}

/** Filters the transcripts found beside a memory down to those that cannot belong to another entry. */
function unshared(found: string[], config: Config, entry: Entry, filled: (path: string) => string): string[] {
  // A subagent's logs are found by its name, so a sibling's folder is no sign that they are shared.
  if (subagentMemoryAt(entry.memory, config.places.config)) return found;
  const others = config.entries.filter((other) => other !== entry);
  if (others.some(({ memory }) => dirname(memory) === dirname(entry.memory))) return [];
  const taken = others.flatMap(({ memory, transcripts = [] }) => [memory, ...transcripts]).map(filled);
  return found.filter((path) => !taken.some((theirs) => isWithin(theirs, path)));
}

/** A repository that contains the memory of several entries belongs to the operator, and to none of them. */
function unsharedRepo(repo: RepoPlace | undefined, { entries }: Config, entry: Entry): RepoPlace | undefined {
  if (!repo?.mustTrack) return repo;
  const others = entries.filter((other) => other !== entry && !other.memoryStore);
  return others.some(({ memory }) => checkoutOf(realIfExists(memory)) === repo.path) ? undefined : repo;
}
