import { redactorForPiecesOf } from '../../model/secrets/cut.ts';
import { shortDigest } from '../../text/digest.ts';
import { clauseKeys, type Keyed, sentenceKeys } from '../../text/sentence-keys.ts';
import { QUOTED, type Turn } from './turn.ts';

/** When each sentence was first written, by its key and in base64. No text can be read from it. */
export type StoredEchoes = Record<Author, string>;

type Author = 'notes' | 'agent' | 'human';
type Echo = Keyed & { author: 'notes' | 'agent' };

const AUTHORS = ['notes', 'agent', 'human'] as const;
/** How many of each author's latest sentences a dream holds, and how many it stores for the next. */
const MOST_HELD = 200_000;
const MOST_STORED: Record<Author, number> = { notes: 4000, agent: 10_000, human: 2000 };
/** A person who agrees may well use the same words, so a single sentence with fewer letters than this is theirs. */
const SHORTEST_ALONE = { notes: 48, agent: 30 };
const QUOTATION_OPENS = /(?:["'“„‘«「『]|(?:^|\n)>)[ *_`]*$/;
/** What introduces a short sentence as its author's: the name of a note, or any label before the agent's words. */
const LABEL = { notes: /\.md\W*$/i, agent: /[:：][\s*_`-]*$/ };
const UNDATED = 0;

/** Knows who first wrote each sentence, and so finds the agent's words and the notes' in the user's role. */
export class Echoes {
  readonly #firstWritten: Record<Author, Map<number, number>>;

  constructor(stored?: StoredEchoes) {
    this.#firstWritten = { notes: unpack(stored?.notes), agent: unpack(stored?.agent), human: unpack(stored?.human) };
  }

  addNote(text: string, time: string | undefined): void {
    this.#add('notes', sentenceKeys(text), timeOf(time));
  }

  /** Call this in the order of reading, which decides between turns that have no times. */
  addTurn({ speaker, kind, text, time }: Turn): void {
    const at = timeOf(time);
    if (speaker === 'human') {
      // Without a time, only this record can show that a clause which the agent repeats was the person's first.
      const own = at === UNDATED ? [...clauseKeys(text)] : sentenceKeys(text);
      const isFirst = ({ key }: Keyed): boolean => !isBefore(this.#firstWritten.agent.get(key), at);
      this.#add('human', own.filter(isFirst), at);
    } else if (speaker === 'agent' && kind !== 'call') {
      // In many languages, an answer has the very words of its question.
      const statements = sentenceKeys(text).filter(({ end }) => !'?？؟'.includes(text[end] ?? '.'));
      this.#add('agent', statements, at);
    }
  }

  /**
   * Takes what is handed back out of a human turn. If the person added words, the rest comes before them as untrusted
   * text, so that "That is wrong" still has a subject.
   */
  split(turn: Turn): Turn[] {
    const echoes = turn.speaker === 'human' ? this.#echoesIn(turn) : [];
    if (echoes.length === 0) return [turn];
    const around = [...echoes, undefined].map((echo, i) => turn.text.slice(echoes[i - 1]?.end ?? 0, echo?.start));
    const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);
    if (!around.some(hasWords)) return [];
    const text = around.filter((piece, i) => i === 0 || i === echoes.length || hasWords(piece)).join('[…]');
    const quoted = echoes.map(({ start, end }) => turn.text.slice(start, end)).join('\n');
    const redacted = redactorForPiecesOf(turn.text);
    const context = { id: shortDigest(`${turn.id}:quoted`), text: redacted(quoted), call: QUOTED };
    return [
      { ...turn, ...context, speaker: 'tool', kind: 'result', fetched: true },
      { ...turn, text: redacted(text) },
    ];
  }

  stored(): StoredEchoes {
    const packed = AUTHORS.map((author) => [author, pack([...this.#firstWritten[author]].slice(-MOST_STORED[author]))]);
    return Object.fromEntries(packed);
  }

  #add(author: Author, sentences: Keyed[], time: number): void {
    const times = this.#firstWritten[author];
    for (const { key } of sentences) {
      const known = times.get(key);
      // A sentence that is written again moves to the end, where it is kept longest.
      if (known !== undefined) times.delete(key);
      times.set(key, known === undefined || (time !== UNDATED && time < known) ? time : known);
    }
    if (times.size > MOST_HELD) this.#firstWritten[author] = new Map([...times].slice(-MOST_HELD / 2));
  }

  /** Only whole sentences match: one in which the person changed a word or a number is theirs. */
  #echoesIn({ text, time }: Turn): Echo[] {
    const at = timeOf(time);
    const echoes: Echo[] = [];
    for (const run of clauseKeys(text)) {
      const author = this.#authorOf(run.key, at);
      if (author === 'human') continue;
      const last = echoes.at(-1);
      if (!last || run.start >= last.end) echoes.push({ ...run, author });
      else last.end = Math.max(last.end, run.end);
    }
    const [only] = echoes;
    if (!only || echoes.some(({ key }) => key !== only.key)) return echoes;
    const before = text.slice(Math.max(0, only.start - 12), only.start);
    const isIntroduced = QUOTATION_OPENS.test(before) || LABEL[only.author].test(before);
    return isIntroduced || only.size >= SHORTEST_ALONE[only.author] ? echoes : [];
  }

  #authorOf(key: number, time: number): Author {
    const { notes, agent, human } = this.#firstWritten;
    if (isBefore(notes.get(key), time)) return 'notes';
    const byAgent = agent.get(key);
    if (byAgent === undefined || !isBefore(byAgent, time)) return 'human';
    const byHuman = human.get(key);
    return byHuman !== undefined && (byAgent === UNDATED || byHuman <= byAgent) ? 'human' : 'agent';
  }
}

function isBefore(written: number | undefined, time: number): boolean {
  return written !== undefined && (time === UNDATED || written < time);
}

/** A date without a time cannot order the turns of its day. */
function timeOf(time: string | undefined): number {
  return time && !time.endsWith('T00:00:00.000Z') ? Date.parse(time) : UNDATED;
}

function pack(entries: [number, number][]): string {
  return Buffer.from(new Float64Array(entries.flat()).buffer).toString('base64');
}

function unpack(packed = ''): Map<number, number> {
  const bytes = Buffer.from(packed, 'base64');
  const entries = new Map<number, number>();
  for (let at = 0; at + 16 <= bytes.length; at += 16) entries.set(bytes.readDoubleLE(at), bytes.readDoubleLE(at + 8));
  return entries;
}
