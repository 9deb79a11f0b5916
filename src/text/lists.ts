/** Code-unit order. Unlike `localeCompare`, it is the same on every machine. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** ISO 8601 times in UTC sort as text, and `undefined` always sorts last. */
export function earliest(times: (string | undefined)[]): string | undefined {
  return times.toSorted()[0];
}

export function latest(times: (string | undefined)[]): string | undefined {
  return times.toSorted().findLast((time) => time !== undefined);
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Takes items in order while their sizes fit in `room`, and skips any item that does not fit. */
export function fitting<T>(items: Iterable<T>, room: number, sizeOf: (item: T) => number): T[] {
  const taken: T[] = [];
  let left = room;
  for (const item of items) {
    const size = sizeOf(item);
    if (size > left) continue;
    taken.push(item);
    left -= size;
  }
  return taken;
}

export function chunks<T>(items: T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** Binary search for the smallest n that is `enough`. Returns `most` if no smaller n is. */
export function fewest(most: number, enough: (n: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (enough(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
