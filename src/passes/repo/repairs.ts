import { replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import type { Note } from '../../memory/note.ts';
import type { Fixable } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { linesAround } from '../../text/spans.ts';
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
  // The places are found once, so each is shifted by the repairs that were made before it in its file.
  const made: Place[] = [];
  const shifted = ({ file, owner, reference }: Place): Place => {
    const shift = made
      .filter((other) => other.file === file && other.reference.start < reference.start)
      .reduce((sum, { reference: { name, repair = name } }) => sum + repair.length - name.length, 0);
    const span = { start: reference.start + shift, end: reference.end + shift };
    return { file: folder.get(file.path) ?? file, owner, reference: { ...reference, ...span } };
  };
  for (const places of groupBy(all, keyOf).values()) {
    const current = places.map(shifted);
    const [first] = current;
    if (!first) continue;
    yield fixFor(first, current);
    if (folder.get(first.file.path) !== first.file) made.push(...places);
  }
}

function placesIn(folder: Folder, files: Note[], deadIn: (file: Note) => DeadReference[]): Place[] {
  return files.flatMap((file) => {
    const repairable = deadIn(file).filter(({ repair }) => repair !== undefined);
    const entries = repairable.length > 0 && file.role !== 'note' ? [...entriesByNote(folder)] : [];
    const listed = new Map(
      entries.flatMap(([path, lines]) =>
        lines.filter((line) => line.file === file).map(({ end }) => [end, path] as const),
      ),
    );
    return repairable.flatMap((reference) => {
      const owner = folder.get(listed.get(linesAround(file.text, reference).end) ?? '') ?? file;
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
