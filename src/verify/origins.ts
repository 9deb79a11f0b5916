import { type Evidence, type Trust, trustOf } from '../evidence/evidence.ts';
import { keyWords, usedIn } from '../text/words.ts';
import type { CitedChange } from './trust.ts';

/** A new word of three letters can be a name, but one that two texts merely share is usually grammar. */
const SHORTEST_NEW_WORD = 3;
const SHORTEST_SHARED_WORD = 4;

/** Says which turns the new words of a change come from. It compares words and never interprets them. */
export class Origins {
  /** The words of the new text that the old text lacks. */
  readonly newWords: string[];
  readonly #change: CitedChange;

  constructor(change: CitedChange) {
    this.#change = change;
    const isOld = usedIn([change.before]);
    this.newWords = keyWords(change.after, SHORTEST_NEW_WORD).filter((word) => !isOld(word));
  }

  cited(...trusts: Trust[]): Evidence[] {
    return this.#change.cited.map(({ turn }) => turn).filter((turn) => trusts.includes(trustOf(turn)));
  }

  /** The turns that the model saw, whether or not it cites them. */
  shown(...trusts: Trust[]): Evidence[] {
    return [...this.#change.shown.filter((turn) => trusts.includes(trustOf(turn))), ...this.cited(...trusts)];
  }

  /** What the agent said between a cited human turn and the next human turn. */
  get replies(): Evidence[] {
    const { shown } = this.#change;
    const asked = new Set(this.cited('human').map(({ id }) => id));
    return shown.filter((turn, i) => {
      if (trustOf(turn) !== 'agent' || turn.kind !== 'speech') return false;
      const prompt = shown.slice(0, i).findLast((other) => other.file === turn.file && trustOf(other) === 'human');
      return prompt !== undefined && asked.has(prompt.id);
    });
  }

  /** The new words that are in some of `turns`, and in none of `except`. */
  from(turns: Evidence[], except: Evidence[] = []): string[] {
    const [isGiven, isExcepted] = [usedIn(textsOf(turns)), usedIn(textsOf(except))];
    return this.newWords.filter((word) => isGiven(word) && !isExcepted(word));
  }

  /** Whether the turns have a word in common with `text`. */
  mention(turns: Evidence[], text: string): boolean {
    return keyWords(text, SHORTEST_SHARED_WORD).some(usedIn(textsOf(turns)));
  }

  /** Whether the turns have any word in common with the change or its note. */
  bearOnIt(turns: Evidence[]): boolean {
    const { note, before, after } = this.#change;
    const subject = note.role === 'note' ? `${note.description ?? ''}\n${note.body}` : '';
    return this.from(turns).length > 0 || this.mention(turns, [subject, before, after].join('\n'));
  }
}

export function textsOf(turns: Evidence[]): string[] {
  return turns.flatMap((turn) => [turn.text, turn.call ?? '']);
}
