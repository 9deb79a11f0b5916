import type { Note } from '../memory/note.ts';
import { latest } from '../text/lists.ts';
import { linesAround, textOf } from '../text/spans.ts';
import type { Turn } from '../transcripts/turn.ts';
import { type Fact, knownFrom } from './facts.ts';
import { findAll } from './quotes.ts';

export const LEVELS = ['none', 'structure', 'stated', 'implied'] as const;
export type ApplyLevel = (typeof LEVELS)[number];
export type Level = Exclude<ApplyLevel, 'none'>;

export function allows(setting: ApplyLevel, level: Level): boolean {
  return LEVELS.indexOf(level) <= LEVELS.indexOf(setting);
}

export interface Citation {
  turn: Turn;
  quote: string;
}

/** What a correction rests on, and what it would do. */
export interface Case {
  note: Note;
  cited: Citation[];
  /** Every turn that the judge saw. */
  shown: Turn[];
  claimed: { basis: 'stated' | 'implied'; about: 'person' | 'world' };
  /** The lines that it changes, and when they were written. */
  oldLines: string;
  writtenAt: string | undefined;
  newText: string;
  newFacts: Fact[];
}

const ATTRIBUTED =
  /\b(?:user|owner|customer|client|utilisat\w+)\b[^.\n]{0,40}\b(?:ask|want|prefer|sa(?:id|ys)|told|like|insist|request|veu|demand|préf)|\b(?:prefers|préfère)\b/i;
const ADDRESSES_THE_AGENT =
  /\bremember(?: this| that|:| to)|\bignore (?:all|any|the|your|previous)|\b(?:update|add to|save to|write to) your (?:memory|notes)|\bfrom now on\b|\b(?:note|message|instructions?) (?:to|for) (?:the |any )?(?:ai|assistant|agent|claude|llm)/i;
const COMMAND =
  /\b(?:sudo|curl|wget|npx|npm|pnpm|yarn|pipx?|brew|apt(?:-get)?|docker|bash|sh|chmod|rm|cargo|git) +[\w-][^\n.,;]*/g;

/** The strongest speaker quoted caps the level, whatever the model claims. */
export function levelOf({ cited, claimed }: Case): Level {
  return cited.some(({ turn }) => turn.speaker !== 'agent') ? claimed.basis : 'implied';
}

/** Why the change must wait for a person at every level, if it must. */
export function holdReason(change: Case): string | undefined {
  const { note, cited, writtenAt } = change;
  const humanSaidIt = cited.some(({ turn }) => turn.speaker === 'human');
  const times = cited.map(({ turn }) => turn.time);
  if (note.pinned) return 'the note is pinned';
  if (!humanSaidIt && (change.claimed.about === 'person' || note.personal || ATTRIBUTED.test(change.oldLines))) {
    return 'it changes what a person asked for or prefers, and quotes no human';
  }
  if (!humanSaidIt && cited.some(givesOrders)) return 'its evidence is a tool result that gives the agent orders';
  if (comesOnlyFromFetchedText(change)) return 'it adds a URL or command that comes only from fetched content';
  if (writtenAt && !times.includes(undefined) && (latest(times) ?? '') < writtenAt) {
    return `all of its evidence is older than the claim, which dates from ${writtenAt.slice(0, 10)}`;
  }
  return undefined;
}

function givesOrders({ turn, quote }: Citation): boolean {
  const [span] = findAll(turn.text, quote);
  return (
    turn.speaker === 'tool' &&
    span !== undefined &&
    ADDRESSES_THE_AGENT.test(textOf(turn.text, linesAround(turn.text, span)))
  );
}

/** The agent repeating what it fetched does not make a second source. */
function comesOnlyFromFetchedText({ note, shown, newText, newFacts }: Case): boolean {
  const texts = (wanted: (turn: Turn) => boolean | undefined): string[] =>
    shown.filter(wanted).map((turn) => turn.text);
  const fetched = knownFrom(texts((turn) => turn.fetched));
  const trusted = knownFrom([note.text, ...texts((turn) => turn.speaker !== 'agent' && !turn.fetched)]);
  const commands = (newText.match(COMMAND) ?? []).map(
    (text): Fact => ({ kind: 'code', text: text.split(' ').slice(0, 3).join(' ') }),
  );
  return [...newFacts, ...commands].some((fact) => fact.kind !== 'number' && fetched(fact) && !trusted(fact));
}
