import { trustOf } from '../evidence/evidence.ts';
import { kindOf } from '../passes/all.ts';
import { holdForPin, type Policy } from '../passes/plan.ts';
import { type ApplyLevel, allows } from '../verify/trust.ts';

export function policyFor(apply: ApplyLevel, rejected: string[]): Policy {
  const keys = new Set(rejected);
  return {
    isRejected: (key) => keys.has(key),
    hold(finding, folder) {
      const pinned = holdForPin(finding, folder);
      if (pinned) return pinned;
      const { fix, evidence } = finding;
      if (fix.hold || allows(apply, fix.level)) return fix.hold;
      if (fix.level !== 'implied') return `it needs the ${fix.level} level`;
      if (evidence.some(({ source }) => source === 'prose'))
        return 'it rests on a comment, a document or a commit message';
      const isAgentsWord = evidence.every((quote) => trustOf(quote) === 'agent');
      return (
        kindOf(finding).whyHeld ??
        (isAgentsWord ? "it rests on the agent's word alone" : 'it follows by consequence; nobody said it outright')
      );
    },
  };
}
