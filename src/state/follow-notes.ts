import type { Folder } from '../memory/folder.ts';
import { DAY_MS } from '../text/durations.ts';
import { movedClaims } from './claim-dates.ts';
import type { Part } from './finding.ts';
import { type Suspect, subjectPath } from './leads.ts';
import { addMoves, isUnread, type NoteListing } from './ledger.ts';
import { findRenames, Likeness } from './renames.ts';
import type { Held, Ledger, Proposal, State } from './state.ts';

/** How long the state keeps what it knows of a note that has left the folder. */
export const MISSING_DAYS = 30;

/**
 * Makes the state follow what others did to the notes' paths. All that is known of a renamed note moves to its new
 * path, and what belongs to a missing note is set aside until it returns. Edits are left for `updateLedger` to notice.
 * Returns the held changes that are given up, because their notes have been missing for too long.
 */
export function followNotes(state: State, listing: NoteListing, folder: Folder): Held[] {
  const { missing } = state;
  state.ledger = { ...missing?.ledger, ...state.ledger };
  state.held = [...(missing?.held ?? []), ...state.held];
  state.suspects = [...(missing?.suspects ?? []), ...state.suspects];
  const renames = findRenames(state, listing, folder);
  const returned = folder.files.filter(({ path }) => state.ledger[path]?.missingSince && !renames.has(path));
  if (returned.length > 0) {
    const likeness = new Likeness(state);
    // A new note that only has the name of a deleted one does not inherit its history.
    for (const note of returned) if (!likeness.keepsALine(note.path, note)) delete state.ledger[note.path];
  }
  if (renames.size > 0) rename(state, renames);
  return setAside(state, listing);
}

function rename(state: State, renames: Map<string, string>): void {
  const moved = (path: string): string => renames.get(path) ?? path;
  const records = Object.entries(state.ledger);
  state.ledger = Object.fromEntries([
    ...records.filter(([path]) => !renames.has(path)),
    ...records.filter(([path]) => renames.has(path)).map(([path, record]) => [moved(path), record]),
  ]);
  state.claims = movedClaims(state.claims, renames);
  state.refused = withMovedKeys(state.refused, moved);
  if (state.reopened) state.reopened = withMovedKeys(state.reopened, moved);
  state.suspects = state.suspects.map((suspect) => movedSuspect(suspect, moved));
  state.held = state.held.map((held) => movedHeld(held, moved));
  addMoves(
    state,
    Array.from(renames, ([from, to]) => ({ from, to })),
  );
}

type Moved = (path: string) => string;

export function movedHeld({ change, keys, proposal }: Held, moved: Moved): Held {
  return {
    change: {
      ...change,
      note: moved(change.note),
      diffs: withMovedPaths(change.diffs, moved),
      ...(change.parts && { parts: change.parts.map((part) => movedPart(part, moved)) }),
    },
    keys: keys.map((key) => movedKey(key, moved)),
    proposal: proposal && movedProposal(proposal, moved),
  };
}

/** The keys under their old names and their new ones. */
export function withMovedKeys(keys: string[], moved: Moved): string[] {
  return [...new Set(keys.flatMap((key) => [key, movedKey(key, moved)]))];
}

function movedProposal(proposal: Proposal, moved: Moved): Proposal {
  const { finding, notes, suspects, fold } = proposal;
  const { edits, keys, moves } = finding.fix;
  const fix = {
    ...finding.fix,
    edits: withMovedPaths(edits, moved),
    keys: keys.map((key) => movedKey(key, moved)),
    moves: moves?.map(({ from, to }) => ({ from: moved(from), to: moved(to) })),
  };
  return {
    ...proposal,
    finding: { ...finding, note: moved(finding.note), fix },
    notes: notes.map(moved),
    suspects: suspects.map((suspect) => movedSuspect(suspect, moved)),
    fold: fold && { ...fold, episodes: withMovedPaths(fold.episodes, moved) },
  };
}

function movedPart(part: Part, moved: Moved): Part {
  return { ...part, note: moved(part.note), keys: part.keys.map((key) => movedKey(key, moved)) };
}

function withMovedPaths<T extends { path: string }>(items: T[], moved: Moved): T[] {
  return items.map((item) => ({ ...item, path: moved(item.path) }));
}

function movedSuspect(suspect: Suspect, moved: Moved): Suspect {
  const path = subjectPath(suspect.subject);
  return { ...suspect, subject: moved(path) + suspect.subject.slice(path.length) };
}

/** A key is a rule and its parts, joined by colons. The key of a pair of notes has their paths in sorted order. */
function movedKey(key: string, moved: Moved): string {
  const [rule, ...parts] = key.split(':');
  const now = parts.map(moved);
  const isPair = parts.length === 2 && parts.every((part) => /\.md$/i.test(part));
  return [rule, ...(isPair ? now.sort() : now)].join(':');
}

function setAside(state: State, listing: NoteListing): Held[] {
  const hashes = new Map(listing.notes.map(({ path, hash }) => [path, hash]));
  const [ledger, expired]: [Ledger, Set<string>] = [{}, new Set()];
  for (const [path, record] of Object.entries(state.ledger)) {
    if (hashes.has(path) || isUnread(listing, path)) {
      delete record.missingSince;
      continue;
    }
    delete state.ledger[path];
    record.missingSince ??= listing.time;
    if (Date.parse(listing.time) - Date.parse(record.missingSince) > MISSING_DAYS * DAY_MS) expired.add(path);
    else ledger[path] = record;
  }

  const isMissing = (path: string): boolean => !hashes.has(path) && (path in ledger || path in state.ledger);
  const isEdited = (path: string): boolean => hashes.has(path) && hashes.get(path) !== state.ledger[path]?.hash;
  // A merge is void once either note is edited, and only the next dream can still tell that one was.
  const canWait = ({ finding, notes }: Proposal): boolean => finding.fix.claims !== undefined || !notes.some(isEdited);
  const givenUp = state.held.filter((each) => lacksNotes(each, (path) => expired.has(path)));
  const kept = state.held.filter((each) => !givenUp.includes(each));
  const held = kept.filter((each) => lacksNotes(each, isMissing) && canWait(each.proposal as Proposal));
  const suspects = state.suspects.filter(({ subject }) => subjectPath(subject) in ledger);
  state.held = kept.filter((each) => !held.includes(each));
  state.suspects = state.suspects.filter((suspect) => !suspects.includes(suspect));
  if (Object.keys(ledger).length + held.length > 0) state.missing = { ledger, held, suspects };
  else delete state.missing;
  return givenUp;
}

/** A fold can do without some of its episodes. A change without a proposal is found again when its note returns. */
function lacksNotes({ proposal }: Held, isMissing: (path: string) => boolean): boolean {
  if (!proposal) return false;
  const { finding, notes, fold } = proposal;
  if (fold) return fold.episodes.every(({ path }) => isMissing(path));
  const createsIt = finding.fix.edits.some(({ op, path }) => op === 'create' && path === finding.note);
  return notes.some(isMissing) || (!createsIt && isMissing(finding.note));
}
