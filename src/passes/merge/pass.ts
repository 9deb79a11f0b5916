import type { Note } from '../../memory/note.ts';
import { isFixable } from '../../state/finding.ts';
import { follow } from '../../state/ledger.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { count } from '../../text/wording.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { heldEpisodes, topicsPass, undisputedNotes } from '../topics/pass.ts';
import { DUPLICATE } from './absorb.ts';
import { compare, type Disagreement, isComparable } from './compare.ts';
import { judgeDisagreements } from './disagreements.ts';
import { identicalNotes } from './identical.ts';
import { nominate, type Pair } from './nominate.ts';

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
  const { model, plan, state, problems } = context;
  const folding = heldEpisodes(context);
  const candidates = undisputedNotes(context).filter((note) => !folding.has(note.path) && isComparable(note));
  context.progress('Looking for duplicates');
  const nominated = await nominate(candidates, isNewIn(context), model);
  if (nominated.kind === 'failed') {
    const message = `Not searched for duplicates: ${nominated.reason}. Run again.`;
    problems.push({ rule: 'merge-failed', file: '.', message });
  }
  if (nominated.kind !== 'answered') return 'unfinished';

  const now = (path: string): Note | undefined =>
    plan.folder.get(follow(plan.movesAfter(state), path, (next) => Boolean(plan.folder.get(next))) ?? '');
  const inQuestion = new Set<string>();
  let comparedAll = true;
  for (let waiting = nominated.value; waiting.length > 0; ) {
    const { round, later } = disjoint(waiting, now);
    context.progress(`Comparing ${count(round.length, 'pair')} of notes`);
    const answers = await Promise.all(round.map((pair) => compare(plan.folder, pair, model)));
    const disagreements: Disagreement[] = [];
    for (const [i, answer] of answers.entries()) {
      const notes = (round[i] ?? []).map((note) => note.path);
      if (answer.kind === 'failed') {
        comparedAll = false;
        const message = `Not compared with ${notes[1]}: ${answer.reason}. Run again.`;
        problems.push({ rule: 'merge-failed', file: notes[0] ?? '.', message });
      }
      if (answer.kind !== 'answered') continue;
      const { merger, disagreement, failure } = answer.value;
      const finding = notes.some((path) => inQuestion.has(path)) ? undefined : merger?.(plan.folder);
      if (finding) context.propose(finding, { notes, rebuild: merger });
      // A later merge of either note would make the held one stale before anyone has seen it.
      if (finding?.fix.hold) for (const path of notes) inQuestion.add(path);
      if (disagreement) disagreements.push(disagreement);
      if (failure) context.failedChecks.push({ note: notes[0] ?? '.', reason: failure });
    }
    if (answers.some((answer) => answer.kind === 'waiting')) return 'unfinished';
    for (const path of await judgeDisagreements(context, disagreements)) inQuestion.add(path);
    if (model.deferred) return 'unfinished';
    waiting = later;
  }
  return comparedAll ? 'done' : 'unfinished';
}

/** Picks pairs that share no note, so that merges cannot conflict. The other pairs wait for a later round. */
function disjoint(pairs: Pair[], now: (path: string) => Note | undefined): { round: [Note, Note][]; later: Pair[] } {
  const round: [Note, Note][] = [];
  const later: Pair[] = [];
  const busy = new Set<Note>();
  for (const pair of pairs) {
    const [a, b] = pair.map(now);
    if (!a || !b || a === b || round.some((other) => other.includes(a) && other.includes(b))) continue;
    if (busy.has(a) || busy.has(b)) later.push(pair);
    else {
      round.push([a, b]);
      busy.add(a).add(b);
    }
  }
  return { round, later };
}
