import { MemdreamError } from '../../src/errors.ts';
import type { Scenario, Split } from '../scenario.ts';
import { contracts } from './contracts.ts';
import { longmemeval } from './longmemeval.ts';
import { memorycode } from './memorycode.ts';
import { sprawl } from './sprawl.ts';
import { stale } from './stale.ts';
import { written } from './written.ts';

const OURS = new Map<string, (split: Split) => Scenario[]>([
  ['own', (split) => written(`${split}/own`)],
  ['contracts', contracts],
  ['sprawl', sprawl],
  ['lessons', (split) => written(`${split}/lessons`)],
]);
const PUBLIC = new Map(Object.entries({ stale, longmemeval, memorycode }));

export function loadSuites(split: Split, data?: string, only?: string[]): Map<string, Scenario[]> {
  const load = (name: string): Scenario[] => {
    const [ours, theirs] = [OURS.get(name), PUBLIC.get(name)];
    if (ours) return ours(split);
    if (!theirs)
      throw new MemdreamError(
        `There is no suite "${name}". Choose from ${[...OURS.keys(), ...PUBLIC.keys()].join(', ')}.`,
      );
    if (!data) throw new MemdreamError(`The suite ${name} is public data. Give its folder with --data.`);
    return theirs(split, data);
  };
  const names = only ?? [...OURS.keys(), ...(data ? PUBLIC.keys() : [])];
  return new Map(names.map((name) => [name, load(name)]));
}
