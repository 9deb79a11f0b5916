import { existsSync, mkdirSync } from 'node:fs';
import { errorCode, errorMessage, MemdreamError } from '../errors.ts';
import { fitFolder, memoryFolder } from '../namespace/folder.ts';
import { compareText, groupBy } from '../text/lists.ts';
import { type Candidate, fixedCandidate, hostedCandidate, Tenants } from './candidates.ts';
import { claudeCodeMemories } from './claude-code.ts';
import type { Config, ConfiguredNamespace } from './config.ts';
import { isPattern } from './entries.ts';
import { nearest } from './nearest.ts';
import { overlaps, overlapText } from './overlaps.ts';
import { idIn } from './pattern.ts';

export interface Listing {
  namespaces: ConfiguredNamespace[];
  failed: { name: string; error: string }[];
}

/** Lists the namespaces by name. A broken one goes into `failed`, so that it never hides the others. */
export function listNamespaces(config: Config): Listing {
  const listing: Listing = { namespaces: [], failed: [] };
  const all = candidates(config, ({ memory }) => memory.ids());
  const refusals = refusalsAmong(all);
  for (const [name, [candidate]] of [...groupBy(all, ({ name }) => name)].sort(([a], [b]) => compareText(a, b))) {
    try {
      if (candidate) listing.namespaces.push(toNamespace(config, candidate, refusals));
    } catch (error) {
      listing.failed.push({ name, error: errorMessage(error) });
    }
  }
  return listing;
}

export function namespaceNamed(config: Config, name: string): ConfiguredNamespace {
  const namespace = lookUp(config, { name });
  if (namespace) return namespace;
  const names = candidates(config, ({ memory }) => memory.ids()).map((candidate) => candidate.name);
  const near = nearest(name, names);
  const some = `${names.sort(compareText).slice(0, 5).join(', ')}${names.length > 5 ? ' and more' : ''}`;
  const hint = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : `It has ${some || 'none yet'}.`;
  throw new MemdreamError(`There is no namespace "${name}" in ${config.path}. ${hint}`);
}

/** Finds a namespace by name or by its memory's real path. Only tenants that could conflict with it are examined. */
export function lookUp(config: Config, wanted: { name?: string; memory?: string }): ConfiguredNamespace | undefined {
  const around = ({ name, memory }: typeof wanted): Candidate[] =>
    candidates(config, (tenants) => {
      const id = name === undefined ? undefined : idIn(name, tenants.entry.name);
      const named = id !== undefined && tenants.memory.admits(id) ? [id] : [];
      const near = memory && existsSync(tenants.memory.base) ? tenants.memory.idsNear(memory) : [];
      return [...new Set([...named, ...near])];
    });
  const isWanted = (candidate: Candidate): boolean =>
    candidate.name === wanted.name || candidate.memory === wanted.memory;
  const first = around(wanted).find(isWanted);
  const near = first ? around(first) : [];
  const candidate = near.find(isWanted);
  try {
    return candidate && toNamespace(config, candidate, refusalsAmong(near));
  } catch (error) {
    throw new MemdreamError(`The namespace ${candidate?.name} is refused. ${errorMessage(error)}`);
  }
}

function candidates(config: Config, idsOf: (tenants: Tenants) => string[]): Candidate[] {
  const listed = config.entries.flatMap((entry) => {
    if (entry.memoryStore) return [hostedCandidate(entry)];
    if (!isPattern(entry)) return [fixedCandidate(config, entry)];
    const tenants = new Tenants(config, entry);
    try {
      return idsOf(tenants).flatMap((id) => tenants.candidatesOf(id));
    } catch (error) {
      if (!errorCode(error)) throw error;
      // Report the error, or an unmounted volume would look like a fleet with nothing to do.
      const message = `Could not list ${tenants.memory.base} (${errorCode(error)}). Create or mount it, or correct ${config.path}.`;
      return [{ ...entry, error: message, transcripts: () => [], rules: () => undefined, repo: () => undefined }];
    }
  });
  const settings = config.claudeCode;
  return settings
    ? [...listed, ...claudeCodeMemories(config.places, listed).map((candidate) => ({ ...candidate, settings }))]
    : listed;
}

/** Broken candidates are left out of the overlap check, so a bad symlink cannot block the tenant that it points at. */
function refusalsAmong(all: Candidate[]): Map<Candidate, string> {
  const refusals = new Map<Candidate, string>();
  for (const [candidate, rival] of overlaps(all.filter(({ error }) => !error)))
    refusals.set(candidate, overlapText(candidate, rival));
  for (const twins of groupBy(all, ({ name }) => name).values()) {
    if (twins.length === 1) continue;
    const folders = twins.map(({ memory }) => memory).join(' and ');
    for (const twin of twins) refusals.set(twin, `Two namespaces have this name, at ${folders}. Rename or remove one.`);
  }
  return refusals;
}

function toNamespace(config: Config, candidate: Candidate, refusals: Map<Candidate, string>): ConfiguredNamespace {
  const refusal = refusals.get(candidate) ?? candidate.error;
  if (refusal) throw new MemdreamError(refusal);
  const { name, settings, memoryStore } = candidate;
  if (memoryStore) mkdirSync(candidate.memory, { recursive: true, mode: 0o700 });
  const memory = (memoryStore ? memoryFolder : fitFolder)(candidate.memory, config.places);
  const [transcripts, rules, repo] = [candidate.transcripts(), candidate.rules(), candidate.repo(settings.repo)];
  return {
    name,
    memory,
    transcripts,
    unnamed: candidate.namesTranscripts ? undefined : transcripts,
    rules,
    repo,
    layout: settings.layout,
    settings,
    ...(memoryStore && { memoryStore }),
  };
}
