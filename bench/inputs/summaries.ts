import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { listNamespaces } from '../../src/config/namespaces.ts';
import type { Fleet } from '../../src/namespace/fleet.ts';
import { emptyState } from '../../src/state/state.ts';
import type { Summary } from '../../src/state/summary.ts';
import { toRecord } from '../../src/store/records.ts';
import { runFile, STATE_FILE } from '../../src/store/state-files.ts';
import type { Store } from '../../src/store/store.ts';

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

/** Stores a random summary for each namespace, beside the files of a dreamed one. The same seed gives the same figures. */
export function writeSummaries(fleet: Fleet, seed: number): void {
  const { namespaces } = listNamespaces(fleet.config);
  const time = new Date().toISOString();
  for (const [i, { cents, ...drawn }] of fc.sample(figures, { seed, numRuns: namespaces.length }).entries()) {
    const { statuses } = drawn;
    const notes = Object.values(statuses).reduce((sum, n) => sum + n);
    const summary: Omit<Summary, 'time'> = {
      ...drawn,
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
    writeDreamed(store, time);
    store.summary.write({ ...summary, time: new Date(Date.now() + 1).toISOString() });
  }
}

/** Writes the files that dreams leave. The fleet page looks at each for damage, and without them a folder may have moved. */
export function writeDreamed({ dir }: Store, time: string): void {
  const day = time.slice(0, 10);
  const runs = [1, 2, 3].map((id) => [runFile(id), { id, kind: 'review', time, changes: [], problems: [] }] as const);
  const records = {
    ...Object.fromEntries(runs),
    [STATE_FILE]: { ...emptyState(), lastRun: runs.length },
    'allowance.json': { days: { [day]: { spent: 0.1, held: 0 } } },
    'attempt.json': { time, day, fingerprint: '', result: 'done' },
  };
  mkdirSync(join(dir, 'runs'));
  for (const [file, record] of Object.entries(records)) writeFileSync(join(dir, file), toRecord(record));
}
