import { join } from 'node:path';
import type { Request } from '../src/model/request.ts';
import { runBaseline } from './baseline.ts';
import { type Answerer, Exchange } from './exchange.ts';
import { runPipeline } from './pipeline.ts';
import type { Scenario } from './scenario.ts';
import { score } from './score/score.ts';
import { type Fault, Sheet } from './score/sheet.ts';

export const SYSTEMS = ['memdream', 'baseline'] as const;
export type System = (typeof SYSTEMS)[number];

/** How one system did on one suite. */
export interface Standing {
  suite: string;
  system: System;
  waiting: Request[];
  /** Undefined while any request lacks a reply, because a score over only some namespaces would mislead. */
  counts?: Record<string, number>;
  faults: (Fault & { namespace: string })[];
}

const RUNNERS = { memdream: runPipeline, baseline: runBaseline };

/** Builds each namespace under `dir`, and runs it until it finishes or needs a reply that is not available. */
export async function evaluate(suites: Map<string, Scenario[]>, answer: Answerer, dir: string): Promise<Standing[]> {
  const standings: Standing[] = [];
  for (const system of SYSTEMS) {
    for (const [suite, scenarios] of suites) {
      const total = new Sheet();
      const standing: Standing = { suite, system, waiting: [], faults: [] };
      const spent = new Sheet();
      for (const scenario of scenarios) {
        const exchange = new Exchange(answer);
        const result = await RUNNERS[system](scenario, exchange, join(dir, suite, scenario.name));
        standing.waiting.push(...exchange.waiting);
        if (!result) continue;
        const { counts, faults } = score(scenario, result);
        const { requests, input, output, estimated } = exchange.usage;
        total.addAll(counts);
        spent.addAll({
          requests,
          'requests with tokens estimated from bytes': estimated,
          'tokens in': input,
          'tokens out': output,
        });
        standing.faults.push(...faults.map((fault) => ({ namespace: scenario.name, ...fault })));
      }
      const isComplete = standing.waiting.length === 0;
      standings.push(
        isComplete ? { ...standing, counts: { ...total.counts, ...spent.counts } } : { ...standing, faults: [] },
      );
    }
  }
  return standings;
}

export function waitingFor(standings: Standing[], system: System): Request[] {
  const requests = standings.flatMap((standing) => (standing.system === system ? standing.waiting : []));
  return [...new Map(requests.map((request) => [request.id, request])).values()];
}
