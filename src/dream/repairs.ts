import { allPasses } from '../passes/all.ts';
import type { CheckInput, Pass, RepairContext } from '../passes/pass.ts';
import type { Finding } from '../state/finding.ts';

/** One repair can call for another: a repaired link can make two notes identical, and a new entry can overflow the index. */
const MAX_ROUNDS = 10;

/** What each pass finds wrong without a model. */
export async function checkFolder(input: CheckInput): Promise<{ pass: Pass; findings: Finding[] }[]> {
  return Promise.all(allPasses().map(async (pass) => ({ pass, findings: (await pass.check?.(input)) ?? [] })));
}

/** Makes the repairs that come before the model reads the notes. */
export function prepareFolder(context: RepairContext): void {
  offerRepairs(context, ['prepare', 'follow']);
}

/** Brings the text that is derived from notes in line with the plan's changes. */
export function followChanges(context: RepairContext): void {
  offerRepairs(context, ['follow']);
}

/** Makes every repair that needs no model. */
export function repairFolder(context: RepairContext): void {
  const { applied } = context.plan;
  for (let round = 0, before = -1; round < MAX_ROUNDS && applied.length > before; round++) {
    before = applied.length;
    offerRepairs(context, ['repair', 'follow']);
  }
}

function offerRepairs(context: RepairContext, stages: ('prepare' | 'repair' | 'follow')[]): void {
  for (const repairs of allPasses().flatMap((pass) => stages.flatMap((stage) => pass[stage] ?? []))) {
    for (const finding of repairs(context)) context.plan.offer(finding);
  }
}
