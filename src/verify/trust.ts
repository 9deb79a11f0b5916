import { type Evidence, isFromRepo } from '../evidence/evidence.ts';
import type { Note } from '../memory/note.ts';
import { latest } from '../text/lists.ts';
import { usedIn } from '../text/words.ts';
import { commandsIn, runsRemoteCode } from './commands.ts';
import { type Fact, knownFrom } from './facts.ts';
import { Origins, textsOf } from './origins.ts';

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
  /** A lesson adds a statement, and a correction rewrites lines. */
  kind: 'lesson' | 'correction';
  /** The lines that the change replaces, and those that it writes. */
  before: string;
  after: string;
  /** When the replaced lines were written. */
  writtenAt: string | undefined;
  newFacts: Fact[];
}

export interface Verdict {
  level: Level;
  /** Why the change needs review whatever the apply level. */
  hold: string | undefined;
  /** Code can neither hold the change nor vouch for it, so a second reader must confirm it. */
  needsReader: boolean;
}

/** A human who gave this share of a change's new words has dictated it. */
const DICTATED = 0.6;

/** Decides how far a change is trusted by where its new words come from. The model's labels can only lower that. */
export function verdictOn(change: CitedChange): Verdict {
  const origins = new Origins(change);
  const hold = holdReason(change, origins);
  return {
    level: restsOnFirstHand(origins) ? change.claimed.basis : 'implied',
    hold,
    needsReader: hold === undefined && !isDictated(change, origins) && !isPlainFact(change, origins),
  };
}

/** An objection that the agent's reply spells out counts as the human's. A quote that is only nearby does not. */
function restsOnFirstHand(origins: Origins): boolean {
  const firstHand = origins.cited('human', 'observed');
  if (firstHand.length === 0 || origins.from(origins.cited('untrusted'), firstHand).length > 0) return false;
  const isAccountedFor = origins.from([...firstHand, ...origins.replies]).length > 0;
  return isAccountedFor || origins.from(origins.cited('agent')).length === 0;
}

function holdReason(change: CitedChange, origins: Origins): string | undefined {
  const { cited, writtenAt } = change;

  const reason = (concernsAPerson(change) && whyNotTheirWish(change, origins)) || whyNotSafeToRun(change, origins);
  if (reason) return reason;
  const times = cited.map(({ turn }) => turn.time);
  if (writtenAt && !times.includes(undefined) && (latest(times) ?? '') < writtenAt) {
    return `all of its evidence is older than the claim, which dates from ${writtenAt.slice(0, 10)}`;
  }
  return undefined;
}

function concernsAPerson({ note, claimed }: CitedChange): boolean {
  return note.personal || claimed.about === 'person';
}

/** Only a human can change what a person asked for or prefers. */
function whyNotTheirWish(change: CitedChange, origins: Origins): string | undefined {
  const reason = (fault: string): string => `it changes what a person asked for or prefers, and ${fault}`;
  const humans = origins.cited('human');
  if (humans.length === 0) return mayBeOwnLesson(change, origins) ? undefined : reason('quotes no human');
  if (origins.from(origins.cited('untrusted'), humans).length > 0)
    return reason('its new words come from fetched content');
  const others = origins.shown('observed', 'agent', 'untrusted');
  // With no other source in sight, a human who shares no word with the note may be speaking another language.
  const hasOtherSource = origins.cited('observed', 'agent', 'untrusted').length > 0 || origins.from(others).length > 0;
  if (hasOtherSource && !origins.bearOnIt(humans)) return reason('the human that it quotes does not speak of it');
  const isBorrowed = origins.from([...humans, ...origins.replies]).length === 0 && origins.from(others).length > 0;
  return isBorrowed ? reason('none of its new words come from a human') : undefined;
}

/**
 * Agents also file their own lessons as `feedback`, and the second reader tells those from a person's rules. A lesson
 * is corrected by a call that failed, or by a value that a tool shows. Other output is someone's prose. Code
 * that departs from a rule may simply break it, so the repository corrects no such note.
 */
function mayBeOwnLesson({ note, claimed, newFacts }: CitedChange, origins: Origins): boolean {
  const observed = origins.cited('observed').filter((turn) => !isFromRepo(turn));
  return (
    note.type === 'feedback' &&
    claimed.about === 'world' &&
    observed.some(({ failed }) => failed || newFacts.length > 0) &&
    origins.from(origins.cited('untrusted', 'agent'), observed).length === 0
  );
}

function whyNotSafeToRun({ note, kind, before, after, newFacts }: CitedChange, origins: Origins): string | undefined {
  const givenBy = (turns: Evidence[]): ((fact: Fact) => boolean) => knownFrom(textsOf(turns));
  const inNote = knownFrom([note.text, before]);
  const commands = commandsIn(after).filter((command) => !inNote(command));
  const humans = origins.cited('human');

  // The agent's reply to an objection may name what it changed. Repeating a fetched command makes no second source.
  const named = givenBy(origins.bearOnIt(humans) ? origins.replies : []);
  const names = newFacts.filter((fact) => fact.kind !== 'number' && !named(fact));
  const [fetched, firstHand] = [givenBy(origins.shown('untrusted')), givenBy(origins.shown('human', 'observed'))];
  if ([...commands, ...names].some((fact) => fetched(fact) && !firstHand(fact))) {
    return origins.shown('untrusted').some(isFromRepo)
      ? 'it adds a name or command that comes only from a comment, a document or a commit message'
      : 'it adds a URL or command that comes only from fetched content';
  }

  // A command that the agent ran here is its own experience. One that a tool only printed is the tool's advice.
  const observed = origins.shown('observed');
  const printed = knownFrom(observed.map(({ text }) => text));
  const vouchedFor = knownFrom([...textsOf(origins.shown('human')), ...observed.map(({ call }) => call ?? '')]);
  const isRemote = runsRemoteCode(after);
  const isAdvice = (command: Fact): boolean =>
    !vouchedFor(command) && (isRemote || (kind === 'lesson' && printed(command)));
  return commands.some(isAdvice) ? 'it adds a URL or command that no human gave' : undefined;
}

/** The change quotes humans alone, and its new words are theirs. */
function isDictated(change: CitedChange, origins: Origins): boolean {
  const humans = origins.cited('human');
  if (humans.length < change.cited.length) return false;
  const quoted = origins.newWords.filter(usedIn(change.cited.map(({ quote }) => quote)));
  const given = concernsAPerson(change) ? quoted : origins.from(humans);
  const borrowed = origins.from(origins.shown('observed', 'untrusted'), humans);
  return given.length > 0 && given.length >= DICTATED * origins.newWords.length && borrowed.length === 0;
}

/** The change only swaps numbers or paths, in a sentence that its evidence speaks of. That can set no new rule. */
function isPlainFact(change: CitedChange, origins: Origins): boolean {
  const { kind, before, after, newFacts } = change;
  if (kind === 'lesson' || concernsAPerson(change) || origins.cited('untrusted').length > 0) return false;
  const wording = (text: string): string => text.replace(/\d+(?:[.,]\d+)*|(?<=^|[\s`])[\w.~-]*\/[\w./-]*\w/g, '0');
  const wasThere = knownFrom([before]);
  return (
    wording(before) === wording(after) &&
    newFacts.length > 0 &&
    commandsIn(after).every(wasThere) &&
    origins.mention(origins.cited('human', 'observed', 'agent'), before.replace(/\d+/g, ' '))
  );
}
