import type { Folder } from '../memory/folder.ts';
import { followSources } from '../passes/hubs/hub.ts';
import { fitIndex, reportBudget } from '../passes/index/budget.ts';
import { addEntries, reportUnreachable } from '../passes/index/entries.ts';
import { repairLinks, reportLinks } from '../passes/links/findings.ts';
import type { LinkKnowledge } from '../passes/links/repairer.ts';
import { identicalNotes } from '../passes/merge/identical.ts';
import type { Plan } from '../passes/plan.ts';
import { type Finding, isFixable } from '../state/finding.ts';
import { shortDigest } from '../text/digest.ts';
import { REDACTED } from '../text/redaction-mark.ts';

/** One repair can call for another: a repaired link can make two notes identical, a new entry can overflow the index. */
const MAX_ROUNDS = 10;

/** What is wrong with a folder that code can see by itself. */
export function structuralFindings(folder: Folder, knowledge: LinkKnowledge): Finding[] {
  return [
    ...reportBudget(folder),
    ...reportUnreachable(folder),
    ...identicalNotes(folder),
    ...reportLinks(folder, knowledge),
    ...followSources(folder),
  ];
}

/**
 * The repairs that come before the model reads anything: one of two identical notes is enough, and a link to a renamed
 * note would only draw suspicion. Two notes that differ in their secrets alone look identical once redacted.
 */
export function repairCertainties(plan: Plan, knowledge: LinkKnowledge): void {
  for (const finding of identicalNotes(plan.folder).filter(isFixable)) {
    if (!plan.folder.get(finding.note)?.text.includes(REDACTED)) plan.offer(finding);
  }
  for (const finding of repairLinks(plan.folder, { ...withMovesOf(plan, knowledge), linkVerdicts: [] }, true)) {
    if (plan.policy.hold(finding) === undefined) plan.offer(finding);
  }
  updateHubs(plan);
}

/** A hub never keeps a claim that its notes no longer make. */
export function updateHubs(plan: Plan): void {
  for (const finding of followSources(plan.folder)) plan.offer(finding);
}

/** Makes every repair that needs no model. `original` is the folder as it is on disk. */
export function repairStructure(plan: Plan, original: Folder, knowledge: LinkKnowledge, awaitingModel: boolean): void {
  const { folder } = plan;
  const declined = (key: string): boolean => plan.policy.refuses(key) && Boolean(plan.refused.add(key));
  const passes: (() => Finding[])[] = [
    () => identicalNotes(folder),
    () => repairLinks(folder, withMovesOf(plan, knowledge), awaitingModel),
    () => followSources(folder),
    () => addEntries(folder, declined),
    () => fitIndex(folder, shortDigest(original.index?.text ?? '')),
  ];
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = plan.applied.length;
    for (const pass of passes) {
      for (const finding of pass().filter(isFixable)) plan.offer(finding);
    }
    if (plan.applied.length === before) return;
  }
}

export function withMovesOf(plan: Plan, { moves, linkVerdicts }: LinkKnowledge): LinkKnowledge {
  return { moves: [...moves, ...plan.applied.flatMap((step) => step.finding.fix.moves ?? [])], linkVerdicts };
}
