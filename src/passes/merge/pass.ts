import type { Note } from '../../memory/note.ts';
import { isFixable } from '../../state/finding.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { count } from '../../text/wording.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { heldEpisodes, topicsPass } from '../topics/pass.ts';
import { DUPLICATE } from './absorb.ts';
import { compare, type Disagreement, isComparable } from './compare.ts';
import { judgeDisagreements } from './disagreements.ts';
import { identicalNotes } from './identical.ts';
import { nominate } from './nominate.ts';
import { keyOf, type Pair, Pairings } from './pairings.ts';

export const mergePass: Pass = {
  kinds: [DUPLICATE],
  check: ({ folder }) => identicalNotes(folder),
  // The notes are redacted at this point, so two that differ only in their secrets would look identical.
  prepare: ({ plan: { folder } }) =>
    identicalNotes(folder)
      .filter(isFixable)
      .filter(({ note }) => !folder.get(note)?.text.includes(REDACTED)),
  needs: [topicsPass],
  run: mergeDuplicates,
  repair: ({ plan }) => identicalNotes(plan.folder).filter(isFixable),
};

/** A test for the notes that no dream has yet compared with the others, or offered as the target of a broken link. */
export function isNewIn(context: PassContext): (note: Note) => boolean {
  const folding = heldEpisodes(context);
  return ({ path }) => !context.state.ledger[path]?.compared && !folding.has(path);
}

/** Merges the notes that say the same in other words, and sends those that disagree to the judge. */
async function mergeDuplicates(context: PassContext): Promise<PassResult> {
  const pairings = new Pairings(context);
  context.progress('Looking for duplicates');
  const notes = comparableNotes(context);
  const fresh = notes.filter(isNewIn(context)).filter(({ path }) => !pairings.has(path));
  let isDone = true;
  for (const answer of await context.round(() => nominate(notes, fresh, context.model))) {
    if (answer.kind === 'answered') pairings.add(answer.value);
    else isDone = false;
    if (answer.kind === 'failed') failed(context, '.', `Not searched for duplicates: ${answer.reason}`);
  }

  const disputed = new Set<string>();
  const unanswered = new Set<string>();
  for (;;) {
    const pairs = pairings.among(comparableNotes(context)).filter((pair) => !unanswered.has(keyOf(pair)));
    if (pairs.length === 0) return isDone && unanswered.size === 0 ? 'done' : 'unfinished';
    for (const pair of await compareAll(context, pairs, pairings, disputed)) unanswered.add(keyOf(pair));
  }
}

/** This dream's new notes are among them: a lesson may repeat a note that its writer never saw. */
function comparableNotes(context: PassContext): Note[] {
  const folding = heldEpisodes(context);
  return context.plan.folder.notes.filter(
    (note) => !context.isInQuestion(note.path) && !folding.has(note.path) && isComparable(note),
  );
}

/** Compares the pairs in one round, and returns those that got no answer. */
async function compareAll(
  context: PassContext,
  pairs: Pair[],
  pairings: Pairings,
  disputed: Set<string>,
): Promise<Pair[]> {
  const { model, plan } = context;
  context.progress(`Comparing ${count(pairs.length, 'pair')} of notes`);
  const answers = await context.round(() => Promise.all(pairs.map((pair) => compare(plan, pair, model))));
  const disagreements: Disagreement[] = [];
  for (const [i, answer] of answers.entries()) {
    const pair = pairs[i] as Pair;
    const notes = pair.map((note) => note.path);
    if (answer.kind === 'failed') failed(context, pair[0].path, `Not compared with ${pair[1].path}: ${answer.reason}`);
    if (answer.kind !== 'answered') continue;
    const { merger, disagreement, failure } = answer.value;
    // If another merge has just taken one of the notes, the pair is compared again, with the note that took it in.
    if ((merger || disagreement) && !notes.every((path) => plan.folder.get(path))) continue;
    pairings.remove(pair);
    const finding = notes.some((path) => disputed.has(path)) ? undefined : merger?.(plan.folder);
    if (finding) context.propose(finding, { notes: notes.filter((path) => plan.original.get(path)), rebuild: merger });
    // A later merge of either note would make a held one stale before anyone has seen it.
    if (finding?.fix.hold || disagreement) for (const path of notes) disputed.add(path);
    if (disagreement) disagreements.push(disagreement);
    if (failure) context.failedChecks.push({ note: pair[0].path, reason: failure });
  }
  await judgeDisagreements(context, disagreements);
  return pairs.filter((_, i) => answers[i]?.kind !== 'answered');
}

function failed({ problems }: PassContext, file: string, what: string): void {
  problems.push({ rule: 'merge-failed', file, message: `${what}. Run again.` });
}
