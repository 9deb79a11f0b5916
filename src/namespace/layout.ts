import { type Layout, PRESETS } from '../memory/layout.ts';
import { findLayout } from '../store/find-layout.ts';
import type { Store } from '../store/store.ts';
import type { Namespace } from './namespace.ts';

/** The layout that is in force: the config's, else that of the last dream, else the one that the folder shows. */
export function layoutOf(namespace: Namespace, store: Store): Layout {
  const erased = wasWorkspace(store) ? PRESETS.openclaw : undefined;
  return findLayout(store.memory, namespace.layout ?? store.state().layout ?? erased);
}

export function wasWorkspace(store: Store): boolean {
  return store.consent.tombstone()?.workspace === true;
}
