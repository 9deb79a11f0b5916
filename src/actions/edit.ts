import { editedIn, stepOf } from '../dream/standing.ts';
import { MemdreamError } from '../errors.ts';
import { type Edit, replacements } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { entriesByNote, entryLine } from '../memory/index/entries.ts';
import { entryPlacer } from '../memory/index/place.ts';
import { unreachable } from '../memory/link-graph.ts';
import type { Note } from '../memory/note.ts';
import { redact } from '../model/redact.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import { EDIT } from '../passes/kind.ts';
import { catchUp } from '../state/catch-up.ts';
import type { Fixable } from '../state/finding.ts';
import { personsQuote } from '../state/persons-word.ts';
import type { Held, State } from '../state/state.ts';
import { brokenLimit } from '../store/note-limits.ts';
import { shortDigest } from '../text/digest.ts';
import { lineSplices } from '../text/line-splices.ts';
import { groupBy } from '../text/lists.ts';
import { lineNumber, type Span, textOf, withLineEnds } from '../text/spans.ts';
import { clip, count, oneLine } from '../text/wording.ts';
import { type NamedNote, notesNamed } from './decided.ts';
import { withDoubt } from './doubts.ts';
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

/** The most that an edit may have, in UTF-8. A larger note could not be read back. */
export const MAX_EDIT_BYTES = 1_000_000;
const LONGEST_QUOTE = 600;

/** What an edit starts from: a held change, or a note as it is. */
export type Base = Held | NamedNote;

/** A draft with the folder that it shows, and the places in that folder which a person can type over. */
interface Sheet {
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

async function sheetFor(original: Folder, state: State, base: Base): Promise<Sheet> {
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

/** The one change that makes a note read as a person typed it. Throws `EditRefused` if the text cannot be saved. */
export async function editedChange(
  folder: Folder,
  state: State,
  base: Base,
  edited: Edited,
  time: string,
): Promise<Fixable> {
  const sheet = await sheetFor(folder, state, base);
  const { proposed, note } = sheet;
  const edits = await editsFor(sheet, edited);
  const result = sheet.folder.copy();
  if (!result.apply(edits)) throw new EditRefused('malformed', `${note.path} cannot be written. Edit the file itself.`);
  assertReadable(sheet, result);

  const { line, words } = await newWords(folder, result, result.get(note.path) as Note);
  const quote = personsQuote(note.path, line, words, time);
  const all = [...sheet.edits, ...edits];
  if (proposed) {
    const message = `A person edited this, then accepted it. The proposal was: ${proposed.message}`;
    return { ...proposed, message, evidence: [quote, ...proposed.evidence], fix: { ...proposed.fix, edits: all } };
  }
  const message = withDoubt(
    `A person ${all.length > 0 ? 'edited it' : 'saved it unchanged'}.`,
    (base as NamedNote).reasons,
  );
  return {
    rule: EDIT.rule,
    note: note.path,
    line,
    message,
    evidence: [quote],
    fix: { edits: all, level: 'stated', keys: [] },
  };
}

async function editsFor({ note, fields, shown, marks, version }: Sheet, edited: Edited): Promise<Edit[]> {
  const { indexLines } = edited;
  if (Buffer.byteLength(edited.text + indexLines.join('')) > MAX_EDIT_BYTES) throw tooLarge();
  if (edited.version !== version) {
    throw new EditRefused(
      'changed',
      `${note.path} or its index line has changed since you began. Nothing was saved. Make your edit on the present text.`,
    );
  }
  if (edited.text.trim() === '') throw empty();
  const lines = indexLines.map((line) => line.trimEnd()).filter(Boolean);
  const wanted = fields.length - 1;
  if (lines.length < wanted)
    throw new EditRefused('empty', 'The index line is empty. Without it, the agent would not find the note.');
  if (lines.length > wanted || lines.some((line) => /[\r\n]/.test(line)))
    throw new EditRefused(
      'malformed',
      `The note has ${count(wanted, 'index line')}. Do not add to them, or break one.`,
    );

  // Editors and browsers add and drop a final line end, so the file keeps its own.
  const [before = ''] = shown;
  const text = edited.text.replace(/^\ufeff/, '').trimEnd() + before.slice(before.trimEnd().length);
  if (
    text.includes('\0') ||
    lines.some((line) => line.includes('\0')) ||
    text.includes('\ufffd') > before.includes('\ufffd')
  )
    throw new EditRefused('malformed', 'The text has characters that could not be read. Save it as UTF-8.');
  const typed = await marks.restore([text, ...lines]);
  const splices = fields.flatMap(({ file, ...span }, i) =>
    lineSplices(file.text, span, typed[i] ?? '').map((splice) => ({ file, splice })),
  );
  return [...groupBy(splices, ({ file }) => file.path).values()].flatMap((group) => {
    const { file } = group[0] as (typeof group)[number];
    return replacements(
      file.path,
      file.text,
      group.map(({ splice }) => splice),
    );
  });
}

/** Checks that the next dream, and the agent, can read what was typed as the same note. */
function assertReadable({ note, fields }: Sheet, result: Folder): void {
  for (const { file } of fields) {
    const { text } = result.get(file.path) as Note;
    if (Buffer.byteLength(text) > MAX_EDIT_BYTES) throw tooLarge();
    const limit = brokenLimit(text);
    if (limit)
      throw new EditRefused(/limit/.test(limit.message) ? 'too-large' : 'malformed', `${file.path}: ${limit.message}`);
  }
  const now = result.get(note.path) as Note;
  if (now.header.unclosed && !note.header.unclosed)
    throw new EditRefused('malformed', 'The frontmatter is not closed. End it with a line of three dashes.');
  if (now.body.trim() === '' && note.body.trim() !== '') throw empty();
  if ((entriesByNote(result).get(note.path) ?? []).length < fields.length - 1)
    throw new EditRefused('malformed', `The index line must still begin with a link to ${note.path}.`);
}

function empty(): EditRefused {
  return new EditRefused('empty', 'The note is empty. Write its text, or archive the note if it is no longer needed.');
}

function tooLarge(): EditRefused {
  return new EditRefused('too-large', 'The text is over the 1 MB limit for a note. Shorten it.');
}

/** The lines that the note's body gains, redacted, or else those of its header or its index lines. */
async function newWords(
  before: Folder,
  after: Folder,
  { path, text, header }: Note,
): Promise<{ line: number; words: string }> {
  const listing = (folder: Folder): string => (entriesByNote(folder).get(path) ?? []).map(entryLine).join('\n');
  const texts = await redact([text, listing(after), before.get(path)?.text ?? '', listing(before)]);
  const [lines = [], listed = [], ...old] = texts.map((each) => each.split('\n').map(oneLine));
  const known = new Set(['', ...old.flat()]);
  const added = lines.flatMap((words, i) => (known.has(words) ? [] : { words, line: i + 1 }));
  const inBody = added.filter(({ line }) => line >= lineNumber(text, header.end));
  const inIndex = listed.flatMap((words) => (known.has(words) ? [] : { words, line: 1 }));
  const quoted = [inBody, added, inIndex].find(({ length }) => length > 0) ?? [{ words: 'True as it reads.', line: 1 }];
  return { line: quoted[0]?.line ?? 1, words: clip(quoted.map(({ words }) => words).join(' '), LONGEST_QUOTE) };
}
