import { isBesideHuman, type Turn } from './turn.ts';

/** Ranks a tool result. One that gets 0 is left out. */
export type Relevance = (result: Turn) => number;

export const RESULT_CHARS = 700;
const CALL_CHARS = 100;
const PASTED_CHARS = 3000;
const LABEL_CHARS = 16;
const DIALOGUE_CHARS = 80_000;
const RESULTS_CHARS = 14_000;

interface Ranked {
  turn: Turn;
  score: number;
  /** The last run of a call ranks as high as any earlier one, so a failure is never shown without its fix. */
  rank: number;
  /** Set on a failure, and on the last run of a call that has failed. */
  isTrouble: boolean;
  /** How many human turns came before it. */
  prompts: number;
}

/** How much of a turn a screening request shows. */
export function shownLength(turn: Turn): number {
  return isBesideHuman(turn) ? PASTED_CHARS : { speech: Infinity, call: CALL_CHARS, result: RESULT_CHARS }[turn.kind];
}

/** Tool results compete for room. Every other turn is dialogue, and is always kept. */
export function isToolResult(turn: Turn): boolean {
  return turn.kind === 'result' && !isBesideHuman(turn);
}

function shownSize(turn: Turn): number {
  return Math.min(turn.text.length, shownLength(turn)) + LABEL_CHARS;
}

/** Collects the turns of one window: all of its dialogue, and the tool results that matter most. */
export class Selection {
  readonly #relevance: Relevance;
  readonly #turns = new Set<Turn>();
  readonly #results = new Set<Ranked>();
  readonly #lastRuns = new Map<string, Ranked>();
  #prompts = 0;
  #dialogueSize = 0;
  #resultsSize = 0;

  constructor(relevance: Relevance) {
    this.#relevance = relevance;
  }

  get turns(): Turn[] {
    return [...this.#turns];
  }

  isFullFor(turn: Turn): boolean {
    return !isToolResult(turn) && this.#dialogueSize + shownSize(turn) > DIALOGUE_CHARS;
  }

  add(turn: Turn): void {
    if (isToolResult(turn)) {
      this.#addResult(turn);
      return;
    }
    this.#turns.add(turn);
    this.#dialogueSize += shownSize(turn);
    if (turn.speaker === 'human') this.#prompts++;
  }

  #addResult(turn: Turn): void {
    const score = this.#relevance(turn);
    if (score === 0) return;
    const earlier = turn.call === undefined ? undefined : this.#lastRuns.get(turn.call);
    const [rank, isTrouble] = [Math.max(score, earlier?.rank ?? 0), Boolean(turn.failed || earlier?.isTrouble)];
    const result = { turn, score, rank, isTrouble, prompts: this.#prompts };
    if (earlier) Object.assign(earlier, { rank: earlier.score, isTrouble: Boolean(earlier.turn.failed) });
    if (earlier && repeats(result, earlier)) this.#drop(earlier);
    if (turn.call !== undefined) this.#lastRuns.set(turn.call, result);
    this.#turns.add(turn);
    this.#results.add(result);
    this.#resultsSize += shownSize(turn);
    while (this.#resultsSize > RESULTS_CHARS) this.#drop(this.#weakest());
  }

  /** Failures have first claim on half of the room. Of two results with equal ranks, the older is the weaker. */
  #weakest(): Ranked {
    const all = [...this.#results];
    const troubleSize = all.reduce((sum, { turn, isTrouble }) => sum + (isTrouble ? shownSize(turn) : 0), 0);
    const candidates = troubleSize > RESULTS_CHARS / 2 ? all : all.filter(({ isTrouble }) => !isTrouble);
    return candidates.reduce((weakest, result) => (result.rank < weakest.rank ? result : weakest));
  }

  #drop(result: Ranked): void {
    if (!this.#results.delete(result)) return;
    this.#turns.delete(result.turn);
    this.#resultsSize -= shownSize(result.turn);
  }
}

/** A human turn in between may be about the earlier result, and a repeat in another session shows that it recurs. */
function repeats({ turn, prompts }: Ranked, earlier: Ranked): boolean {
  const { file, text, failed } = earlier.turn;
  return prompts === earlier.prompts && turn.file === file && turn.failed === failed && turn.text === text;
}
