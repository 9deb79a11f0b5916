import { isFirstHand, isFromRepo } from '../evidence/evidence.ts';
import type { Quote } from '../evidence/quotes.ts';
import type { FileChange } from '../memory/folder.ts';
import { shortDigest, unpackDigests } from '../text/digest.ts';
import { compareText, groupBy } from '../text/lists.ts';
import { datedLines } from './claim-dates.ts';
import { addOwnLines, mergedCheck } from './code-checks.ts';
import type { Finding, Move } from './finding.ts';
import type { Read } from './runs.ts';
import type { Ledger, NoteRecord, State } from './state.ts';

/** The notes that a dream found in the folder, and the paths that it could not read. */
export interface NoteListing {
  time: string;
  notes: { path: string; hash: string }[];
  unread: string[];
  /** The unread paths that are notes or folders of notes, and not attachments. */
  unreadable?: string[] | undefined;
}

const KEPT_READS = 100;

const KEPT_MOVES = 5000;

export function newRecord(hash: string, compared: boolean): NoteRecord {
  return { hash, compared, reads: [], earlierReads: 0, contradictions: 0 };
}

export function isUnread({ unread }: NoteListing, path: string): boolean {
  return unread.some((each) => `${path}/`.startsWith(`${each}/`));
}

/** Records the edits that others made since the last dream. Call this after `state.claims` has been updated. */
export function updateLedger(state: State, listing: NoteListing): void {
  const { ledger, missing } = state;
  const standing = new Set(datedLines(state.claims));
  // A folder that could not be opened has one record for all of its notes.
  const skipped = Object.entries(missing?.ledger ?? {}).filter(([, { hash, unscreened }]) => !hash && unscreened);
  for (const { path, hash } of listing.notes) {
    const record = ledger[path] ?? newRecord(hash, false);
    if (!ledger[path] && skipped.some(([folder]) => path.startsWith(`${folder}/`))) record.unscreened = true;
    if ((record.vouchedFor ?? record.hash) !== hash) record.verified = undefined;
    delete record.vouchedFor;
    if (record.hash !== hash)
      Object.assign(record, { hash, compared: false, pairedWith: undefined, entries: undefined });
    if (record.doubt && unpackDigests(record.doubt.lines).some((key) => !standing.has(key))) record.doubt = undefined;
    ledger[path] = record;
  }
  for (const [path] of skipped) if (!/\.md$/i.test(path)) delete missing?.ledger[path];
  for (const path of listing.unreadable ?? []) ledger[path] ??= newRecord('', false);
}

/** Records memdream's own edits, which do not reset `compared` or `verified`. A merge carries the history over. */
export function recordOwnEdits(ledger: Ledger, files: FileChange[], moves: Move[] = []): void {
  for (const { path, before, after } of files) {
    const record = ledger[path];
    if (after === undefined) {
      const heir = ledger[moves.find(({ from }) => from === path)?.to ?? ''];
      if (heir && record) inherit(heir, record);
      delete ledger[path];
    } else if (before === undefined) ledger[path] = newRecord(shortDigest(after), true);
    else {
      for (const key of ['hash', 'vouchedFor'] as const)
        if (record?.[key] === shortDigest(before)) record[key] = shortDigest(after);
    }
    if (record?.code && before !== undefined && after !== undefined) addOwnLines(record.code, before, after);
  }
}

function inherit(heir: NoteRecord, record: NoteRecord): void {
  addReads(heir, record.reads);
  heir.earlierReads += record.earlierReads;
  heir.contradictions += record.contradictions;
  heir.volatile ||= record.volatile;
  if (record.unscreened) heir.unscreened = true;
  if (record.verified) verify(heir, record.verified);
  if (heir.entries && !record.entries?.finished) heir.entries.finished = undefined;
  if (heir.code?.['']) heir.code[''] = mergedCheck(heir.code[''], record.code?.['']);
}

/** Adds reads without counting one twice when a log is rescanned: skips known ids and reads older than those kept. */
export function addReads(record: NoteRecord, reads: Read[]): void {
  const known = new Set(record.reads.map((read) => read.id));
  const counted = (read: Read): boolean =>
    known.has(read.id) || (record.earlierReads > 0 && (read.time ?? '') <= (record.reads[0]?.time ?? ''));
  const all = [...record.reads, ...reads.filter((read) => !counted(read))].sort((a, b) =>
    compareText(a.time ?? '', b.time ?? ''),
  );
  record.reads = all.slice(-KEPT_READS);
  record.earlierReads += all.length - record.reads.length;
}

/** Every note may have such a quote, so it is kept without its context. */
export function verify(record: NoteRecord, { context: _, ...quote }: Quote): void {
  if (!record.verified || (quote.time ?? '') > (record.verified.time ?? '')) record.verified = quote;
  if (record.doubt?.time && (quote.time ?? '') > record.doubt.time) record.doubt = undefined;
}

/**
 * Only first-hand quotes verify a note. Among quotes with the same time the last wins, as it is usually the conclusion.
 * Code verifies a note only until that code changes, so its quotes are kept in `record.code` instead.
 */
export function verifyBy(record: NoteRecord, evidence: Quote[]): void {
  for (const quote of evidence.filter(isFirstHand).reverse()) if (!isFromRepo(quote)) verify(record, quote);
}

/** The first read by each session that read the note while it was wrong. Undefined for any other kind of finding. */
export function misledBy(
  ledger: Ledger,
  { note, wrongSince }: Pick<Finding, 'note' | 'wrongSince'>,
): Read[] | undefined {
  if (wrongSince === undefined) return undefined;
  const reads = ledger[note]?.reads.filter(({ time = '' }) => time >= wrongSince) ?? [];
  return [...groupBy(reads, (read) => read.session).values()].flatMap((group) => group.slice(0, 1));
}

/** How much harm a note does if it is wrong: more when it is often read, volatile, or was wrong before. */
export function exposure(record: NoteRecord | undefined): number {
  if (!record) return 1;
  return (1 + record.reads.length + record.earlierReads) * (record.volatile ? 2 : 1) * (1 + record.contradictions);
}

export function addMoves(state: Pick<State, 'moves'>, moves: Move[]): void {
  state.moves = [...new Map([...state.moves, ...moves].map((move) => [move.from, move])).values()].slice(-KEPT_MOVES);
}

/** Where a note's text is now, through any renames and merges. */
export function follow(moves: Move[], path: string, exists: (path: string) => boolean): string | undefined {
  const visited = new Set<string>();
  let next: string | undefined = path;
  while (next !== undefined && !visited.has(next)) {
    if (exists(next)) return next;
    visited.add(next);
    next = moves.find(({ from }) => from === next)?.to;
  }
  return undefined;
}
