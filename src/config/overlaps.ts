import { dirname } from 'node:path';
import { groupBy } from '../text/lists.ts';

type Located = { name: string; memory: string };

/** Maps each candidate whose memory folder equals, contains or lies inside another's to one such rival. */
export function overlaps<T extends Located>(all: T[]): Map<T, T> {
  const byMemory = groupBy(all, ({ memory }) => memory);
  const rivals = new Map<T, T>();
  for (const own of all) {
    for (let folder = own.memory; folder !== dirname(folder); folder = dirname(folder)) {
      const rival = byMemory.get(folder)?.find((other) => other !== own);
      if (rival) rivals.set(own, rival).set(rival, own);
    }
  }
  return rivals;
}

export function overlapText(own: Located, rival: Located): string {
  const relation =
    own.memory === rival.memory ? 'is also' : own.memory.length > rival.memory.length ? 'lies inside' : 'holds';
  return `${own.memory} ${relation} the memory of ${rival.name}. Give each namespace a folder of its own.`;
}
