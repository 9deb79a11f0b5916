import { z } from 'zod';
import { isFirstHand, trustOf } from '../../evidence/evidence.ts';
import { type Quote, quoteFrom } from '../../evidence/quotes.ts';
import type { Turn } from '../../evidence/transcripts/turn.ts';
import { CALL_CHARS, RESULT_CHARS, type Window } from '../../evidence/transcripts/windows.ts';
import { normaliseName } from '../../memory/catalog.ts';
import type { Subject } from '../../memory/subjects.ts';
import type { Model } from '../../model/model.ts';
import { copiedText, renderDialogue } from '../../model/prompt-text.ts';
import { redactTurns } from '../../model/redact.ts';
import type { Gap, Lead, Lesson, Suspect } from '../../state/leads.ts';
import { groupBy } from '../../text/lists.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { Briefing } from './briefing.ts';

const reply = z.object({
  contradicted: z.array(z.object({ why: z.string(), turns: z.array(z.int()), note: z.string() })),
  confirmed: z.array(z.object({ note: z.string(), quote: copiedText, turn: z.int(), volatile: z.boolean() })),
  lessons: z.array(z.object({ lesson: z.string(), turns: z.array(z.int()), asked: z.boolean() })),
});

export interface Confirmation {
  note: string;
  quote: Quote;
  volatile: boolean;
}

export interface Screening {
  suspects: Suspect[];
  confirmations: Confirmation[];
  lessons: Lesson[];
  gaps: Gap[];
  /** Suspicions that failed verification because they named no real note or turn. */
  failedChecks: { note: string; reason: string }[];
}

const MAX_SPLITS = 2;
const NEIGHBOURS = 2;
const NEIGHBOUR_CHARS = 3000;
/** A cited turn is stored whole up to this length. */
const CITED_CHARS = 100_000;
const FAILURE_SCORE = 5;
/** A tool result that matches no note may still teach something, so it scores just enough to fill spare room. */
const SPARE_ROOM_SCORE = 0.01;

/** Reads windows of dialogue beside the notes, and names the notes that they contradict or confirm, and lessons worth keeping. */
export class Screen {
  readonly #subjects: Map<string, Subject>;
  readonly #briefing: Briefing;
  readonly #model: Model;

  /** `missing` are the pages that are linked to and were never written. */
  constructor(subjects: Subject[], model: Model, missing: string[] = []) {
    this.#subjects = new Map(
      [normaliseName, String].flatMap((key) =>
        subjects.map((subject): [string, Subject] => [key(subject.id), subject]),
      ),
    );
    this.#briefing = new Briefing(subjects, missing);
    this.#model = model;
  }

  /** Scores a tool result by whether it failed, and by how densely it uses the notes' vocabulary. */
  relevance = (result: Turn): number => {
    const mentions = this.#briefing.vocabulary.score(`${result.call ?? ''}\n${result.text}`);
    return (
      (result.failed ? FAILURE_SCORE : SPARE_ROOM_SCORE) + mentions / Math.sqrt(1 + result.text.length / RESULT_CHARS)
    );
  };

  /** Screens one window. Returns undefined while a reply is still missing. */
  async window({ turns, accesses }: Window): Promise<Screening | undefined> {
    return this.#screen(await redactTurns(turns), new Set(accesses.map((access) => access.note)), 0);
  }

  async #screen(turns: Turn[], touched: Set<string>, splits: number): Promise<Screening | undefined> {
    const nothing: Screening = { suspects: [], confirmations: [], lessons: [], gaps: [], failedChecks: [] };
    if (turns.length === 0) return nothing;
    const dialogue = renderDialogue(turns, (turn) =>
      this.#shortened(turn, turn.kind === 'result' ? RESULT_CHARS : Infinity),
    );
    const input = `${this.#briefing.selectionFor(turns, touched)}\n${dialogue}`.trim();
    const { shared } = this.#briefing;
    const answer = await this.#model.ask({ prompt: 'screen', shared, input, reply, maxTokens: 12_000 });
    if (answer.kind === 'waiting') return undefined;
    if (answer.kind === 'answered') return this.#read(answer.value, turns);
    if (splits === MAX_SPLITS || turns.length === 1) return { ...nothing, gaps: gapsOver(turns, answer.reason) };

    const middle = Math.ceil(turns.length / 2);
    const [a, b] = await Promise.all(
      [turns.slice(0, middle), turns.slice(middle)].map((half) => this.#screen(half, touched, splits + 1)),
    );
    if (!a || !b) return undefined;
    return {
      suspects: [...a.suspects, ...b.suspects],
      confirmations: [...a.confirmations, ...b.confirmations],
      lessons: [...a.lessons, ...b.lessons],
      gaps: [...a.gaps, ...b.gaps],
      failedChecks: [...a.failedChecks, ...b.failedChecks],
    };
  }

  #read({ contradicted, confirmed, lessons }: z.infer<typeof reply>, turns: Turn[]): Screening {
    const screening: Screening = { suspects: [], confirmations: [], lessons: [], gaps: [], failedChecks: [] };
    for (const { note, why, turns: numbers } of contradicted) {
      const subject = this.#named(note);
      const cited = numbers.flatMap((number) => turns[number - 1] ?? []);
      if (subject && cited.length > 0) {
        screening.suspects.push({ subject: subject.id, ...this.#lead(why, cited, turns) });
      } else {
        const reason = `screening named a ${subject ? 'turn' : 'note'} that does not exist`;
        screening.failedChecks.push({ note: clip(oneLine(note), 100), reason });
      }
    }
    for (const { note, quote: words, turn: number, volatile } of confirmed) {
      const [subject, turn] = [this.#named(note), turns[number - 1]];
      // The agent repeating a note proves only that it read the note.
      const quote = turn && isFirstHand(turn) ? quoteFrom(turn, words) : undefined;
      if (subject && quote) screening.confirmations.push({ note: subject.file.path, quote, volatile });
    }
    for (const { lesson, turns: numbers, asked } of lessons) {
      const cited = numbers.flatMap((number) => turns[number - 1] ?? []);
      const byHuman = cited.some((turn) => trustOf(turn) === 'human');
      if (cited.some((turn) => trustOf(turn) !== 'untrusted'))
        screening.lessons.push({ ...this.#lead(lesson, cited, turns), asked: asked && byHuman, gathered: false });
    }
    return screening;
  }

  #lead(why: string, cited: Turn[], turns: Turn[]): Lead {
    return {
      why: clip(oneLine(why), 400),
      turns: this.#inContext(cited, turns),
      cited: cited.map((turn) => turn.id),
      failures: 0,
    };
  }

  #named(id: string): Subject | undefined {
    return this.#subjects.get(id) ?? this.#subjects.get(normaliseName(id));
  }

  /** Adds the neighbouring turns and the next spoken turn, since a human often objects without naming the subject. */
  #inContext(cited: Turn[], turns: Turn[]): Turn[] {
    const wanted = new Set(
      cited.flatMap((turn) => {
        const session = turns.filter((other) => other.file === turn.file);
        const at = session.indexOf(turn);
        const answer = session.slice(at + 1).find((other) => other.kind === 'speech');
        return [...session.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1), answer];
      }),
    );
    return turns
      .filter((turn) => wanted.has(turn))
      .map((turn) => ({
        ...turn,
        text: this.#briefing.vocabulary.excerpt(turn.text, cited.includes(turn) ? CITED_CHARS : NEIGHBOUR_CHARS),
      }));
  }

  #shortened(turn: Turn, length: number): string {
    return turn.kind === 'call' ? clip(turn.text, CALL_CHARS) : this.#briefing.vocabulary.excerpt(turn.text, length);
  }
}

function gapsOver(turns: Turn[], reason: string): Gap[] {
  return Array.from(
    groupBy(turns, (turn) => turn.file),
    ([file, group]) => ({ file, fromLine: group[0]?.line ?? 1, toLine: group.at(-1)?.line ?? 1, reason }),
  );
}
