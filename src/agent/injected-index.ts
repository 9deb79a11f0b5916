import { join } from 'node:path';
import { fits } from '../memory/index/budget.ts';
import type { Layout } from '../memory/layout.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { readPlainFile } from '../store/disk.ts';
import { fewest } from '../text/lists.ts';
import { readLocked } from './locking.ts';
import { shown } from './memory-tool-paths.ts';

/** Returns the whole lines of the index that fit its budget, or '' if the memory is paused or has no index. */
export async function injectedIndex(opened: OpenNamespace): Promise<string> {
  const { store } = opened;
  if (opened.isPaused()) return '';
  if (store.isHosted) await store.refresh();
  return readLocked(store, () => {
    const layout = opened.layout();
    const bytes = opened.isPaused() ? undefined : readPlainFile(join(store.memory, layout.index));
    if (!bytes) return '';
    const index = withinBudget(new TextDecoder().decode(bytes).replaceAll('\r\n', '\n'), layout);
    store.audit({ actor: 'agent', action: 'read', note: layout.index, size: Buffer.byteLength(index) });
    return index;
  });
}

function withinBudget(index: string, { index: name, budget }: Layout): string {
  if (fits(index, budget)) return index;
  const lines = index.split(/(?<=\n)/, budget.lines);
  const cut = `(The index goes on in ${shown(name)}.)\n`;
  const without = (dropped: number): string => lines.slice(0, lines.length - dropped).join('') + cut;
  return without(fewest(lines.length, (dropped) => fits(without(dropped), budget)));
}
