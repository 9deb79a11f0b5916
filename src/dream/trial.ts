import type { Edit } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { subjectsOf } from '../memory/subjects.ts';
import { Plan, type ProposalResult } from '../passes/plan.ts';
import type { Fixable } from '../state/finding.ts';
import type { Consultation, OpenProposal } from './context.ts';
import { repairCertainties } from './repairs.ts';

interface Trial {
  plan: Plan;
  outcomes: { proposal: OpenProposal; fate: ProposalResult }[];
}

const MAX_REMOVED = 0.25;
const TOO_MUCH = "this run's changes would remove over a quarter of the memory";
/** In a folder this small, one honest correction or merge can be a quarter of the text. */
const FEW_SUBJECTS = 5;

/** Tries the model's proposals on a folder. Each may be allowed, and yet they remove too much between them. */
export function tryTogether(
  folder: Folder,
  { plan: { policy }, state }: Consultation,
  proposals: OpenProposal[],
): Trial {
  const attempt = (list: OpenProposal[]): Trial => {
    const plan = new Plan(folder, policy);
    if (list.length > 0) repairCertainties(plan, state);
    const outcomes = list.map((proposal) => {
      const rebuilt = proposal.rebuild ? proposal.rebuild(plan.folder) : proposal.finding;
      return { proposal, fate: rebuilt ? plan.offer(withHold(rebuilt, proposal.finding.fix.hold)) : 'stale' };
    });
    return { plan, outcomes };
  };
  const trial = attempt(proposals);
  const removed = trial.outcomes.reduce(
    (sum, { proposal, fate }) => sum + (fate === 'applied' ? removedBy(proposal.finding) : 0),
    0,
  );
  return isTooMuch(folder, removed) ? attempt(proposals.map(heldIfShorter)) : trial;
}

/** Holds a change that removes too much by itself, before later stages can build on it. */
export function guarded(folder: Folder, finding: Fixable): Fixable {
  return isTooMuch(folder, removedBy(finding)) ? withHold(finding, TOO_MUCH) : finding;
}

function withHold(finding: Fixable, hold: string | undefined): Fixable {
  return { ...finding, fix: { ...finding.fix, hold } };
}

function growth(edit: Edit): number {
  if (edit.op === 'replace') return edit.new.length - edit.old.length;
  return edit.op === 'create' ? edit.text.length : -edit.text.length;
}

function removedBy({ fix }: Fixable): number {
  const removed = fix.edits.reduce((sum, edit) => sum - growth(edit), 0);
  return Math.max(0, removed);
}

function isTooMuch(folder: Folder, removed: number): boolean {
  if (removed === 0) return false;
  const subjects = subjectsOf(folder);
  const total = subjects.reduce((sum, { file, text }) => sum + (file.role === 'note' ? file.text : text).length, 0);
  return subjects.length > FEW_SUBJECTS && removed > MAX_REMOVED * total;
}

function heldIfShorter(proposal: OpenProposal): OpenProposal {
  const { finding } = proposal;
  if (finding.fix.hold || removedBy(finding) === 0) return proposal;
  return { ...proposal, finding: withHold(finding, TOO_MUCH) };
}
