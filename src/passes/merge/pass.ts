import type { Consultation } from '../../dream/context.ts';
import { withMovesOf } from '../../dream/repairs.ts';
import type { Note } from '../../memory/note.ts';
import { follow } from '../../state/ledger.ts';
import { count } from '../../text/wording.ts';
import { compare, type Disagreement, isComparable } from './compare.ts';
import { hearDisagreements } from './disagreements.ts';
import { nominate, type Pair } from './nominate.ts';

/**
 * Merges the notes that say the same in other words, and has those that disagree heard.
 * `candidates` holds no note whose truth is in question.
 */
export async function mergeDuplicates(
  consultation: Consultation,
  candidates: Note[],
  isNew: (note: Note) => boolean,
): Promise<void> {
  const { model, plan, state, problems } = consultation;
  consultation.progress('Looking for duplicates');
  const nominated = await nominate(candidates.filter(isComparable), isNew, model);
  if (nominated.kind === 'failed') {
    problems.push({
      rule: 'merge-failed',
      file: '.',
      message: `Not searched for duplicates: ${nominated.reason}. Run again.`,
    });
  }
  if (nominated.kind !== 'answered') return;

  const now = (path: string): Note | undefined =>
    plan.folder.get(follow(withMovesOf(plan, state).moves, path, (next) => Boolean(plan.folder.get(next))) ?? '');
  const inQuestion = new Set<string>();
  let comparedAll = true;
  for (let waiting = nominated.value; waiting.length > 0; ) {
    const { round, later } = disjoint(waiting, now);
    consultation.progress(`Comparing ${count(round.length, 'pair')} of notes`);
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
      const { merger, disagreement, rejection } = answer.value;
      const finding = notes.some((path) => inQuestion.has(path)) ? undefined : merger?.(plan.folder);
      if (finding) consultation.propose({ finding, notes, suspects: [], rebuild: merger });
      if (disagreement) disagreements.push(disagreement);
      if (rejection) consultation.rejected.push({ note: notes[0] ?? '.', reason: rejection });
    }
    if (answers.some((answer) => answer.kind === 'waiting')) return;
    for (const path of await hearDisagreements(consultation, disagreements)) inQuestion.add(path);
    if (model.deferred) return;
    waiting = later;
  }
  if (comparedAll) consultation.finished.add('merging');
}

/** Each note has one writer at a time, so a note that is in two pairs waits for the first to be settled. */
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
