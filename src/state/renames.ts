import { posix } from 'node:path';
import { claimKeys } from '../memory/claims.ts';
import type { Folder } from '../memory/folder.ts';
import type { Note } from '../memory/note.ts';
import { unpackDigests } from '../text/digest.ts';
import { groupBy } from '../text/lists.ts';
import { datedLines, linesByNote } from './claim-dates.ts';
import { follow, isUnread, type NoteListing } from './ledger.ts';
import type { State } from './state.ts';

/** A note that has gained more than this many lines for each that it kept is another note, which quotes the old one. */
const MOST_GROWTH = 4;
const NAMING_FIELD = /^\s*(?:name|title|description)\s*:/i;

/**
 * Finds the notes that someone has renamed or moved, and maps each old path to the new one. It tries the logged
 * renames, then equal text, then shared lines. A match must be the only one, seen from either side.
 */
export function findRenames(state: State, listing: NoteListing, folder: Folder): Map<string, string> {
  const { ledger, moves } = state;
  const hashes = new Map(listing.notes.map(({ path, hash }) => [path, hash]));
  const newcomers = [...hashes.keys()].filter((path) => !ledger[path]);
  const gone = Object.keys(ledger).filter((path) => !hashes.has(path) && !isUnread(listing, path));
  const renames = new Map<string, string>();
  if (newcomers.length + gone.length === 0) return renames;

  const likeness = new Likeness(state);
  // A note may have been moved aside for a new one of its name, or moved over another.
  const replaced = folder.notes
    .filter((note) => ledger[note.path] && ledger[note.path]?.hash !== hashes.get(note.path))
    .filter((note) => !likeness.keepsALine(note.path, note))
    .map(({ path }) => path);
  const [sources, targets] = [new Set([...gone, ...replaced]), new Set([...newcomers, ...replaced])];
  const pair = (candidatesFor: (from: string) => string[]): void => {
    const pairs = [...sources].flatMap((from) => {
      const candidates = candidatesFor(from).filter((to) => to !== from && targets.has(to));
      return candidates.map((to) => ({ from, to, isOnly: candidates.length === 1 }));
    });
    for (const [to, [only, ...rivals]] of groupBy(pairs, (each) => each.to)) {
      if (!only?.isOnly || rivals.length > 0) continue;
      renames.set(only.from, to);
      sources.delete(only.from);
      targets.delete(to);
    }
  };

  pair((from) => [follow(moves, from, (next) => hashes.has(next)) ?? from]);
  const byHash = groupBy(targets, (path) => hashes.get(path) ?? '');
  const copiesOf = (from: string): string[] => byHash.get(ledger[from]?.hash ?? '') ?? [];
  pair((from) => copiesOf(from).filter((to) => posix.basename(to) === posix.basename(from)));
  pair(copiesOf);
  const lines = [...targets].flatMap((path) => claimKeys(folder.get(path)?.text ?? '').map((key) => ({ key, path })));
  const byLine = groupBy(lines, ({ key }) => key);
  pair((from) => {
    const sharing = likeness.ownLines(from).flatMap((key) => byLine.get(key)?.map(({ path }) => path) ?? []);
    return [...new Set(sharing)].filter((to) => likeness.continues(from, folder.get(to) as Note));
  });
  return renames;
}

/** Compares notes as they are now with the lines that the last dream saw. */
export class Likeness {
  readonly #state: State;
  readonly #stored: (path: string) => string[];
  readonly #holders: Map<string, string[]>;

  constructor(state: State) {
    this.#state = state;
    this.#stored = linesByNote(state.claims);
    this.#holders = groupBy(datedLines(state.claims), String);
  }

  /** The note's lines that no other note had. A line that two notes share cannot tell which of them has moved. */
  ownLines(path: string): string[] {
    return this.#linesOf(path).filter((key) => (this.#holders.get(key)?.length ?? 0) <= 1);
  }

  /** True too if the old lines are not known. */
  keepsALine(path: string, note: Note): boolean {
    const old = new Set(this.#stored(path));
    return old.size === 0 || tellingLines(note).some((key) => old.has(key));
  }

  /** Whether `note` has more than half of the lines that only the note at `path` had, and is not mostly new. */
  continues(path: string, note: Note): boolean {
    const [all, telling] = [new Set(claimKeys(note.text)), new Set(tellingLines(note))];
    const old = new Set(this.#linesOf(path));
    const own = this.ownLines(path);
    const kept = own.filter((key) => telling.has(key)).length;
    const lost = own.filter((key) => !all.has(key)).length;
    const gained = [...telling].filter((key) => !old.has(key) && !(key in this.#state.claims)).length;
    return kept > lost && gained <= MOST_GROWTH * kept;
  }

  /** A state whose dates are pooled knows only the lines that are doubted or have a held correction. */
  #linesOf(path: string): string[] {
    const stored = this.#stored(path);
    if (stored.length > 0) return stored;
    const { held, ledger } = this.#state;
    const corrected = held.flatMap(
      ({ change, proposal }) => (change.note === path && proposal?.finding.fix.claims) || [],
    );
    return [...new Set([...corrected, ...unpackDigests(ledger[path]?.doubt?.lines ?? '')])];
  }
}

/** The lines that say what a note is about: its body, name and description, but not a field such as `type`. */
function tellingLines({ text, header, body }: Note): string[] {
  const fields = text.slice(0, header.end).split('\n');
  return claimKeys([...fields.filter((line) => NAMING_FIELD.test(line)), body].join('\n'));
}
