import { editedIn, stepOf } from '../dream/standing.ts';
import { MemdreamError } from '../errors.ts';
import { type Edit, replacements } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { entriesByNote, entryLine } from '../memory/index/entries.ts';
import { entryPlacer } from '../memory/index/place.ts';
import { unreachable } from '../memory/link-graph.ts';
import type { Note } from '../memory/note.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import { catchUp } from '../state/catch-up.ts';
import type { Fixable } from '../state/finding.ts';
import type { Held, State } from '../state/state.ts';
import { shortDigest } from '../text/digest.ts';
import { type Span, textOf, withLineEnds } from '../text/spans.ts';
import { type NamedNote, notesNamed } from './decided.ts';
import { EditRefused } from './refusals.ts';
import { SecretMarks } from './secret-marks.ts';

/** What a person typed over a draft. Its line ends do not matter: each file keeps its own. */
export interface Edited {
  /** The id of a held change or a doubt, or the name of a note. */
  id: string;
  /** The draft's version, which identifies the text that it was made on. */
  version: string;
  /** The whole note, with its description in its frontmatter. */
  text: string;
  /** The note's lines in the index and its pages: usually one, and none if it is not listed. */
  indexLines: string[];
}

/** A note as it would be if its held change were accepted. Each secret is a mark such as `‹redacted 1›`. */
export interface Draft extends Edited {
  note: string;
}

/** What an edit starts from: a held change, or a note as it is. */
export type Base = Held | NamedNote;

/** A draft with the folder that it shows, and the places in that folder which a person can type over. */
export interface Sheet {
  folder: Folder;
  /** The held change as it applies now, and the edits that lead to `folder`. */
  proposed?: Fixable;
  edits: Edit[];
  note: Note;
  /** The note's text first, then each index line. */
  fields: (Span & { file: Note })[];
  shown: string[];
  marks: SecretMarks;
  version: string;
}

/** Gives the text to edit for a held change, a doubt or a note. Pass what was typed over it to `review`, as `edit`. */
export async function draftOf(opened: OpenNamespace, id: string): Promise<Draft> {
  await opened.store.recover();
  const state = opened.store.state();
  const { folder } = opened.readFolder();
  catchUp(state, folder);
  const base = state.held.find(({ change }) => change.id === id) ?? (await notesNamed(opened, { edit: [id] })).get(id);
  const { note, shown, version } = await sheetFor(folder, state, base as Base);
  const [text = '', ...indexLines] = shown;
  return { id, note: note.path, version, text, indexLines };
}

export async function sheetFor(original: Folder, state: State, base: Base): Promise<Sheet> {
  const folder = original.copy();
  const path = 'change' in base ? base.change.note : base.path;
  const proposed = 'change' in base ? proposedBy(original, state, base) : undefined;
  const edits = folder.apply(proposed?.fix.edits ?? [])?.edits ?? [];
  const note = folder.get(path);
  if (!note) throw new EditRefused('changed', `${path} is no longer in the memory, or cannot be read.`);
  const { index } = folder;
  if (index && !original.get(path) && unreachable(folder).includes(note)) {
    const listing = replacements(index.path, index.text, entryPlacer(folder, index)([note]));
    edits.push(...(folder.apply(listing)?.edits ?? []));
  }
  const entries = note.role === 'note' ? (entriesByNote(folder).get(path) ?? []) : [];
  const fields = [
    { file: note, start: Number(note.text[0] === '\ufeff'), end: note.text.length },
    ...entries.map((entry) => ({ file: entry.file, start: entry.start, end: entry.start + entryLine(entry).length })),
  ];
  const marks = new SecretMarks();
  const shown: string[] = [];
  for (const field of fields) shown.push(withLineEnds(await marks.hide(field.file.text, field), '\n'));
  // The agent writes to the index all day, so its other lines are no part of the version.
  const version = shortDigest(JSON.stringify(fields.map((field) => textOf(field.file.text, field))));
  return { folder, proposed, edits, note, fields, shown, marks, version };
}

function proposedBy(folder: Folder, state: State, held: Held): Fixable {
  const { id, note } = held.change;
  if (!kindOf(held.change).isEditable)
    throw new MemdreamError(`${id} does not write the text of one note, so it cannot be edited. Accept or reject it.`);
  const step = stepOf(folder, held, editedIn(folder, state));
  if (step) return step.finding;
  throw new EditRefused('changed', `${note} has changed since ${id} was held, and the change no longer fits it.`);
}
