import { neighboursOf } from '../../evidence/context.ts';
import type { Turn } from '../../evidence/transcripts/turn.ts';
import type { Lead } from '../../state/leads.ts';
import { Vocabulary } from '../../text/terms.ts';
import { clip, oneLine } from '../../text/wording.ts';

/** A cited turn is stored whole up to this length. */
const CITED_CHARS = 100_000;
const NEIGHBOUR_CHARS = 1000;
/** How many turns before and after a cited one are kept, if they are on its subject. */
const NEARBY = 4;
const ON_SUBJECT = 0.25;

/** Makes leads from the turns of one window. */
export class Leads {
  readonly #turns: Turn[];
  #vocabulary: Vocabulary | undefined;

  constructor(turns: Turn[]) {
    this.#turns = turns;
  }

  /** Keeps the cited turns, with those that are needed to understand them. */
  from(why: string, cited: Turn[]): Lead {
    const wanted = new Set(cited.flatMap((turn) => [turn, ...this.#around(turn, why)]));
    const said = new Vocabulary([why, ...cited.map(({ text }) => text.slice(0, NEIGHBOUR_CHARS))]);
    const kept = (turn: Turn): Turn =>
      cited.includes(turn)
        ? { ...turn, text: said.excerpt(turn.text, CITED_CHARS), around: neighboursOf(turn, this.#turns) }
        : { ...turn, text: said.excerpt(turn.text, NEIGHBOUR_CHARS) };
    return {
      why: clip(oneLine(why), 400),
      turns: this.#turns.filter((turn) => wanted.has(turn)).map(kept),
      cited: cited.map((turn) => turn.id),
      failures: 0,
    };
  }

  #around(turn: Turn, why: string): Turn[] {
    this.#vocabulary ??= new Vocabulary(this.#turns.map(({ text }) => text.slice(0, NEIGHBOUR_CHARS)));
    const vocabulary = this.#vocabulary;
    const session = this.#turns.filter((other) => other.file === turn.file);
    const at = session.indexOf(turn);
    const [before, after] = [session.slice(0, at), session.slice(at + 1)];
    const isOnSubject = ({ text, call = '' }: Turn): boolean => vocabulary.share(why, `${call} ${text}`) >= ON_SUBJECT;
    // A result is shown with its call, and a call alone shows nothing.
    const nearby = [...before.slice(-NEARBY), ...after.slice(0, NEARBY)].filter(({ kind }) => kind !== 'call');
    const isSpeech = ({ kind }: Turn): boolean => kind === 'speech';
    const isHuman = turn.speaker === 'human';
    return [
      ...nearby.filter(isOnSubject),
      turn.kind === 'call' ? after.find(({ call }) => call === turn.text) : undefined,
      // A human often objects or agrees without naming the subject, which the turns on either side then name.
      isHuman && !isOnSubject(turn) ? before.findLast(isSpeech) : undefined,
      after.find(isSpeech),
      isHuman ? undefined : before.findLast(({ speaker }) => speaker === 'human'),
    ].filter((other) => other !== undefined);
  }
}
