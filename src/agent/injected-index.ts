import { join } from 'node:path';
import { fits, INDEX_BUDGET } from '../memory/index/budget.ts';
import { DEFAULT_LAYOUT } from '../memory/layout.ts';
import { isPaused } from '../privacy/consent.ts';
import { readPlainFile } from '../store/disk.ts';
import { fewest } from '../text/lists.ts';
import { shown } from './memory-tool-paths.ts';
import { reading, type Served } from './served.ts';

const CUT = `(The index goes on in ${shown(DEFAULT_LAYOUT.index)}.)\n`;

/** The index as far as its budget goes, in whole lines. Empty while paused, or when there is none. */
export async function injectedIndex({ store, settings }: Served): Promise<string> {
  if (isPaused(store, settings)) return '';
  return reading(store, () => {
    const bytes = isPaused(store, settings) ? undefined : readPlainFile(join(store.memory, DEFAULT_LAYOUT.index));
    if (!bytes) return '';
    const index = withinBudget(new TextDecoder().decode(bytes).replaceAll('\r\n', '\n'));
    store.audit({ actor: 'agent', action: 'read', note: DEFAULT_LAYOUT.index, size: Buffer.byteLength(index) });
    return index;
  });
}

function withinBudget(index: string): string {
  if (fits(index, INDEX_BUDGET)) return index;
  const lines = index.split(/(?<=\n)/, INDEX_BUDGET.lines);
  const without = (dropped: number): string => lines.slice(0, lines.length - dropped).join('') + CUT;
  return without(fewest(lines.length, (dropped) => fits(without(dropped), INDEX_BUDGET)));
}
