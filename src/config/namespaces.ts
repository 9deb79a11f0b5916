import { existsSync, mkdirSync } from 'node:fs';
import { errorCode, errorMessage, MemdreamError } from '../errors.ts';
import { memoryFolder } from '../namespace/folder.ts';
import { compareText, groupBy } from '../text/lists.ts';
import { type Claim, claudeCodeClaims, fixedClaim, hostedClaim, Tenants } from './claims.ts';
import type { Config, ConfiguredNamespace } from './config.ts';
import { isPattern } from './entries.ts';
import { nearest } from './nearest.ts';
import { overlaps, overlapText } from './overlaps.ts';
import { idIn } from './pattern.ts';

export interface Listing {
  namespaces: ConfiguredNamespace[];
  failed: { name: string; error: string }[];
}

/** Sorted by name. One broken namespace never hides the others. */
export function listNamespaces(config: Config): Listing {
  const listing: Listing = { namespaces: [], failed: [] };
  const all = claims(config, ({ memory }) => memory.ids());
  const refusals = refusalsAmong(all);
  for (const [name, [claim]] of [...groupBy(all, ({ name }) => name)].sort(([a], [b]) => compareText(a, b))) {
    try {
      if (claim) listing.namespaces.push(granted(config, claim, refusals));
    } catch (error) {
      listing.failed.push({ name, error: errorMessage(error) });
    }
  }
  return listing;
}

export function namespaceNamed(config: Config, name: string): ConfiguredNamespace {
  const namespace = lookUp(config, { name });
  if (namespace) return namespace;
  const names = claims(config, ({ memory }) => memory.ids()).map((claim) => claim.name);
  const near = nearest(name, names);
  const some = `${names.sort(compareText).slice(0, 5).join(', ')}${names.length > 5 ? ' and more' : ''}`;
  const hint = near.length > 0 ? `Did you mean ${near.join(' or ')}?` : `It has ${some || 'none yet'}.`;
  throw new MemdreamError(`There is no namespace "${name}" in ${config.path}. ${hint}`);
}

/** By name, or by the real path of its memory. Of a pattern's tenants, it looks only at those that could be rivals. */
export function lookUp(config: Config, wanted: { name?: string; memory?: string }): ConfiguredNamespace | undefined {
  const around = ({ name, memory }: typeof wanted): Claim[] =>
    claims(config, (tenants) => {
      const id = name === undefined ? undefined : idIn(name, tenants.entry.name);
      const named = id !== undefined && tenants.memory.admits(id) ? [id] : [];
      return [
        ...new Set([...named, ...(memory && existsSync(tenants.memory.base) ? tenants.memory.idsNear(memory) : [])]),
      ];
    });
  const isWanted = (claim: Claim): boolean => claim.name === wanted.name || claim.memory === wanted.memory;
  const first = around(wanted).find(isWanted);
  const near = first ? around(first) : [];
  const claim = near.find(isWanted);
  try {
    return claim && granted(config, claim, refusalsAmong(near));
  } catch (error) {
    throw new MemdreamError(`The namespace ${claim?.name} is refused. ${errorMessage(error)}`);
  }
}

function claims(config: Config, idsOf: (tenants: Tenants) => string[]): Claim[] {
  const listed = config.entries.flatMap((entry) => {
    if (entry.memoryStore) return [hostedClaim(entry)];
    if (!isPattern(entry)) return [fixedClaim(config, entry)];
    const tenants = new Tenants(config, entry);
    try {
      return idsOf(tenants).flatMap((id) => tenants.claimsOf(id));
    } catch (error) {
      if (!errorCode(error)) throw error;
      // A volume that is not mounted must not pass for a fleet with nothing to do.
      const message = `Could not list ${tenants.memory.base} (${errorCode(error)}). Create or mount it, or correct ${config.path}.`;
      return [{ ...entry, error: message, transcripts: () => [], rules: () => undefined }];
    }
  });
  const settings = config.claudeCode;
  return settings ? [...listed, ...claudeCodeClaims(config.places).map((claim) => ({ ...claim, settings }))] : listed;
}

/** A broken claim is no rival for a folder, so a tenant's bad symlink cannot stop the tenant that it points at. */
function refusalsAmong(all: Claim[]): Map<Claim, string> {
  const refusals = new Map<Claim, string>();
  for (const [claim, rival] of overlaps(all.filter(({ error }) => !error)))
    refusals.set(claim, overlapText(claim, rival));
  for (const twins of groupBy(all, ({ name }) => name).values()) {
    if (twins.length === 1) continue;
    const folders = twins.map(({ memory }) => memory).join(' and ');
    for (const twin of twins) refusals.set(twin, `Two namespaces have this name, at ${folders}. Rename or remove one.`);
  }
  return refusals;
}

function granted(config: Config, claim: Claim, refusals: Map<Claim, string>): ConfiguredNamespace {
  const refusal = refusals.get(claim) ?? claim.error;
  if (refusal) throw new MemdreamError(refusal);
  const { name, settings, memoryStore } = claim;
  if (memoryStore) mkdirSync(claim.memory, { recursive: true, mode: 0o700 });
  const memory = memoryFolder(claim.memory, config.places);
  const [transcripts, rules] = [claim.transcripts(), claim.rules()];
  return { name, memory, transcripts, rules, layout: settings.layout, settings, ...(memoryStore && { memoryStore }) };
}
