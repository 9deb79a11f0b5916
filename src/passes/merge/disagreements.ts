import { passagesOn } from '../../evidence/transcripts/passages.ts';
import { subjectsOf } from '../../memory/subjects.ts';
import type { Excerpt } from '../../verify/excerpt.ts';
import { judgeQueued } from '../correct/pass.ts';
import type { PassContext } from '../pass.ts';
import type { Disagreement } from './compare.ts';

/**
 * Judges both notes of each disagreement against the transcripts. One note is not evidence against another, so both are
 * marked doubtful if the transcripts do not decide.
 */
export async function judgeDisagreements(context: PassContext, disagreements: Disagreement[]): Promise<void> {
  if (disagreements.length === 0) return;
  const { state, plan } = context;
  const judged = new Set(state.suspects);
  await queueBothSides(context, disagreements);
  await judgeQueued(context, judged);

  for (const disagreement of disagreements) {
    const { sides } = disagreement;
    const touches = ({ finding }: (typeof plan.applied)[number]): boolean =>
      sides.some(
        ({ path, claims }) => finding.note === path && finding.fix.claims?.some((key) => claims.includes(key)),
      );
    if (![...plan.applied, ...plan.held.values()].some(touches)) doubtBoth(context, disagreement);
  }
}

async function queueBothSides({ state, plan, unread }: PassContext, disagreements: Disagreement[]): Promise<void> {
  const subjects = subjectsOf(plan.folder);
  const topics = disagreements.map(({ question, sides }) => ({
    queries: [question, ...sides.map(({ text }) => text)],
    subjects: subjects.filter(({ id }) => sides.some(({ path }) => path === id)),
  }));
  const found = await passagesOn(unread, topics);
  for (const [i, { question, sides }] of disagreements.entries()) {
    const turns = found[i] ?? [];
    if (turns.length === 0) continue;
    for (const [own, other] of eachWay(sides)) {
      const why = `${question} ${contrast(own, other)} Either may be the wrong one.`;
      state.suspects.push({ subject: own.path, why, turns, cited: turns.map(({ id }) => id), failures: 0 });
    }
  }
}

/** The doubt records the lines of both notes, so editing either note clears it from both. */
function doubtBoth({ state, doubts }: PassContext, { sides }: Disagreement): void {
  const lines = sides.flatMap(({ claims }) => claims).join('');
  for (const [own, other] of eachWay(sides)) {
    const reason = `${contrast(own, other)} Correct the one that is wrong.`;
    const record = state.ledger[own.path];
    if (record) record.doubt = { reason, lines };
    doubts.push({ note: own.path, reason });
  }
}

function contrast(own: Excerpt, other: Excerpt): string {
  return `It says "${own.text}", but ${other.path} says "${other.text}".`;
}

function eachWay([a, b]: Disagreement['sides']): Disagreement['sides'][] {
  return [
    [a, b],
    [b, a],
  ];
}
