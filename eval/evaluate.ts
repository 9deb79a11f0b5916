import { join } from 'node:path';
import type { Request } from '../src/model/request.ts';
import { runBaseline } from './baseline.ts';
import { type Answerer, Exchange, type Waiting } from './exchange.ts';
import { runPipeline } from './pipeline.ts';
import type { Scenario } from './scenario.ts';
import { score } from './score/score.ts';
import { type Fault, Sheet } from './score/sheet.ts';

export const SYSTEMS = ['memdream', 'baseline'] as const;
/** The suites of repositories have no baseline. They add memdream without a model, and ctxlint's two ways of checking. */
export type System = (typeof SYSTEMS)[number] | 'offline' | 'ctxlint' | 'ctxlint session';

/** How one system did on one suite. */
export interface SuiteResult {
  suite: string;
  system: System;
  waiting: Waiting[];
  /** Undefined while any request lacks a reply, because a score over only some namespaces would mislead. */
  counts?: Record<string, number>;
  faults: (Fault & { namespace: string })[];
}

const RUNNERS = { memdream: runPipeline, baseline: runBaseline };

/** Builds each namespace under `dir`, and runs it until it finishes or needs a reply that is not available. */
export async function evaluate(suites: Map<string, Scenario[]>, answer: Answerer, dir: string): Promise<SuiteResult[]> {
  const suiteResults: SuiteResult[] = [];
  for (const system of SYSTEMS) {
    for (const [suite, scenarios] of suites) {
      if (system === 'baseline' && scenarios.some(({ nights }) => nights)) continue;
      const total = new Sheet();
      const suiteResult: SuiteResult = { suite, system, waiting: [], faults: [] };
      const spent = new Sheet();
      for (const scenario of scenarios) {
        const exchange = new Exchange(answer);
        const result = await RUNNERS[system](scenario, exchange, join(dir, suite, scenario.name));
        suiteResult.waiting.push(...exchange.waiting);
        if (!result) continue;
        const { counts, faults } = score(scenario, result);
        total.addAll(counts);
        spent.addAll(exchange.spent);
        suiteResult.faults.push(...faults.map((fault) => ({ namespace: scenario.name, ...fault })));
      }
      const isComplete = suiteResult.waiting.length === 0;
      suiteResults.push(
        isComplete ? { ...suiteResult, counts: { ...total.counts, ...spent.counts } } : { ...suiteResult, faults: [] },
      );
    }
  }
  return suiteResults;
}

export function waitingFor(suiteResults: SuiteResult[], system: System): Request[] {
  const requests = suiteResults.flatMap((suiteResult) => (suiteResult.system === system ? suiteResult.waiting : []));
  return [...new Map(requests.map((request) => [request.id, request])).values()];
}
