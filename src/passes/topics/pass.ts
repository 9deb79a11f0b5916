import type { Consultation } from '../../dream/context.ts';
import { guarded } from '../../dream/trial.ts';
import type { Folder } from '../../memory/folder.ts';
import { type Note, stem } from '../../memory/note.ts';
import { chunks } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import { askEpisodes, askTopics, type Episode, foldable, mayFold, type Topic } from './episodes.ts';
import { type Fold, foldFinding, foldKey } from './fold.ts';

/** How many tiny notes, not considered before, are worth a question. */
const SPRAWL = { first: 60, later: 10 };
const NOTES_PER_REQUEST = 40;
const NOTES_PER_FOLD = 2000;

/** Folds episodes into topic notes, one fold at a time. False: a reply is lacking. */
export async function foldSprawl(consultation: Consultation, candidates: Note[]): Promise<boolean> {
  const { model, plan, state } = consultation;
  if (heldEpisodes(consultation).size > 0) return true;
  const existing = plan.folder.notes.filter((note) => state.ledger[note.path]?.topic && !note.pinned).map(topicIn);
  const enough = existing.length > 0 ? SPRAWL.later : SPRAWL.first;
  const unconsidered = candidates.filter((note) => {
    const record = state.ledger[note.path];
    return !record?.topic && !record?.staysApart && !plan.policy.refuses(foldKey(note.path)) && mayFold(note);
  });
  const tiny = unconsidered.length < enough ? [] : foldable(plan.folder, unconsidered).slice(0, NOTES_PER_FOLD);
  if (tiny.length < enough) return true;

  consultation.progress(`Sorting ${count(tiny.length, 'small note')}`);
  const notes = tiny.map(({ note }) => note);
  const named = await askTopics(plan.folder, notes, existing, model);
  if (named.kind === 'failed') failed(consultation, notes.length, named.reason);
  if (named.kind !== 'answered') return named.kind === 'failed';
  const topics = named.value;
  const groups = topics.length > 0 ? chunks(tiny, NOTES_PER_REQUEST) : [];
  const answers = await Promise.all(groups.map((group) => askEpisodes(group, topics, model)));
  if (answers.some((answer) => answer.kind === 'waiting')) return false;

  const apart = new Set(notes.map(({ path }) => path));
  const episodes: Episode[] = [];
  for (const [i, answer] of answers.entries()) {
    if (answer.kind === 'answered') episodes.push(...answer.value);
    if (answer.kind !== 'failed') continue;
    failed(consultation, groups[i]?.length ?? 0, answer.reason);
    for (const { note } of groups[i] ?? []) apart.delete(note.path);
  }
  for (const { path } of episodes) apart.delete(path);
  for (const record of [...apart].flatMap((path) => state.ledger[path] ?? [])) record.staysApart = true;
  proposeFold(consultation, { topics, episodes, existing: existing.map(({ path }) => path) });
  return true;
}

/** `carried`: an earlier run held it. Its edits are worked out afresh each time. */
export function proposeFold(consultation: Consultation, fold: Fold, carried = false): void {
  const { folder } = consultation.plan;
  const rebuild = (now: Folder) => foldFinding(now, fold);
  const finding = rebuild(folder);
  if (finding)
    consultation.propose({ finding: guarded(folder, finding), notes: [], suspects: [], fold, rebuild, carried });
}

/** The notes that wait in a held fold. */
export function heldEpisodes({ plan, proposals }: Consultation): Set<string> {
  const folds = proposals.flatMap(({ fold }) => fold ?? []);
  const isHeld = [...plan.held.values()].some(({ finding }) => finding.rule === 'fold');
  return new Set(isHeld ? folds.flatMap(({ episodes }) => episodes.map(({ path }) => path)) : []);
}

function topicIn(note: Note): Topic {
  return { path: note.path, title: note.title ?? stem(note.path), description: note.summary };
}

function failed({ problems }: Consultation, notes: number, reason: string): void {
  const message = `${count(notes, 'small note')} not sorted into topics: ${reason}. Run again.`;
  problems.push({ rule: 'fold-failed', file: '.', message });
}
