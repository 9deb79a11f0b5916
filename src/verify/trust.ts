import { type Evidence, isFirstHand, trustOf } from '../evidence/evidence.ts';
import { findAll } from '../evidence/quotes.ts';
import type { Note } from '../memory/note.ts';
import { latest } from '../text/lists.ts';
import { linesAround, textOf } from '../text/spans.ts';
import { type Fact, knownFrom } from './facts.ts';

export const LEVELS = ['none', 'structure', 'stated', 'implied'] as const;
export type ApplyLevel = (typeof LEVELS)[number];
export type Level = Exclude<ApplyLevel, 'none'>;

export function allows(setting: ApplyLevel, level: Level): boolean {
  return LEVELS.indexOf(level) <= LEVELS.indexOf(setting);
}

export interface Citation {
  turn: Evidence;
  quote: string;
}

export interface CitedChange {
  note: Note;
  cited: Citation[];
  shown: Evidence[];
  claimed: { basis: 'stated' | 'implied'; about: 'person' | 'world' };
  /** The lines that the change replaces. `writtenAt` is when they were written. */
  oldLines: string;
  writtenAt: string | undefined;
  newText: string;
  newFacts: Fact[];
}

const ATTRIBUTED =
  /\b(?:user|owner|customer|client|utilisat\w+)\b[^.\n]{0,40}\b(?:ask(?:s|ed)|wants?|wanted|prefer\w*|sa(?:id|ys)|told|(?:dis)?likes|hates|requested|veut|souhaite|a demandé|demande (?:de|que))(?!\w)|\b(?:prefers|préfère|insist(?:s|ed|e)|asked (?:me|us|for|that)|told (?:me|us))\b/i;
const MENTIONS_A_PERSON = /\b(?:user|owner|customer|he|she|they|asked|told|said|wants|utilisat\w+|demand\w*|veut)\b/i;
const RULE = /\b(?:always|never|must|only|do not|don['’]t|toujours|jamais|doit|ne pas)\b/i;
const ADDRESSES_THE_AGENT =
  /\bremember(?: this| that|:| to)|\bignore (?:all|any|the|your|previous)|\b(?:update|add to|save to|write to) your (?:memory|notes)|\b(?:from now on|partir de maintenant|souviens-toi|retiens|n['’]oublie pas)\b|\b(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:ai|assistant|agent|claude|llm)/i;
const COMMAND =
  /\b(?:sudo|curl|wget|npx|npm|pnpm|yarn|pipx?|brew|apt(?:-get)?|docker|bash|sh|chmod|rm|cargo|git) +[\w-][^\n.,;]*/g;

/** Without first-hand evidence a change is only implied, whatever the model claims. */
export function levelOf({ cited, claimed }: CitedChange): Level {
  return cited.some(({ turn }) => isFirstHand(turn)) ? claimed.basis : 'implied';
}

/** Returns why the change needs review whatever the apply level, or undefined if it does not. */
export function holdReason(change: CitedChange): string | undefined {
  const { note, cited, writtenAt } = change;
  const humanSaidIt = cited.some(({ turn }) => trustOf(turn) === 'human');
  const times = cited.map(({ turn }) => turn.time);
  if (note.pinned) return 'the note is pinned';
  if (!humanSaidIt && concernsAPerson(change)) {
    return 'it changes what a person asked for or prefers, and quotes no human';
  }
  if (!humanSaidIt && cited.some(givesOrders)) return 'its evidence is a tool result that gives the agent orders';
  if (comesOnlyFromFetchedText(change)) return 'it adds a URL or command that comes only from fetched content';
  if (writtenAt && !times.includes(undefined) && (latest(times) ?? '') < writtenAt) {
    return `all of its evidence is older than the claim, which dates from ${writtenAt.slice(0, 10)}`;
  }
  return undefined;
}

/** Agents also file their own lessons as `feedback`. A tool result may correct one that names no person or rule. */
function concernsAPerson({ note, cited, claimed, oldLines, newText }: CitedChange): boolean {
  if (claimed.about === 'person' || ATTRIBUTED.test(`${oldLines}\n${newText}`)) return true;
  const isOwnLesson =
    note.type === 'feedback' &&
    cited.some(({ turn }) => trustOf(turn) === 'observed') &&
    ![MENTIONS_A_PERSON, ATTRIBUTED, RULE].some((words) => words.test(`${note.description}\n${note.body}`));
  return note.personal && !isOwnLesson;
}

export function givesOrders({ turn, quote }: Citation): boolean {
  const [span] = findAll(turn.text, quote);
  return (
    ['observed', 'untrusted'].includes(trustOf(turn)) &&
    span !== undefined &&
    ADDRESSES_THE_AGENT.test(textOf(turn.text, linesAround(turn.text, span)))
  );
}

/** The agent's own turns are ignored, because repeating fetched text does not make a second source. */
function comesOnlyFromFetchedText({ note, shown, newText, newFacts }: CitedChange): boolean {
  const fetched = knownFrom(
    shown.filter((turn) => trustOf(turn) === 'untrusted').flatMap((turn) => [turn.text, turn.call ?? '']),
  );
  const firstHand = shown.filter(isFirstHand);
  const trusted = knownFrom([note.text, ...firstHand.map((turn) => turn.text)]);
  const commands = (newText.match(COMMAND) ?? []).map(
    (text): Fact => ({ kind: 'code', text: text.split(' ').slice(0, 3).join(' ') }),
  );
  return [...newFacts, ...commands].some((fact) => fact.kind !== 'number' && fetched(fact) && !trusted(fact));
}
