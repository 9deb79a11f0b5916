import type { Quote } from '../evidence/quotes.ts';
import type { Note } from '../memory/note.ts';
import { shortDigest } from '../text/digest.ts';
import { type Suspect, subjectPath } from './leads.ts';
import { newRecord } from './ledger.ts';
import type { Remark } from './runs.ts';
import type { Doubt, Ledger, NoteRecord, State } from './state.ts';

/** What a person's word on a note replaced in the state, so that an undo can put it back. */
export interface Overruled {
  verified?: Quote | undefined;
  doubt?: Doubt | undefined;
  suspects: Suspect[];
  /** The digests that it added to the note's `settled`. */
  settled: string[];
}

const SESSION = 'memdream review';
const KEPT_SETTLED = 50;

/** What a person typed or confirmed in a review, as evidence. It stands in the note, and in no transcript. */
export function personsQuote(note: string, line: number, text: string, time: string): Quote {
  return {
    turn: `review:${shortDigest(note + time)}`,
    speaker: 'human',
    file: note,
    line,
    session: SESSION,
    time,
    text,
  };
}

export function isPersonsWord({ session, turn }: Quote): boolean {
  return session === SESSION && turn.startsWith('review:');
}

/** When a person last vouched for the note as it reads now. */
export function vouchedAt(record: NoteRecord | undefined): string | undefined {
  return record?.verified && isPersonsWord(record.verified) ? record.verified.time : undefined;
}

/** Whether a person has answered this very doubt, or has vouched for the note since the turn that raised it. */
export function isAnswered(record: NoteRecord | undefined, { reason, time }: Pick<Doubt, 'reason' | 'time'>): boolean {
  if (time !== undefined) return time <= (vouchedAt(record) ?? '') || hasSettled(record, reason + time);
  return hasSettled(record, reason);
}

function hasSettled(record: NoteRecord | undefined, doubt: string): boolean {
  return record?.settled?.includes(shortDigest(doubt)) ?? false;
}

/** The digests by which the answers to a note's doubts are remembered. */
export function digestsOf(record: NoteRecord | undefined, reasons: string[]): string[] {
  const { reason: stored, time = '' } = record?.doubt ?? {};
  return reasons.map((reason) => shortDigest(reason === stored ? reason + time : reason));
}

/**
 * Verifies a note by a person's word, which also ends its doubts if it `settles` any. `before` is the note's text before
 * the person changed it, if they did. Call this after `recordOwnEdits`.
 */
export function vouch(
  state: State,
  { path, text }: Note,
  before: string | undefined,
  quote: Quote,
  settles: string[],
): Pick<Overruled, 'suspects' | 'settled'> {
  const record = state.ledger[path] ?? newRecord(shortDigest(text), false);
  state.ledger[path] = record;
  // With its old hash, the next dream reads the note as edited by someone else: it checks it, and voids its merges.
  if (before !== undefined && record.hash === shortDigest(text)) record.hash = shortDigest(before);
  record.verified = quote;
  record.vouchedFor = record.hash === shortDigest(text) ? undefined : shortDigest(text);
  if (settles.length === 0) return { suspects: [], settled: [] };

  const { settled: earlier = [] } = record;
  const settled = settles.filter((each) => !earlier.includes(each));
  const suspects = state.suspects.filter(({ subject }) => subjectPath(subject) === path);
  state.suspects = state.suspects.filter((suspect) => !suspects.includes(suspect));
  Object.assign(record, { doubt: undefined, settled: [...earlier, ...settled].slice(-KEPT_SETTLED) });
  return { suspects, settled };
}

/** Takes a person's word back, or their archiving, which has no quote. What was learned of the note since stays. */
export function unvouch(state: State, path: string, quote: Quote | undefined, overruled: Overruled): void {
  const record = state.ledger[path];
  if (!record) return;
  if (record.verified?.turn === quote?.turn)
    Object.assign(record, { verified: overruled.verified, vouchedFor: overruled.verified && record.vouchedFor });
  record.doubt ??= overruled.doubt;
  record.settled = record.settled?.filter((each) => !overruled.settled.includes(each));
  for (const { subject, ...lead } of overruled.suspects)
    state.suspects.push({ ...lead, subject: path + subject.slice(subjectPath(subject).length) });
}

/** Drops the doubts that a dream raised although a person has answered them, and returns the rest of its remarks. */
export function withoutAnswered({ ledger }: State, earlier: Ledger, raised: Remark[]): Remark[] {
  const open = raised.filter(({ note, reason }) => {
    const record = ledger[subjectPath(note)];
    return !isAnswered(record, record?.doubt?.reason === reason ? record.doubt : { reason });
  });
  for (const [path, record] of Object.entries(ledger)) {
    if (!record.doubt || !isAnswered(record, record.doubt)) continue;
    const { doubt } = earlier[path] ?? {};
    record.doubt = doubt && !isAnswered(record, doubt) ? doubt : undefined;
  }
  return open;
}
