import { replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import type { Note } from '../../memory/note.ts';
import type { Fixable } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { overlap } from '../../text/spans.ts';
import type { RepairContext } from '../pass.ts';
import { type DeadReference, deadReferences } from './dead.ts';
import { describeDead, findingFor, folderMove } from './findings.ts';

/** A path to repair. The `owner` of an index line is the note that it lists, and of any other line its own file. */
interface Place {
  file: Note;
  owner: Note;
  reference: DeadReference;
}

const PATH_LIKE = /\S*[/.]\S*/g;

/** One fix for each note and folder move, so that a pin or an undo concerns one note and its index line. */
export function* repairMoves({ plan: { folder }, repo, state }: RepairContext): Generator<Fixable> {
  if (!repo) return;
  const deadIn = (file: Note): DeadReference[] => deadReferences(file, repo, state.claims);
  const all = placesIn(folder, [...folder.notes, ...folder.indexFiles], deadIn);
  for (const [key, [first]] of groupBy(all, keyOf)) {
    // The fixes before this one have changed the text, so its places are found again.
    const files = new Set([folder.get(first?.owner.path ?? '') ?? [], folder.indexFiles].flat());
    const places = placesIn(folder, [...files], deadIn).filter((place) => keyOf(place) === key);
    if (places[0]) yield fixFor(places[0], places);
  }
}

function placesIn(folder: Folder, files: Note[], deadIn: (file: Note) => DeadReference[]): Place[] {
  return files.flatMap((file) => {
    const repairable = deadIn(file).filter(({ repair }) => repair !== undefined);
    const entries = repairable.length > 0 && file.role !== 'note' ? [...entriesByNote(folder)] : [];
    return repairable.flatMap((reference) => {
      const listed = entries.find(([, lines]) => lines.some((line) => line.file === file && overlap(line, reference)));
      const owner = folder.get(listed?.[0] ?? '') ?? file;
      // An index line sums its note up, so it keeps a path that the note must keep.
      const keepsIt = (): boolean =>
        owner.text.includes(reference.name) &&
        !deadIn(owner).some(({ name, repair }) => repair !== undefined && name.includes(reference.name));
      return owner !== file && keepsIt() ? [] : [{ file, owner, reference }];
    });
  });
}

function keyOf({ owner, reference }: Place): string {
  return JSON.stringify([owner.path, folderMove(reference)]);
}

function fixFor(first: Place, places: Place[]): Fixable {
  const edits = [...groupBy(places, ({ file }) => file.path)].flatMap(([path, own]) =>
    replacements(
      path,
      own[0]?.file.text ?? '',
      own.map(({ reference: { start, end, repair = '' } }) => ({ start, end, text: repair })),
    ),
  );
  // A rejection is known by the note's path and by its prose, so it outlasts either an edit or a rename.
  const keys = [first.owner.path, first.owner.text.replace(PATH_LIKE, '')].map(
    (note) => `repo-moved:${shortDigest(JSON.stringify([note, folderMove(first.reference)]))}`,
  );
  const message = [...new Set(places.map(({ reference }) => describeDead(reference)))].join(' ');
  return { ...findingFor(first.file, first.reference), message, fix: { edits, level: 'structure', keys } };
}
