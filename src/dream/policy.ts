import { trustOf } from '../evidence/evidence.ts';
import { kindOf } from '../passes/all.ts';
import { holdForPin, type Policy } from '../passes/plan.ts';
import type { Fixable } from '../state/finding.ts';
import { vouchedAt } from '../state/persons-word.ts';
import { REOPENED, reopenedKeys } from '../state/reopened.ts';
import type { Ledger, State } from '../state/state.ts';
import { type ApplyLevel, allows } from '../verify/trust.ts';

export function policyFor(apply: ApplyLevel, { refused, reopened, ledger }: State): Policy {
  const [rejected, leftToPerson] = [new Set(refused), new Set(reopened)];
  return {
    isRejected: (key) => rejected.has(key),
    hold(finding, folder) {
      const pinned = holdForPin(finding, folder);
      if (pinned) return pinned;
      const { fix, evidence } = finding;
      if (reopenedKeys(finding, fix.keys).some((key) => leftToPerson.has(key))) return REOPENED;
      const hold = fix.hold ?? whyOutweighed(finding, ledger);
      if (hold || allows(apply, fix.level)) return hold;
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

/** A person who vouched for a note did so for all of its lines, and only later evidence can correct one unasked. */
function whyOutweighed({ note, evidence, fix }: Fixable, ledger: Ledger): string | undefined {
  const vouched = vouchedAt(ledger[note]);
  if (!vouched || !fix.claims?.length || evidence.length === 0) return undefined;
  const isOlder = evidence.every(({ time }) => time === undefined || time <= vouched);
  return isOlder
    ? `none of its evidence is newer than a person's word on the note, of ${vouched.slice(0, 10)}`
    : undefined;
}
