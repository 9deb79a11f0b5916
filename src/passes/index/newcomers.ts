import type { Folder } from '../../memory/folder.ts';
import { entriesByNote, entryLine } from '../../memory/index/entries.ts';
import type { Note } from '../../memory/note.ts';
import type { State } from '../../state/state.ts';
import type { RepairContext } from '../pass.ts';

/** What decides whether an unreachable note gets an entry in the loaded index. */
export interface Background {
  /** The memory before the dream's changes. */
  original: Folder;
  /** The index led to the note once, so someone took that link out. */
  wasListed(path: string): boolean;
  wasRejected(key: string): boolean;
}

/** More new notes than this are a backlog. */
const FEW = 8;
const SHORTEST_ENTRY = 8;
const ARCHIVED = /(?:^|\/)_*archive[ds]?\//i;
const GROWTH = { share: 0.05, bytes: 500 };

export function entryKey(path: string): string {
  return `unreachable-note:${path}`;
}

export function backgroundOf({ plan, state, repo, dream }: RepairContext): Background {
  let listed: Set<string> | undefined;
  return {
    original: plan.original,
    wasListed(path) {
      listed ??= new Set([
        ...(repo?.onceListed ?? []),
        ...reachedBy(dream?.storedState() ?? state, state, plan.folder),
      ]);
      return listed.has(path);
    },
    wasRejected: (key) => plan.policy.isRejected(key) && Boolean(plan.rejected.add(key)),
  };
}

/** A dream that could read the index left every note that it read reachable, unless it held the note's entry. */
function reachedBy({ ledger, held }: State, { moves }: State, { index }: Folder): Set<string> {
  if (!index || !ledger[index.path]?.hash) return new Set();
  const waiting = new Set(held.flatMap(({ keys }) => keys));
  const reached = new Set(Object.keys(ledger).filter((path) => ledger[path]?.hash && !waiting.has(entryKey(path))));
  for (const { from, to } of moves) if (reached.has(from)) reached.add(to);
  return reached;
}

/**
 * Chooses the notes that get an entry. `lost` is in order of claim, and `growthBy` gives the bytes that the index gains
 * from their entries, and from the link to the page if some notes are left for that.
 */
export function chooseEntries(
  folder: Folder,
  lost: Note[],
  { original, wasListed }: Background,
  growthBy: (entered: Note[], leavesSome: boolean) => number,
): Note[] {
  if (!original.index) return lost;
  // A hub only repeats notes, so its entry must fit in the room like that of any other page.
  const written = lost.filter(({ path, role }) => !original.get(path) && role !== 'hub');
  const fresh = lost.filter((note) => !written.includes(note) && !wasListed(note.path) && !ARCHIVED.test(note.path));
  const claimants = fresh.length <= FEW ? fresh : fresh.filter((note) => note.pinned || note.personal);
  const room = roomToGrow(folder, original, original.index);
  for (let n = Math.min(claimants.length, Math.floor(room / SHORTEST_ENTRY)); n > 0; n--) {
    if (growthBy(claimants.slice(0, n), written.length + n < lost.length) <= room)
      return [...written, ...claimants.slice(0, n)];
  }
  return written;
}

/** What is left of one dream's allowance. The entries of notes that the dream wrote do not count against it. */
function roomToGrow(folder: Folder, original: Folder, before: Note): number {
  const size = Buffer.byteLength(before.text);
  const exempt = [...entriesByNote(folder)]
    .filter(([path]) => !original.get(path) && folder.get(path)?.role === 'note')
    .flatMap(([, entries]) => entries.filter(({ file }) => file.role === 'index'))
    .reduce((sum, entry) => sum + Buffer.byteLength(entryLine(entry)) + 1, 0);
  const grown = Buffer.byteLength(folder.index?.text ?? '') - exempt - size;
  return Math.max(GROWTH.bytes, Math.floor(size * GROWTH.share)) - Math.max(0, grown);
}
