import { join } from 'node:path';
import { isPaused } from '../actions/pause.ts';
import { fits } from '../memory/index/budget.ts';
import type { Layout } from '../memory/layout.ts';
import { layoutOf } from '../namespace/layout.ts';
import { readPlainFile } from '../store/disk.ts';
import { fewest } from '../text/lists.ts';
import { shown } from './memory-tool-paths.ts';
import { reading, type Served } from './served.ts';

/** The index as far as its budget goes, in whole lines. Empty while paused, or when there is none. */
export async function injectedIndex({ namespace, store, settings }: Served): Promise<string> {
  if (isPaused(store, settings)) return '';
  if (store.isHosted) await store.recover();
  return reading(store, () => {
    const layout = layoutOf(namespace, store);
    const bytes = isPaused(store, settings) ? undefined : readPlainFile(join(store.memory, layout.index));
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
