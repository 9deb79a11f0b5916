import { basename, dirname } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { type Staleness, staleness } from '../actions/staleness.ts';
import type { ConfiguredNamespace } from '../config/config.ts';
import { lookUp } from '../config/namespaces.ts';
import { MemdreamError } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { Enqueued } from '../queue/enqueue.ts';
import type { Store } from '../store/store.ts';
import { Summaries } from './summaries.ts';

/** A namespace as the console uses it. */
export interface Served {
  name: string;
  store: Store;
  layout?: Namespace['layout'];
  /** Worked out afresh. In a fleet, this also stores the summary. */
  report(): Promise<Staleness>;
  enqueue(full: boolean): Promise<Enqueued>;
}

/** What one console shows: a fleet, or a single namespace and nothing else. */
export type Scope = { open(name: string): Served } & ({ summaries: Summaries } | { only: string });

export function fleetScope(fleet: Fleet, redisUrl?: string): Scope & { summaries: Summaries } {
  const summaries = new Summaries(fleet);
  return {
    summaries,
    open(name) {
      const namespace = lookUp(fleet.config, { name }) ?? noSuch(name);
      return configured(fleet, namespace, summaries, redisUrl);
    },
  };
}

export function namespaceScope(fleet: Fleet, namespace: ConfiguredNamespace): Scope {
  return single(configured(fleet, namespace, new Summaries(fleet)));
}

export function folderScope(namespace: Namespace, store: Store): Scope {
  const name = basename(isNamedMemory(namespace.name) ? dirname(namespace.name) : namespace.name) || 'memory';
  return single({
    name,
    store,
    report: () => staleness({ ...namespace, name }, store),
    enqueue() {
      throw new MemdreamError(
        'A re-dream goes through Redis to a worker, and this folder is in no config. Dream it with `memdream run`, or set a worker up with `memdream init`.',
      );
    },
  });
}

function configured(fleet: Fleet, namespace: ConfiguredNamespace, summaries: Summaries, redisUrl?: string): Served {
  return {
    name: namespace.name,
    store: fleet.store(namespace),
    layout: namespace.layout,
    report: () => summaries.refresh(namespace),
    async enqueue(full) {
      const { enqueue } = await import('../queue/enqueue.ts');
      return enqueue(fleet, namespace.name, { full, redisUrl });
    },
  };
}

function single(served: Served): Scope {
  return { only: served.name, open: (name) => (name === served.name ? served : noSuch(name)) };
}

function noSuch(name: string): never {
  throw new HTTPException(404, { message: `This console has no namespace "${name}". Its first page lists them.` });
}
