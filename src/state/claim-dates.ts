import type { Quote } from '../evidence/quotes.ts';
import type { NoteAccess } from '../evidence/transcripts/memory-access.ts';
import { claimKey, claimKeys } from '../memory/claims.ts';
import type { Folder } from '../memory/folder.ts';
import type { Note } from '../memory/note.ts';
import { earliest, latest } from '../text/lists.ts';
import type { State } from './state.ts';

type Claims = State['claims'];

const SHORTEST_FRAGMENT = 4;

/** Follows the logged writes, oldest session first, to find the one that introduced each line of the memory. */
export class LoggedWrites {
  readonly dates = new Map<string, string>();
  readonly #keys: Set<string>;

  constructor(folder: Folder) {
    this.#keys = new Set(folder.files.flatMap((file) => (file.role === 'append-only' ? [] : claimKeys(file.text))));
  }

  add({ text, replaced, time }: NoteAccess & { kind: 'write' }, note: Note | undefined): void {
    if (time === undefined) return;
    const written = new Set(claimKeys(text));
    const before = new Set(claimKeys(replaced ?? note?.text ?? ''));
    // If this write removed a line that exists today, the line was written again later, so forget its earlier date.
    for (const key of before) {
      if (!written.has(key) && (this.dates.get(key) ?? '') < time) this.dates.delete(key);
    }
    for (const line of text.split('\n')) {
      const key = claimKey(line);
      if (key === undefined || (replaced !== undefined && before.has(key))) continue;
      if (this.#keys.has(key)) this.dates.set(key, earliest([this.dates.get(key), time]) as string);
      else if (replaced !== undefined && note) this.#dateFragment(note, line.trim(), time);
    }
  }

  #dateFragment(note: Note, fragment: string, time: string): void {
    const lines =
      fragment.length < SHORTEST_FRAGMENT ? [] : note.text.split('\n').filter((line) => line.includes(fragment));
    const key = lines.length === 1 ? claimKey(lines[0] ?? '') : undefined;
    if (key) this.dates.set(key, latest([this.dates.get(key), time]) as string);
  }

  /**
   * Dates a new line by its logged write, or else by the last snapshot, which did not have it yet. A known line keeps
   * its date, even if its file was written again.
   */
  claims({ claims: known, pinnedAt = '' }: State): Claims {
    const dateOf = (key: string): string => {
      const logged = this.dates.get(key);
      if (known[key] === undefined) return logged ?? pinnedAt;
      return known[key] || (logged !== undefined && logged <= pinnedAt ? logged : '');
    };
    return Object.fromEntries(Array.from(this.#keys, (key) => [key, dateOf(key)]));
  }
}

export function datesOf(claims: Claims, lines: string): string[] {
  return claimKeys(lines).flatMap((key) => claims[key] || []);
}

/** Dates the lines that memdream writes by their evidence. Without evidence they inherit the date of the old text. */
export function dateOwnLines(claims: Claims, files: { before?: string; after?: string }[], evidence: Quote[]): void {
  const before = files.map((file) => file.before ?? '').join('\n');
  const [old, now] = [new Set(claimKeys(before)), new Set(files.flatMap((file) => claimKeys(file.after ?? '')))];
  const proved = latest(evidence.map((quote) => quote.time));
  const inherited = earliest([...old].filter((key) => !now.has(key)).map((key) => claims[key])) ?? '';
  for (const key of now) {
    if (!old.has(key)) claims[key] = proved ?? claims[key] ?? inherited;
  }
}
