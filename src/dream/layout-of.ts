import { type Layout, PRESETS } from '../memory/layout.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { Tombstone } from '../store/consent.ts';
import { findLayout } from '../store/find-layout.ts';
import type { Store } from '../store/store.ts';

/** An erasure takes the state, and may take all that showed the folder to be a workspace. */
export type WorkspaceTombstone = Tombstone & { workspace?: boolean };

/** The layout that is in force: the config's, else that of the last dream, else the one that the folder shows. */
export function layoutOf(namespace: Namespace, store: Store): Layout {
  const erased = store.isErased() && wasWorkspace(store) ? PRESETS.openclaw : undefined;
  return findLayout(store.memory, namespace.layout ?? store.state().layout ?? erased);
}

export function wasWorkspace(store: Store): boolean {
  const tombstone: WorkspaceTombstone | undefined = store.consent.tombstone();
  return tombstone?.workspace === true;
}
