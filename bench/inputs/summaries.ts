import fc from 'fast-check';
import { listNamespaces } from '../../src/config/namespaces.ts';
import type { Fleet } from '../../src/namespace/fleet.ts';
import type { Summary } from '../../src/state/summary.ts';

const upTo = (max: number) => fc.noBias(fc.nat(max));
const rarely = (max: number) => upTo(8 * max).map((n) => (n <= max ? n : 0));
const figures = fc.record({
  statuses: fc.record({
    contradicted: rarely(3),
    doubtful: rarely(2),
    expired: rarely(4),
    stale: upTo(12),
    unused: upTo(8),
    unverified: upTo(40),
    fresh: upTo(60),
  }),
  misled: rarely(9),
  deadLinks: rarely(6),
  cents: upTo(400),
});

/** Stores a random summary for each namespace. The same seed gives the same figures. */
export function writeSummaries(fleet: Fleet, seed: number): void {
  const { namespaces } = listNamespaces(fleet.config);
  const time = new Date().toISOString();
  for (const [i, { cents, ...drawn }] of fc.sample(figures, { seed, numRuns: namespaces.length }).entries()) {
    const { statuses } = drawn;
    const notes = Object.values(statuses).reduce((sum, n) => sum + n);
    const summary: Summary = {
      ...drawn,
      time,
      notes,
      risk: 100 * statuses.contradicted + 40 * statuses.doubtful + 4 * statuses.stale,
      held: statuses.contradicted,
      index: { lines: notes + 8, bytes: 120 * notes },
      waitingBytes: 0,
      expiringLogs: 0,
      problems: 0,
      spend: cents / 100,
      lastDream: time,
    };
    const store = fleet.store(namespaces[i] as (typeof namespaces)[number]);
    store.create();
    store.summary.write(summary);
  }
}
