import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { dream } from '../../src/actions/dream.ts';
import { review } from '../../src/actions/review.ts';
import { OpenNamespace } from '../../src/namespace/open.ts';
import { Store } from '../../src/store/store.ts';
import type { SuiteResult } from '../evaluate.ts';
import { type Answerer, Exchange } from '../exchange.ts';
import { dreamThrough, filesOf, write } from '../pipeline.ts';
import { changedPaths } from '../result.ts';
import { Sheet } from '../score/sheet.ts';
import type { IndexCase } from './cases.ts';
import { scoreIndex } from './score.ts';

/** Scores the suite `index`, which has no transcripts and no baseline. */
export async function evaluateIndexes(cases: IndexCase[], answer: Answerer, dir: string): Promise<SuiteResult> {
  const total = new Sheet();
  const result: SuiteResult = { suite: 'index', system: 'memdream', waiting: [], faults: [] };
  for (const each of cases) {
    const exchange = new Exchange(answer);
    const sheet = await runCase(each, exchange, join(dir, result.suite, each.name));
    result.waiting.push(...exchange.waiting);
    total.addAll(sheet?.counts ?? {});
    result.faults.push(...(sheet?.faults ?? []).map((fault) => ({ namespace: each.name, ...fault })));
  }
  return result.waiting.length > 0 ? { ...result, faults: [] } : { ...result, counts: total.counts };
}

async function runCase(each: IndexCase, exchange: Exchange, dir: string): Promise<Sheet | undefined> {
  rmSync(dir, { recursive: true, force: true });
  const memory = write(join(dir, 'memory'), each.unpruned);
  const store = new Store(memory, join(dir, 'state'));
  const opened = new OpenNamespace({ name: each.name, memory, transcripts: [] }, store);
  // An earlier dream is how memdream can know that the pruned entries were once in the index.
  await dream(opened, { modelAccess: { kind: 'offline' } });
  write(memory, each.files);

  const run = await dreamThrough(opened, exchange);
  if (!run) return undefined;
  const after = filesOf({ memory });
  await review(opened, { accept: store.state().held.map(({ change }) => change.id) });
  const reviewed = filesOf({ memory });
  const sheet = scoreIndex(each, { after, reviewed });

  const second = new Exchange(async () => undefined);
  await dreamThrough(opened, second);
  sheet.add('second dream: requests', second.waiting.length);
  sheet.add('second dream: files changed', changedPaths(reviewed, filesOf({ memory })).length);
  sheet.add('proposals rejected by the verifier', run.rejected.length);
  sheet.add('problems', run.problems.length);
  sheet.faults.push(...run.problems.map(({ rule, message }) => ({ what: `${rule}: ${message}` })));
  sheet.faults.push(...run.rejected.map(({ note, reason }) => ({ what: reason, note, stage: 'rejected' })));
  sheet.addAll(exchange.spent);
  return sheet;
}
