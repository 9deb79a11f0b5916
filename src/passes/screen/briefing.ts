import type { Turn } from '../../evidence/transcripts/turn.ts';
import { type Subject, wholeText } from '../../memory/subjects.ts';
import { element, escaped, optional, renderSubject } from '../../model/prompt-text.ts';
import { fitting } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { Vocabulary } from '../../text/terms.ts';
import { clip } from '../../text/wording.ts';

const WHOLE_CHARS = 100_000;
const CATALOGUE_CHARS = 80_000;
const SELECTION_CHARS = 50_000;
const LONGEST_SELECTED_BODY = 6000;
const HITS_PER_TURN = 3;

/** What a screening request shows of the memory. */
export class Briefing {
  /** The cached part of every request: the full notes if they fit, or else their descriptions. */
  readonly shared: string;
  readonly #subjects: Subject[];
  readonly #whole: boolean;
  readonly #search: Search<Subject>;

  constructor(subjects: Subject[], missing: string[]) {
    const notes = subjects.map((subject) => renderSubject(subject, subject.text));
    this.#subjects = subjects;
    this.#search = new Search(subjects, wholeText);
    this.#whole = notes.reduce((sum, note) => sum + note.length, 0) <= WHOLE_CHARS;
    this.shared =
      `${element('notes', this.#whole ? notes : catalogue(subjects))}\n${optional('missing', missing.join('\n'))}`.trim();
  }

  get vocabulary(): Vocabulary {
    return this.#search.vocabulary;
  }

  /** If the notes do not all fit, selects those that the session touched or that best match the dialogue. */
  selectionFor(turns: Turn[], touched: Set<string>): string {
    if (this.#whole) return '';
    const scores = new Map(
      this.#subjects.filter((subject) => touched.has(subject.id)).map((subject) => [subject, Infinity]),
    );
    for (const turn of turns.filter(({ kind }) => kind !== 'call')) {
      for (const [rank, { item }] of this.#search.find(turn.text.slice(0, 4000)).slice(0, HITS_PER_TURN).entries()) {
        scores.set(item, (scores.get(item) ?? 0) + (turn.speaker === 'human' ? 10 : 1) / (rank + 1));
      }
    }
    const said = new Vocabulary(turns.filter(({ kind }) => kind === 'speech').map((turn) => turn.text));
    const ranked = [...scores].sort(([, a], [, b]) => b - a || 0).slice(0, 300);
    const notes = ranked.map(([subject]) => renderSubject(subject, said.excerpt(subject.text, LONGEST_SELECTED_BODY)));
    const shown = fitting(notes, SELECTION_CHARS, (note) => note.length);
    return element('notes', shown);
  }
}

/** Shortens descriptions evenly to fit. Notes that still do not fit reach the model only through search. */
function catalogue(subjects: Subject[]): string[] {
  const room = Math.max(60, Math.floor(CATALOGUE_CHARS / subjects.length));
  const lines = subjects.map(({ id, file }) =>
    escaped(clip(`${id}: ${file.role === 'note' ? file.summary : ''}`, Math.max(room, id.length + 2))),
  );
  return fitting(lines, CATALOGUE_CHARS, (line) => line.length);
}
