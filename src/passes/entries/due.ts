import type { RepoFacts } from '../../evidence/repo/facts.ts';
import { type Listing, listingKey, listingsByNote } from '../../memory/index/listings.ts';
import type { Note } from '../../memory/note.ts';
import { keyOf, mentionsIn } from '../../memory/references.ts';
import { hasReadAll } from '../../state/entry-checks.ts';
import { shortDigest } from '../../text/digest.ts';
import { isCorrection } from '../correct/kind.ts';
import type { PassContext } from '../pass.ts';

/** A note with all that is said of it elsewhere. */
export interface ListedNote {
  note: Note;
  listings: Listing[];
  /** The pull requests and branches that the note names and the repository has merged. */
  merges: { text: string; time: string }[];
}

export interface DueNote extends ListedNote {
  /** What `EntryCheck.read` becomes once the note has been read. */
  read: string;
}

/** The notes that have not been read as they stand. Open work is read again if it is corrected or merged. */
export function dueNotes(context: PassContext): DueNote[] {
  const { state, repo } = context;
  // Merges that are held at the end, for removing too much together, leave their notes to be read.
  const plan = context.rehearse();
  const [earlier, current] = [listingsByNote(plan.original), listingsByNote(plan.folder)];
  const corrected = new Set(plan.applied.flatMap(({ finding }) => (isCorrection(finding) ? finding.note : [])));
  // A note has one writer at a time, so one that waits for the judge stays due.
  const queued = new Set(state.suspects.map(({ subject }) => subject));
  return plan.folder.notes.flatMap((note) => {
    const { path } = note;
    const record = state.ledger[path];
    if (!record || !plan.original.get(path) || queued.has(path)) return [];
    const check = record.entries;
    const merges = repo?.isNamed ? mergesIn(note, repo) : [];
    const mergeKeys = merges.map(({ text }) => shortDigest(text));
    const hasNews = check?.tracksWork && (corrected.has(path) || mergeKeys.some((key) => !check.read.includes(key)));
    if (check && !check.failures && hasReadAll(check, earlier.get(path)) && !hasNews) return [];
    const listings = current.get(path) ?? [];
    // The lines as they were count too, because they come back if this dream's changes are held or undone.
    const keys = [...(earlier.get(path) ?? []), ...listings].map(listingKey);
    return { note, listings, merges, read: [...new Set([...keys, ...mergeKeys])].join('') };
  });
}

/** A title alone makes no claim, and an empty body bears none out. */
export function makesAClaim({ note, listings }: ListedNote): boolean {
  const hasWords = (text = ''): boolean => /\p{L}/u.test(text);
  return hasWords(note.body) && (hasWords(note.description) || listings.some(({ hook }) => hasWords(hook)));
}

function mergesIn(note: Note, repo: RepoFacts): ListedNote['merges'] {
  return [...new Map(mentionsIn(note).map((mention) => [keyOf(mention), mention]))].flatMap(([key, { kind, name }]) => {
    const whereabouts = repo.references[key];
    if (whereabouts?.status !== 'merged') return [];
    const { time } = whereabouts.commit;
    const what = kind === 'pull' ? `Pull request #${name}` : `Branch ${name}`;
    return { text: `${what} was merged on ${time.slice(0, 10)}.`, time };
  });
}
