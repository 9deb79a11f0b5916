import { realIfExists } from '../namespace/paths.ts';
import type { Fault } from './file.ts';
import { overlaps, overlapText } from './overlaps.ts';
import { ID } from './pattern.ts';

/** One key under `namespaces`: a namespace or, with `{id}`, a pattern of them. Its paths are absolute. */
export interface Entry {
  name: string;
  memory: string;
  /** The id of a hosted store. `memory` is then its private copy. */
  memoryStore?: string | undefined;
  transcripts: string[] | undefined;
  rules?: string[] | undefined;
}

/** A name must never look like a path or a command-line option. */
const UNFIT_NAME = /^$|^[-.~]|[/\\\p{Cc}]/u;
export const NAME_RULE = 'A name cannot start with "-", "." or "~", or hold a slash or a control character.';

export function isFitName(name: string): boolean {
  return !UNFIT_NAME.test(name);
}

export function isPattern(entry: Entry): boolean {
  return entry.name.includes(ID);
}

/** Finds the faults that do not depend on which tenants exist. */
export function entryFaults(entries: Entry[]): Fault[] {
  const resolved = entries.map((entry) => ({ ...entry, memory: realIfExists(entry.memory) }));
  const patterns = entries.filter(isPattern);
  const shared = [...overlaps(resolved)].map(([entry, rival]) => ({
    key: ['namespaces', entry.name, entry.memoryStore ? 'memoryStore' : 'memory'],
    message: entry.memoryStore
      ? `is also the store of ${rival.name}. Give each namespace a store of its own.`
      : overlapText(entry, rival),
  }));
  return [...entries.flatMap((entry) => faultsOf(entry, patterns)), ...shared];
}

function faultsOf(entry: Entry, patterns: Entry[]): Fault[] {
  const { name, memory, transcripts = [] } = entry;
  const atName = (message: string): Fault => ({ key: ['namespaces', name], message });
  if (entry.memoryStore && isPattern(entry))
    return [atName(`has ${ID}, but one memoryStore is one namespace. List each store.`)];
  const paths = [{ key: 'memory', path: memory }, ...transcripts.map((path) => ({ key: 'transcripts', path }))];
  const faults: Fault[] = paths.flatMap(({ key, path }) => {
    const message = whyUnfit(path, entry, patterns);
    return message ? [{ key: ['namespaces', name, key], message }] : [];
  });
  if (!isFitName(name)) faults.push(atName(`needs another name. ${NAME_RULE}`));
  const [other] = /\{(?!id\})[^{}]*\}/.exec(name) ?? [];
  return other ? [atName(`has ${other}, but the only placeholder is ${ID}.`)] : faults;
}

function whyUnfit(path: string, entry: Entry, patterns: Entry[]): string | undefined {
  if (!isPattern(entry))
    return path.includes(ID) ? `has ${ID}, so the name needs it too, as in "${entry.name}-${ID}".` : undefined;
  if (!path.includes(ID)) return `has no ${ID}, so every tenant would share it. Put ${ID} in the path.`;
  const rival = path !== entry.memory && patterns.find((other) => other !== entry && other.transcripts?.includes(path));
  return rival
    ? `are also those of ${rival.name}, so two tenants with one id would share them. Give each pattern its own.`
    : undefined;
}
