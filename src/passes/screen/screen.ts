import { z } from 'zod';
import { isFirstHand, trustOf } from '../../evidence/evidence.ts';
import { type Quote, quoteFrom } from '../../evidence/quotes.ts';
import { RESULT_CHARS, shownLength } from '../../evidence/transcripts/selection.ts';
import type { Turn } from '../../evidence/transcripts/turn.ts';
import type { Window } from '../../evidence/transcripts/windows.ts';
import { normaliseName } from '../../memory/catalog.ts';
import { type Subject, wholeText } from '../../memory/subjects.ts';
import type { Model } from '../../model/model.ts';
import { copiedText, optional, renderDialogue } from '../../model/prompt-text.ts';
import { redactTurns } from '../../model/redact.ts';
import type { Gap, Lesson, Suspect } from '../../state/leads.ts';
import { digest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { Vocabulary } from '../../text/terms.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { type Nominations, nominationsFor, pairs } from '../merge/nominate.ts';
import { withoutBareCalls } from './bare-calls.ts';
import { type Briefing, briefingsOf, type DayOf } from './briefing.ts';
import { Leads } from './lead.ts';

const reply = z.object({
  contradicted: z.array(z.object({ why: z.string(), turns: z.array(z.int()), note: z.string() })),
  confirmed: z.array(z.object({ note: z.string(), quote: copiedText, turn: z.int(), volatile: z.boolean() })),
  lessons: z.array(z.object({ lesson: z.string(), turns: z.array(z.int()), asked: z.boolean() })),
  pairs,
});

export interface Confirmation {
  note: string;
  quote: Quote;
  volatile: boolean;
  /** The confirming turn, which the judge must see if the note is a suspect too. */
  turn: Turn;
}

export interface Screening {
  suspects: Suspect[];
  confirmations: Confirmation[];
  lessons: Lesson[];
  gaps: Gap[];
  /** Set if the request asked for possible duplicates, and the reply came. */
  nominations?: Nominations | undefined;
  /** Suspicions that failed verification because they named no real note or turn. */
  failedChecks: { note: string; reason: string }[];
}

/** What a request shows beside the dialogue. */
interface Reading {
  briefing: Briefing;
  /** The notes that the sessions read or wrote. */
  touched: Set<string>;
  unpaired: string[];
}

const MAX_SPLITS = 2;
const CONFIRMING_CHARS = 1500;
/** A long tool result is ranked by this much of its start and of its end. */
const RANKED_CHARS = 2000;
const FAILURE_SCORE = 5;
/** A tool result that matches no note may still teach something, so it scores just enough to fill spare room. */
const SPARE_ROOM_SCORE = 0.01;

/** Reads windows of dialogue beside the notes, and names the notes that they contradict or confirm, and lessons worth keeping. */
export class Screen {
  /** The same for two screens whose `relevance` is the same. */
  readonly ranking: string;
  readonly #subjects: Map<string, Subject>;
  readonly #briefings: Briefing[];
  readonly #vocabulary: Vocabulary;
  readonly #model: Model;

  /** `missing` are the pages that are linked to and were never written. */
  constructor(subjects: Subject[], model: Model, missing: string[] = [], dayOf: DayOf = () => undefined) {
    this.#subjects = new Map(
      [normaliseName, String].flatMap((key) =>
        subjects.map((subject): [string, Subject] => [key(subject.id), subject]),
      ),
    );
    this.#briefings = briefingsOf(subjects, missing, dayOf);
    const texts = subjects.map(wholeText);
    this.#vocabulary = new Vocabulary(texts);
    this.ranking = digest(texts.join('\0'));
    this.#model = model;
  }

  /** Scores a tool result by whether it failed, and by how densely it uses the notes' vocabulary. */
  relevance = (result: Turn): number => {
    const { call = '', text } = result;
    const ends = text.length > 2 * RANKED_CHARS ? `${text.slice(0, RANKED_CHARS)}\n${text.slice(-RANKED_CHARS)}` : text;
    const mentions = this.#vocabulary.score(`${call}\n${ends}`);
    return (
      (result.failed ? FAILURE_SCORE : SPARE_ROOM_SCORE) + mentions / Math.sqrt(1 + result.text.length / RESULT_CHARS)
    );
  };

  /**
   * Screens one window. Returns undefined while a reply is still missing. If the notes are shown whole, the same request
   * also looks for duplicates of the `unpaired` ones, which saves showing them again.
   */
  async window({ turns, accesses }: Window, unpaired: string[] = []): Promise<Screening | undefined> {
    const [redacted, touched] = [
      await redactTurns(withoutBareCalls(turns)),
      new Set(accesses.map((access) => access.note)),
    ];
    const isWhole = this.#briefings.length === 1 && this.#briefings[0]?.shortened.length === 0;
    const parts = await Promise.all(
      this.#briefings.map((briefing) =>
        this.#screen({ briefing, touched, unpaired: isWhole ? unpaired : [] }, redacted, 0),
      ),
    );
    // Every reply lists the lessons of the same dialogue.
    return joined(parts.map((part, i) => part && (i === 0 ? part : { ...part, lessons: [] })));
  }

  async #screen(reading: Reading, turns: Turn[], splits: number): Promise<Screening | undefined> {
    if (turns.length === 0) return nothing();
    const { briefing, touched, unpaired } = reading;
    const dialogue = renderDialogue(turns, (turn) => this.#shortened(turn, shownLength(turn)));
    const isEveryNote = [...this.#subjects.values()].every(
      ({ id, file }) => file.role !== 'note' || unpaired.includes(id),
    );
    const toPair = unpaired.length > 0 && isEveryNote ? 'every note' : unpaired.join('\n');
    const input = [briefing.selectionFor(turns, touched), optional('unpaired', toPair), dialogue]
      .filter(Boolean)
      .join('\n');
    const answer = await this.#model.ask({
      prompt: 'screen',
      shared: briefing.shared,
      siblings: this.#briefings.slice(this.#briefings.indexOf(briefing) + 1).map(({ shared }) => shared),
      input,
      reply,
      maxTokens: 12_000,
    });
    if (answer.kind === 'waiting') return undefined;
    if (answer.kind === 'answered')
      return { ...this.#read(answer.value, turns), nominations: nominationsFor(unpaired, answer.value.pairs) };
    if (splits === MAX_SPLITS || turns.length === 1) return { ...nothing(), gaps: gapsOver(turns, answer.reason) };

    const middle = Math.ceil(turns.length / 2);
    const halves = [turns.slice(0, middle), turns.slice(middle)];
    return joined(
      await Promise.all(halves.map((half) => this.#screen({ ...reading, unpaired: [] }, half, splits + 1))),
    );
  }

  #read({ contradicted, confirmed, lessons }: z.infer<typeof reply>, turns: Turn[]): Screening {
    const [screening, leads] = [nothing(), new Leads(turns)];
    for (const { note, why, turns: numbers } of contradicted) {
      const subject = this.#named(note);
      const cited = numbers.flatMap((number) => turns[number - 1] ?? []);
      if (subject && cited.length > 0) {
        screening.suspects.push({ subject: subject.id, ...leads.from(why, cited) });
      } else {
        const reason = `screening named a ${subject ? 'turn' : 'note'} that does not exist`;
        screening.failedChecks.push({ note: clip(oneLine(note), 100), reason });
      }
    }
    for (const { note, quote: words, turn: number, volatile } of confirmed) {
      const [subject, turn] = [this.#named(note), turns[number - 1]];
      // The agent repeating a note proves only that it read the note.
      const quote = turn && isFirstHand(turn) ? quoteFrom(turn, words) : undefined;
      if (subject && turn && quote)
        screening.confirmations.push({
          note: subject.file.path,
          quote,
          volatile,
          turn: { ...turn, text: this.#shortened(turn, CONFIRMING_CHARS) },
        });
    }
    for (const { lesson, turns: numbers, asked } of lessons) {
      const cited = numbers.flatMap((number) => turns[number - 1] ?? []);
      const byHuman = cited.some((turn) => trustOf(turn) === 'human');
      if (cited.some((turn) => trustOf(turn) !== 'untrusted'))
        screening.lessons.push({ ...leads.from(lesson, cited), asked: asked && byHuman, gathered: false });
    }
    return screening;
  }

  #named(id: string): Subject | undefined {
    return this.#subjects.get(id) ?? this.#subjects.get(normaliseName(id));
  }

  #shortened(turn: Turn, length: number): string {
    return turn.kind === 'call' ? clip(turn.text, shownLength(turn)) : this.#vocabulary.excerpt(turn.text, length);
  }
}

function nothing(): Screening {
  return { suspects: [], confirmations: [], lessons: [], gaps: [], failedChecks: [] };
}

function joined(parts: (Screening | undefined)[]): Screening | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  return {
    suspects: parts.flatMap((part) => part.suspects),
    confirmations: parts.flatMap((part) => part.confirmations),
    lessons: parts.flatMap((part) => part.lessons),
    gaps: parts.flatMap((part) => part.gaps),
    failedChecks: parts.flatMap((part) => part.failedChecks),
    nominations: parts[0]?.nominations,
  };
}

function gapsOver(turns: Turn[], reason: string): Gap[] {
  return Array.from(
    groupBy(turns, (turn) => turn.file),
    ([file, group]) => ({ file, fromLine: group[0]?.line ?? 1, toLine: group.at(-1)?.line ?? 1, reason }),
  );
}
