import { dirname } from 'node:path';
import { groupBy } from '../text/lists.ts';

interface Claim {
  name: string;
  memory: string;
}

/** For each claim that shares or nests a memory folder, one other that it does so with. */
export function overlaps<T extends Claim>(claims: T[]): Map<T, T> {
  const byMemory = groupBy(claims, ({ memory }) => memory);
  const rivals = new Map<T, T>();
  for (const claim of claims) {
    for (let folder = claim.memory; folder !== dirname(folder); folder = dirname(folder)) {
      const rival = byMemory.get(folder)?.find((other) => other !== claim);
      if (rival) rivals.set(claim, rival).set(rival, claim);
    }
  }
  return rivals;
}

export function overlapText(claim: Claim, rival: Claim): string {
  const relation =
    claim.memory === rival.memory ? 'is also' : claim.memory.length > rival.memory.length ? 'lies inside' : 'holds';
  return `${claim.memory} ${relation} the memory of ${rival.name}. Give each namespace a folder of its own.`;
}
