import { basename, dirname } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import type { Staleness } from '../actions/staleness.ts';
import { refreshSummary } from '../actions/summary.ts';
import { lookUpPresent } from '../fleet/listing.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import { OpenNamespace } from '../namespace/open.ts';
import { Summaries } from './summaries.ts';

/** What one console shows: a fleet, or a single namespace and nothing else. */
export type Scope = {
  open(name: string): OpenNamespace;
  /** Computes a fresh report. In a fleet, this also stores the summary. */
  report(opened: OpenNamespace): Promise<Staleness>;
  redisUrl?: string | undefined;
} & ({ summaries: Summaries } | { only: string });

export function fleetScope(fleet: Fleet, redisUrl?: string): Scope & { summaries: Summaries } {
  const summaries = new Summaries(fleet);
  return {
    summaries,
    redisUrl,
    open: (name) => summaries.open(lookUpPresent(fleet, name) ?? noSuch(name)),
    report: (opened) => summaries.refresh(opened),
  };
}

export function namespaceScope(opened: OpenNamespace): Scope {
  const shown = opened.fleet ? opened : withShortName(opened);
  const only = shown.namespace.name;
  return { only, open: (name) => (name === only ? shown : noSuch(name)), report: refreshSummary };
}

/** A folder outside a config is named by its path, which is unsuitable for a URL. */
function withShortName({ namespace, store }: OpenNamespace): OpenNamespace {
  const name = basename(isNamedMemory(namespace.name) ? dirname(namespace.name) : namespace.name) || 'memory';
  return new OpenNamespace({ ...namespace, name }, store);
}

function noSuch(name: string): never {
  throw new HTTPException(404, { message: `This console has no namespace "${name}". Its first page lists them.` });
}
