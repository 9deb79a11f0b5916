import type { Quote } from '../evidence/quotes.ts';
import type { NoteAccess } from '../evidence/transcripts/memory-access.ts';
import { claimKey, claimKeys } from '../memory/claims.ts';
import type { Folder } from '../memory/folder.ts';
import type { Note } from '../memory/note.ts';
import { shortDigest, unpackDigests } from '../text/digest.ts';
import { earliest, groupBy, latest } from '../text/lists.ts';
import type { State } from './state.ts';

type Claims = State['claims'];

const SHORTEST_FRAGMENT = 4;

/** Follows the logged writes, oldest session first, to find the one that introduced each line of each note. */
export class LoggedWrites {
  /** The dates of lines, by the path that was written and then by claim key. */
  readonly #dates = new Map<string, Map<string, string>>();
  readonly #lines: Map<string, string[]>;
  /** How many notes have each line. */
  readonly #holders = new Map<string, number>();

  constructor(folder: Folder) {
    const dated = folder.files.filter((file) => file.role !== 'append-only');
    this.#lines = new Map(dated.map(({ path, text }) => [path, claimKeys(text)]));
    for (const key of [...this.#lines.values()].flat()) this.#holders.set(key, (this.#holders.get(key) ?? 0) + 1);
  }

  add({ note: path, text, replaced, time }: NoteAccess & { kind: 'write' }, note: Note | undefined): void {
    if (time === undefined) return;
    const dates = this.#dates.get(path) ?? new Map<string, string>();
    this.#dates.set(path, dates);
    const written = new Set(claimKeys(text));
    const before = new Set(claimKeys(replaced ?? note?.text ?? ''));
    // If this write removed a line that exists today, the line was written again later, so forget its earlier date.
    for (const key of before) {
      if (!written.has(key) && (dates.get(key) ?? '') < time) dates.delete(key);
    }
    for (const line of text.split('\n')) {
      const key = claimKey(line);
      if (key === undefined || (replaced !== undefined && before.has(key))) continue;
      const isWholeLine = note ? this.#lines.get(path)?.includes(key) : this.#holders.has(key);
      const around = !isWholeLine && replaced !== undefined && note ? lineWith(note, line.trim()) : undefined;
      if (isWholeLine) dates.set(key, earliest([dates.get(key), time]) as string);
      else if (around) dates.set(around, latest([dates.get(around), time]) as string);
    }
  }

  /**
   * Dates a new line by its logged write, or else by the last snapshot, which did not have it yet. A known line keeps
   * its date, even if its file was written again. Call this after `followNotes` and before `updateLedger`.
   */
  claims(state: State, placeOf: (written: string) => string | undefined): Claims {
    const { claims: known, ledger, pinnedAt = '' } = state;
    const logs = groupBy(this.#dates, ([path]) => placeOf(path) ?? '');
    const claims = this.#ofMissingNotes(state);
    for (const [path, keys] of this.#lines) {
      const owner = shortDigest(path);
      const pooled = ledger[path] ? this.#pooledDates(known, keys) : {};
      // The last snapshot says nothing about a note that it could not read.
      const unlogged = ledger[path]?.hash === '' ? '' : pinnedAt;
      for (const key of keys) {
        const logged = earliest((logs.get(path) ?? []).map(([, dates]) => dates.get(key)));
        const date = known[owner + key] ?? pooled[key];
        if (date === undefined) claims[owner + key] = logged ?? unlogged;
        else claims[owner + key] = date || (logged !== undefined && logged <= pinnedAt ? logged : '');
      }
    }
    return claims;
  }

  /**
   * Reads the dates that were stored by line alone. The date of a line that several notes have may be any one's, so it
   * is kept only if the note has a line of its own that is as new.
   */
  #pooledDates(known: Claims, keys: string[]): Claims {
    const stored = keys.filter((key) => key in known);
    const newest = latest(stored.filter((key) => this.#holders.get(key) === 1).map((key) => known[key])) ?? '';
    const upToNewest = (date = ''): string => (date <= newest ? date : '');
    return Object.fromEntries(stored.map((key) => [key, upToNewest(known[key])]));
  }

  /** A note that is absent or unreadable keeps its dates, and so does a pooled line that may be its. */
  #ofMissingNotes({ claims, ledger, missing }: State): Claims {
    const paths = Object.keys({ ...ledger, ...missing?.ledger }).filter((path) => !this.#lines.has(path));
    const owners = new Set(paths.map(shortDigest));
    if (owners.size === 0) return {};
    return Object.fromEntries(
      Object.entries(claims).filter(([stored]) => {
        const { owner, line } = partsOf(stored);
        return owner === undefined ? !this.#holders.has(line) : owners.has(owner);
      }),
    );
  }
}

/** The claim key of the note's only line that contains `fragment`. */
function lineWith(note: Note, fragment: string): string | undefined {
  if (fragment.length < SHORTEST_FRAGMENT) return undefined;
  const lines = note.text.split('\n').filter((line) => line.includes(fragment));
  return lines.length === 1 ? claimKey(lines[0] ?? '') : undefined;
}

function partsOf(stored: string): { owner: string | undefined; line: string } {
  const [first = '', second] = unpackDigests(stored);
  return second === undefined ? { owner: undefined, line: first } : { owner: first, line: second };
}

/** The claim keys of all the dated lines, once for each note that has the line. */
export function datedLines(claims: Claims): string[] {
  return Object.keys(claims).map((stored) => partsOf(stored).line);
}

/** Returns a function that gives the claim keys of a note's lines, as of the last dream. */
export function linesByNote(claims: Claims): (path: string) => string[] {
  const groups = groupBy(Object.keys(claims).map(partsOf), ({ owner = '' }) => owner);
  return (path) => groups.get(shortDigest(path))?.map(({ line }) => line) ?? [];
}

/** Gives the dates of renamed notes to their new paths. */
export function movedClaims(claims: Claims, renames: Map<string, string>): Claims {
  const owners = new Map(Array.from(renames, ([from, to]) => [shortDigest(from), shortDigest(to)]));
  const replaced = new Set(owners.values());
  return Object.fromEntries(
    Object.entries(claims).flatMap(([stored, date]) => {
      const { owner = '', line } = partsOf(stored);
      if (owners.has(owner)) return [[owners.get(owner) + line, date]];
      return replaced.has(owner) ? [] : [[stored, date]];
    }),
  );
}

/** The claims without the lines that no file of the folder has. */
export function standingClaims(claims: Claims, folder: Folder): Claims {
  const standing = new Set(folder.files.flatMap(({ text }) => claimKeys(text)));
  return Object.fromEntries(Object.entries(claims).filter(([stored]) => standing.has(partsOf(stored).line)));
}

/**
 * The known dates of some lines of the note at `path`. `committed` has the dates from the note's git history. They are
 * never stored among the claims, where `retention` would take them for a reason to archive.
 */
export function datesOf(claims: Claims, path: string, lines: string, committed: Claims = {}): string[] {
  const owner = shortDigest(path);
  return claimKeys(lines).flatMap((key) => claims[owner + key] || committed[key] || []);
}

/**
 * Dates the lines that memdream writes by their evidence. Without evidence they inherit the date of the old text. A
 * line that moves to another file takes its date along.
 */
export function dateOwnLines(
  claims: Claims,
  files: { path: string; before?: string; after?: string }[],
  evidence: Quote[],
): void {
  const sides = files.map(({ path, before = '', after = '' }) => ({
    owner: shortDigest(path),
    old: new Set(claimKeys(before)),
    now: new Set(claimKeys(after)),
  }));
  const removed = sides.flatMap(({ owner, old, now }) =>
    [...old].filter((key) => !now.has(key)).map((key) => ({ key, date: claims[owner + key] ?? claims[key] })),
  );
  const moved = new Map(removed.map(({ key, date = '' }) => [key, date]));
  const proved = latest(evidence.map((quote) => quote.time));
  const inherited = earliest(removed.map(({ date }) => date)) ?? '';
  for (const { owner, old, now } of sides) {
    for (const key of now) {
      if (!old.has(key)) claims[owner + key] = proved ?? claims[owner + key] ?? moved.get(key) ?? inherited;
    }
  }
}
