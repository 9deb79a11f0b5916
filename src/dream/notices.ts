import type { Folder } from '../memory/folder.ts';
import { kindOf } from '../passes/all.ts';
import type { Plan } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { MISSING_DAYS } from '../state/follow-notes.ts';
import type { Held, State } from '../state/state.ts';
import { clip } from '../text/wording.ts';

/** Names each of the `earlier` held changes that the plan has neither applied nor kept, in that or a newer form. */
export function droppedNotices(earlier: Held[], kept: Held[], plan: Plan): Problem[] {
  const successors = [
    ...kept.map(({ change, keys }) => ({ rule: change.rule, keys })),
    ...plan.applied.map(({ finding }) => ({ rule: finding.rule, keys: finding.fix.keys })),
  ];
  const [rules, keys] = [new Set(successors.map(({ rule }) => rule)), new Set(successors.flatMap((each) => each.keys))];
  const livesOn = (held: Held): boolean =>
    kindOf(held.change).isSingular ? rules.has(held.change.rule) : held.keys.some((key) => keys.has(key));
  return earlier.filter((held) => !livesOn(held)).map((held) => dropped(held, whyDropped(held, plan)));
}

function whyDropped({ change, keys, proposal }: Held, { folder, policy }: Plan): string {
  if (keys.some(policy.isRejected)) return 'you rejected or undid a change like it.';
  if (!proposal) return 'the memory no longer needs it.';
  const pinned = proposal.notes.find((path) => folder.get(path)?.pinned);
  if (pinned && !proposal.finding.fix.claims) return `${pinned} is now pinned.`;
  const next = kindOf(change).requeue ? ' A dream with a model decides afresh what is still needed.' : '';
  return `its text has changed since, or newer evidence has overtaken it.${next}`;
}

export function givenUpNotice(held: Held): Problem {
  return dropped(held, `its note has been missing for ${MISSING_DAYS} days.`);
}

function dropped({ change }: Held, why: string): Problem {
  const message = `The held change ${change.id} ("${clip(change.message, 80)}") was dropped: ${why}`;
  return { rule: 'held-dropped', file: change.note, message };
}

/** Names the held changes that wait for a note to return. */
export function waitingNotices({ missing }: State): Problem[] {
  return (missing?.held ?? []).map(waitingNotice);
}

export function waitingNotice({ change }: Held): Problem {
  return {
    rule: 'held-waiting',
    file: change.note,
    message: `The held change ${change.id} ("${clip(change.message, 80)}") waits for a note that is missing or unreadable. Restore the note, or drop the change with \`memdream review --reject ${change.id}\`.`,
  };
}

export function overtakenNotice({ change }: Held): Problem {
  return {
    rule: 'held-overtaken',
    file: change.note,
    message: `The held change ${change.id} ("${clip(change.message, 80)}") no longer fits the text, which was edited since. The next dream looks at it afresh.`,
  };
}

/** Names the notes that are back after transcripts were screened without them. */
export function unscreenedProblems({ ledger }: State, folder: Folder): Problem[] {
  const message =
    'It was missing or unreadable while transcripts were screened, so it is not checked against them. Run with --full to check it; add --estimate to see the cost first.';
  return [...folder.notes, ...folder.indexFiles]
    .filter(({ path }) => ledger[path]?.unscreened)
    .map(({ path }) => ({ rule: 'not-screened', file: path, message }));
}
