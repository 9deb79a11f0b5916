import type { Folder } from '../memory/folder.ts';
import { kindOf } from '../passes/all.ts';
import type { OpenProposal, PassContext } from '../passes/pass.ts';
import { Plan, type ProposalResult } from '../passes/plan.ts';
import { isTooMuch, removedBy, TOO_MUCH, withHold } from '../passes/removal-limit.ts';
import type { Fixable } from '../state/finding.ts';
import { prepareFolder } from './repairs.ts';

interface Trial {
  plan: Plan;
  outcomes: { proposal: OpenProposal; result: ProposalResult }[];
}

/** Tries the model's proposals on a folder. If together they remove too much, all that remove text are held. */
export function tryTogether(
  folder: Folder,
  { plan: { policy }, state, repo }: PassContext,
  proposals: OpenProposal[],
): Trial {
  const attempt = (list: OpenProposal[]): Trial => {
    const plan = new Plan(folder, policy);
    if (list.length > 0) prepareFolder({ plan, state, repo });
    const outcomes = list.map((proposal) => {
      const finding = rebuilt(plan.folder, proposal);
      return { proposal, result: finding ? plan.offer(finding) : 'stale' };
    });
    return { plan, outcomes };
  };
  const trial = attempt(proposals);
  const removed = trial.outcomes.reduce(
    (sum, { proposal, result }) => sum + (result === 'applied' ? removedBy(proposal.finding) : 0),
    0,
  );
  return isTooMuch(folder, removed) ? attempt(proposals.map(heldIfShorter)) : trial;
}

/** A proposal's change for another folder than the one it was made for. It keeps its hold. */
export function rebuilt(folder: Folder, proposal: OpenProposal): Fixable | undefined {
  const rebuild = proposal.rebuild ?? kindOf(proposal.finding).rebuild;
  const finding = rebuild ? rebuild(folder, proposal) : proposal.finding;
  return finding && withHold(finding, proposal.finding.fix.hold);
}

function heldIfShorter(proposal: OpenProposal): OpenProposal {
  const { finding } = proposal;
  if (finding.fix.hold || removedBy(finding) === 0) return proposal;
  return { ...proposal, finding: withHold(finding, TOO_MUCH) };
}
