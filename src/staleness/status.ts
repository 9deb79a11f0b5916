import { trustOf } from '../evidence/evidence.ts';
import type { Quote } from '../evidence/quotes.ts';
import type { RepoFacts } from '../evidence/repo/facts.ts';
import { field } from '../memory/header.ts';
import type { Note } from '../memory/note.ts';
import { isCorrection } from '../passes/correct/kind.ts';
import { subjectPath } from '../state/leads.ts';
import { exposure, follow } from '../state/ledger.ts';
import { isAnswered, isPersonsWord } from '../state/persons-word.ts';
import type { NoteRecord, State } from '../state/state.ts';
import type { Status } from '../state/statuses.ts';
import { type Introduction, introductionsOf } from '../state/writes.ts';
import { DAY_MS } from '../text/durations.ts';
import { compareText, latest } from '../text/lists.ts';
import { clip, count } from '../text/wording.ts';
import { type CodeStatus, codeStatuses } from './code-status.ts';
import { expiryOf } from './expiry.ts';
import { dateSource, type Written, writtenOf } from './written.ts';

export interface NoteStatus {
  path: string;
  description: string;
  status: Status;
  reason: string;
  risk: number;
  /** Null if the note was never verified, or only by a turn with no date. */
  lastVerified: string | null;
  verifiedBy: Quote | null;
  /** When the note's newest line was written, if that is known. */
  written: string | null;
  /** Where `written` comes from. */
  writtenFrom: Written['from'] | null;
  /** The logged writes that introduced the note's lines, newest first. */
  introduced: Introduction[];
  reads: number;
  lastRead: string | null;
  contradictions: number;
  /** Whether the note's facts may change within weeks. This is null until Claude has judged the note. */
  volatile: boolean | null;
}

export const DAYS = { stale: 90, staleIfVolatile: 30, unused: 90 };

/** Roughly how likely a note of each status is to be wrong. A note's risk is this weight times its exposure. */
const WEIGHTS: Record<Status, number> = {
  contradicted: 100,
  doubtful: 40,
  expired: 10,
  stale: 4,
  unused: 1,
  unverified: 1,
  fresh: 0,
};

type Verdict = [status: Status, reason: string];

/** Gives the notes of one namespace their statuses, as of one moment. */
export class Assessor {
  readonly #state: State;
  readonly #now: Date;
  readonly #ttlDays: number | undefined;
  readonly #repo: RepoFacts | undefined;
  readonly #codeStatus: (note: Note) => CodeStatus;
  /** Why the transcripts cannot show which notes are unused, or undefined if they can. */
  readonly usageUnknown: string | undefined;

  constructor(state: State, now: Date, ttlDays?: number, repo?: RepoFacts) {
    this.#repo = repo;
    this.#codeStatus = codeStatuses(state, repo);
    this.#state = state;
    this.#now = now;
    this.#ttlDays = ttlDays;
    this.usageUnknown = this.whyUsageIsUnknown(DAYS.unused);
  }

  assess(note: Note): NoteStatus {
    const record = this.#state.ledger[note.path];
    const written = writtenOf(note, this.#state, this.#repo);
    const code = this.#codeStatus(note);
    const lastRead = record?.reads.at(-1)?.time;
    const [status, reason] =
      this.#inQuestion(note, code) ??
      this.#expired(note, record, written) ??
      // However old a note is, it is not stale while the code that bore it out stays the same.
      (code.holds ? undefined : this.#stale(record, code.lapsed ? undefined : written)) ??
      this.#unused(note, lastRead, written?.time) ??
      this.#verification(record, code);
    return {
      path: note.path,
      description: clip(note.summary, 200),
      status,
      reason,
      risk: WEIGHTS[status] * exposure(record),
      lastVerified: code.holds?.commit.time ?? record?.verified?.time ?? null,
      verifiedBy: code.holds?.verified ?? record?.verified ?? null,
      written: written?.time ?? null,
      writtenFrom: written?.from ?? null,
      introduced: introductionsOf(note, this.#state),
      reads: record ? record.reads.length + record.earlierReads : 0,
      lastRead: lastRead ?? null,
      contradictions: record?.contradictions ?? 0,
      volatile: record?.volatile ?? null,
    };
  }

  /** Why a note may be wrong, apart from the reasons that a person has answered. */
  doubtsOn(note: Note, code: CodeStatus = this.#codeStatus(note)): string[] {
    const record = this.#state.ledger[note.path];
    const suspects = this.#state.suspects.filter(
      ({ subject, overtaken }) => !overtaken && subjectPath(subject) === note.path,
    );
    const doubts = [
      ...(record?.doubt ? [record.doubt] : []),
      ...(code.doubts ?? []).map((reason) => ({ reason })),
      ...suspects.map(({ why }) => ({ reason: `Suspected, and not judged yet: ${why}` })),
    ];
    return [...new Set(doubts.filter((doubt) => !isAnswered(record, doubt)).map(({ reason }) => reason))];
  }

  #inQuestion(note: Note, code: CodeStatus): Verdict | undefined {
    const { moves, ledger } = this.#state;
    const isThis = (known: string): boolean =>
      follow(moves, known, (next) => Object.hasOwn(ledger, next)) === note.path;
    const held = this.#state.held.find(({ change }) => isCorrection(change) && isThis(change.note))?.change;
    if (held) return ['contradicted', `${held.message} The correction is held: ${held.reason}.`];
    const [doubt] = this.doubtsOn(note, code);
    return doubt === undefined ? undefined : ['doubtful', doubt];
  }

  #expired(note: Note, record: NoteRecord | undefined, written: Written | undefined): Verdict | undefined {
    const typed = field(note.header, 'expires') ?? 'never';
    const expiry = expiryOf(typed);
    if (expiry === 'unclear')
      return ['doubtful', `Its "expires: ${clip(typed, 40)}" is ambiguous or no date. Write it as 2026-11-30.`];
    if (expiry !== 'never' && this.#now.getTime() >= expiry.end) return ['expired', `It expired on ${expiry.day}.`];
    const since = latest([written?.time, record?.verified?.time]);
    if (this.#ttlDays === undefined || note.pinned || !since || this.#age(since) < this.#ttlDays) return undefined;
    const source = since === written?.time ? dateSource(written.from) : '';
    return [
      'expired',
      `Neither verified nor rewritten since ${day(since)}${source}, which is past the TTL of ${count(this.#ttlDays, 'day')}.`,
    ];
  }

  #stale(record: NoteRecord | undefined, written: Written | undefined): Verdict | undefined {
    const limit = record?.volatile ? DAYS.staleIfVolatile : DAYS.stale;
    const kind = record?.volatile ? ', and it is of a kind that changes within weeks' : '';
    const verified = record?.verified?.time;
    if (verified)
      return this.#age(verified) < limit
        ? undefined
        : ['stale', `Last verified ${count(this.#age(verified), 'day')} ago${kind}.`];
    if (record?.verified || !written || this.#age(written.time) < limit) return undefined;
    // The transcripts that date a note may also verify it, so it is not stale until a dream has read them.
    const { watched, cursors } = this.#state;
    if (written.from === 'log' && watched && !Object.values(cursors).some(({ offset }) => offset > 0)) return undefined;
    const age = count(this.#age(written.time), 'day');
    return ['stale', `Not verified since it was written, ${age} ago${dateSource(written.from)}${kind}.`];
  }

  /** The index is loaded into every session, so it is in use even if no tool reads it. */
  #unused(note: Note, lastRead: string | undefined, written: string | undefined): Verdict | undefined {
    const since = latest([lastRead, written]);
    if (this.usageUnknown || note.role === 'index' || (since && this.#age(since) < DAYS.unused)) return undefined;
    return [
      'unused',
      lastRead
        ? `Last read ${count(this.#age(lastRead), 'day')} ago.`
        : `Not read since the transcripts begin, on ${day(this.#state.watched?.from ?? '')}.`,
    ];
  }

  #verification(record: NoteRecord | undefined, { holds, lapsed }: CodeStatus): Verdict {
    if (holds) {
      const { hash, time } = holds.commit;
      return ['fresh', `Verified against the code at commit ${hash.slice(0, 7)} of ${day(time)}.`];
    }
    const { verified } = record ?? {};
    if (verified) {
      const human = isPersonsWord(verified) ? 'a person in a review' : 'a human';
      return [
        'fresh',
        `Verified by ${trustOf(verified) === 'human' ? human : 'a tool result'}${verified.time ? ` on ${day(verified.time)}` : ', at an unknown date'}.`,
      ];
    }
    if (lapsed) return ['unverified', lapsed];
    if (record?.unscreened)
      return ['unverified', 'Not checked: it was missing or unreadable when transcripts were screened.'];
    if (!this.#state.watched) return ['unverified', 'Unknown: no dated transcript covers it.'];
    return [
      'unverified',
      Object.keys(this.#state.cursors).length > 0
        ? 'Nothing in the transcripts confirms its present text.'
        : 'Unknown: no dream has read the transcripts yet.',
    ];
  }

  whyUsageIsUnknown(days: number): string | undefined {
    const { watched, ledger } = this.#state;
    if (!watched) return 'there are no dated transcripts';
    if (this.#age(watched.from) < days || this.#age(watched.to) >= days) {
      return `the transcripts cover ${day(watched.from)} to ${day(watched.to)}, not the last ${days} days`;
    }
    return Object.values(ledger).some((record) => record.reads.length > 0)
      ? undefined
      : 'the transcripts log no read of any note';
  }

  #age(time: string): number {
    return ageInDays(time, this.#now);
  }
}

/** Notes that may be wrong come before all others, however often those are read. */
export function byRisk(a: NoteStatus, b: NoteStatus): number {
  return Number(isInQuestion(b)) - Number(isInQuestion(a)) || b.risk - a.risk || compareText(a.path, b.path);
}

export function isInQuestion({ status }: NoteStatus): boolean {
  return status === 'contradicted' || status === 'doubtful';
}

export function ageInDays(time: string, now: Date): number {
  return Math.floor((now.getTime() - Date.parse(time)) / DAY_MS);
}

function day(time: string): string {
  return time.slice(0, 10);
}
