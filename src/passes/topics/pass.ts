import { type Note, stem } from '../../memory/note.ts';
import type { Episode, Topic } from '../../state/wiki.ts';
import { chunks } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { holdIfTooMuch } from '../removal-limit.ts';
import { screenPass } from '../screen/pass.ts';
import { askEpisodes, askTopics, foldable, mayFold } from './episodes.ts';
import { FOLD, foldFinding, foldKey } from './fold.ts';

/** How many new tiny notes justify a request: for the first fold, and for later ones. */
const MIN_TINY_NOTES = { first: 60, later: 10 };
const NOTES_PER_REQUEST = 110;
const NOTES_PER_FOLD = 2000;

export const topicsPass: Pass = { kinds: [FOLD], needs: [screenPass], run: foldEpisodes };

/** Folds episodes into topic notes, one fold at a time. */
async function foldEpisodes(context: PassContext): Promise<PassResult> {
  const { model, plan, state } = context;
  const candidates = undisputedNotes(context);
  if (heldEpisodes(context).size > 0) return 'done';
  const existing = plan.folder.notes.filter((note) => state.ledger[note.path]?.topic && !note.pinned).map(topicIn);
  const enough = existing.length > 0 ? MIN_TINY_NOTES.later : MIN_TINY_NOTES.first;
  const unconsidered = candidates.filter((note) => {
    const record = state.ledger[note.path];
    return !record?.topic && !record?.staysApart && !plan.policy.isRejected(foldKey(note.path)) && mayFold(note);
  });
  const tiny = unconsidered.length < enough ? [] : foldable(plan.folder, unconsidered).slice(0, NOTES_PER_FOLD);
  if (tiny.length < enough) return 'done';

  context.progress(`Sorting ${count(tiny.length, 'small note')}`);
  const notes = tiny.map(({ note }) => note);
  const named = await askTopics(plan.folder, notes, existing, model);
  if (named.kind === 'failed') failed(context, notes.length, named.reason);
  if (named.kind !== 'answered') return named.kind === 'failed' ? 'done' : 'unfinished';
  const topics = named.value;
  const groups = topics.length > 0 ? chunks(tiny, NOTES_PER_REQUEST) : [];
  const answers = await Promise.all(groups.map((group) => askEpisodes(group, topics, model)));
  if (model.deferred) return 'unfinished';

  const apart = new Set(notes.map(({ path }) => path));
  const episodes: Episode[] = [];
  for (const [i, answer] of answers.entries()) {
    if (answer.kind === 'answered') episodes.push(...answer.value);
    else for (const { note } of groups[i] ?? []) apart.delete(note.path);
    if (answer.kind === 'failed') failed(context, groups[i]?.length ?? 0, answer.reason);
  }
  for (const { path } of episodes) apart.delete(path);
  for (const record of [...apart].flatMap((path) => state.ledger[path] ?? [])) record.staysApart = true;
  const fold = { topics, episodes, existing: existing.map(({ path }) => path) };
  const finding = foldFinding(plan.folder, fold);
  if (finding) context.propose(holdIfTooMuch(plan.folder, finding), { fold });
  return answers.some((answer) => answer.kind === 'waiting') ? 'unfinished' : 'done';
}

/** The notes that may be folded or merged: not suspected, without a held change, and not created by this dream. */
export function undisputedNotes(context: PassContext): Note[] {
  const { folder, original } = context.plan;
  return folder.notes.filter(({ path }) => !context.isInQuestion(path) && original.get(path));
}

/** The notes that wait in a held fold. */
export function heldEpisodes({ plan, proposals }: PassContext): Set<string> {
  const folds = proposals.flatMap(({ fold }) => fold ?? []);
  const isHeld = [...plan.held.values()].some(({ finding }) => finding.rule === FOLD.rule);
  return new Set(isHeld ? folds.flatMap(({ episodes }) => episodes.map(({ path }) => path)) : []);
}

function topicIn(note: Note): Topic {
  return { path: note.path, title: note.title ?? stem(note.path), description: note.summary };
}

function failed({ problems }: PassContext, notes: number, reason: string): void {
  const message = `${count(notes, 'small note')} not sorted into topics: ${reason}. Run again.`;
  problems.push({ rule: 'fold-failed', file: '.', message });
}
