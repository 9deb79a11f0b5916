import type { Turn } from '../../evidence/transcripts/turn.ts';
import { entryLine } from '../../memory/index/entries.ts';
import { type Subject, wholeText } from '../../memory/subjects.ts';
import { element, escaped, optional, renderSubject } from '../../model/prompt-text.ts';
import { digest } from '../../text/digest.ts';
import { compareText, fitting, groupBy } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { terms, Vocabulary } from '../../text/terms.ts';
import { clip, oneLine } from '../../text/wording.ts';

/** How much of the notes the cached part of one request holds. */
const SHARED_CHARS = 160_000;
/** The lengths to which bodies are cut, until the notes fit. With few steps, a new note seldom changes the others. */
const OPENINGS = [2000, 1000, 500, 350, 250, 150, 80, 0];
const LONGEST_DESCRIPTION = 1000;
/** A subject without a description always shows this much of its text. */
const SHORTEST_OPENING = 300;
const SELECTION_CHARS = 40_000;
const LONGEST_SELECTED_BODY = 6000;
const HITS_PER_TURN = 3;

/** The day on which a subject was last written, if that is known. */
export type DayOf = (subject: Subject) => string | undefined;

/**
 * Every note is in one briefing, with at least its whole description, and every window is read beside every briefing.
 * There is more than one only if the descriptions alone are too long. A note's name decides which one it is in.
 */
export function briefingsOf(subjects: Subject[], missing: string[], dayOf: DayOf): Briefing[] {
  const count = Math.ceil(lengthOf(subjects.map((subject) => shortForm(subject, 0, dayOf))) / SHARED_CHARS);
  if (count <= 1) return [new Briefing(subjects, missing, dayOf)];
  const parts = groupBy(subjects, ({ id }) => String(Number.parseInt(digest(id).slice(0, 8), 16) % count));
  return [...parts].sort(([a], [b]) => compareText(a, b)).map(([, part]) => new Briefing(part, missing, dayOf));
}

/** What a screening request shows of the memory. */
export class Briefing {
  /** The cached part of every request: the whole notes if they fit, or else their descriptions and openings. */
  readonly shared: string;
  /** The subjects that `shared` does not show whole. */
  readonly shortened: Subject[];
  readonly #dayOf: DayOf;
  #search: Search<Subject> | undefined;

  constructor(subjects: Subject[], missing: string[], dayOf: DayOf) {
    this.#dayOf = dayOf;
    let notes = subjects.map((subject) => wholeForm(subject, subject.text, dayOf));
    let opening = Infinity;
    for (const next of OPENINGS) {
      if (lengthOf(notes) <= SHARED_CHARS) break;
      opening = next;
      notes = subjects.map((subject) => shortForm(subject, next, dayOf));
    }
    this.shortened = subjects.filter(({ text }) => text.length > opening);
    this.shared = `${element('notes', notes)}\n${optional('missing', missing.join('\n'))}`.trim();
  }

  /** More of the shortened notes: those that the session touched, or that best match the dialogue. */
  selectionFor(turns: Turn[], touched: Set<string>): string {
    if (this.shortened.length === 0) return '';
    this.#search ??= new Search(this.shortened, wholeText);
    const scores = new Map(this.shortened.filter(({ id }) => touched.has(id)).map((subject) => [subject, Infinity]));
    for (const turn of turns.filter(({ kind }) => kind !== 'call')) {
      for (const [rank, { item }] of this.#search.find(turn.text.slice(0, 4000)).slice(0, HITS_PER_TURN).entries()) {
        scores.set(item, (scores.get(item) ?? 0) + (turn.speaker === 'human' ? 10 : 1) / (rank + 1));
      }
    }
    const said = new Vocabulary(turns.filter(({ kind }) => kind === 'speech').map((turn) => turn.text));
    const ranked = [...scores].sort(([, a], [, b]) => b - a || 0).slice(0, 300);
    const notes = ranked.map(([subject]) =>
      wholeForm(subject, said.excerpt(subject.text, LONGEST_SELECTED_BODY), this.#dayOf),
    );
    return element(
      'notes',
      fitting(notes, SELECTION_CHARS, (note) => note.length),
    );
  }
}

function wholeForm(subject: Subject, body: string, dayOf: DayOf): string {
  return renderSubject({ ...subject, entries: tellingEntries(subject) }, body, { written: dayOf(subject) });
}

function shortForm(subject: Subject, opening: number, dayOf: DayOf): string {
  const { id, file, text } = subject;
  const description = file.role === 'note' ? file.description : undefined;
  const room = description ? opening : Math.max(opening, SHORTEST_OPENING);
  const hooks = opening > 0 ? tellingEntries(subject).map(({ hook }) => clip(hook, opening)) : [];
  const parts = [clip(description ?? '', LONGEST_DESCRIPTION), ...hooks, room > 0 ? clip(text, room) : ''];
  const day = dayOf(subject);
  return escaped(oneLine(`${id}: ${day ? `(${day}) ` : ''}${parts.filter(Boolean).join(' | ')}`));
}

/** Most index lines only repeat the note's name and description. */
function tellingEntries({ id, file, entries }: Subject): Subject['entries'] {
  const known = new Set(entries.length > 0 ? terms(`${id} ${file.description ?? ''}`) : []);
  return entries.filter((entry) => terms(entryLine(entry)).some((term) => !known.has(term)));
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}
