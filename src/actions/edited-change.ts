import { redactByLine } from '../dream/real-lines.ts';
import { LONGEST_QUOTE } from '../evidence/quotes.ts';
import { type Edit, replacements } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { entriesByNote, entryLine } from '../memory/index/entries.ts';
import type { Note } from '../memory/note.ts';
import { EDIT } from '../passes/kind.ts';
import type { Fixable } from '../state/finding.ts';
import { personsQuote } from '../state/persons-word.ts';
import type { State } from '../state/state.ts';
import { brokenLimit, MAX_NOTE_BYTES } from '../store/note-limits.ts';
import { lineSplices } from '../text/line-splices.ts';
import { groupBy } from '../text/lists.ts';
import { lineNumber } from '../text/spans.ts';
import { clip, count, oneLine } from '../text/wording.ts';
import type { NamedNote } from './decided.ts';
import { withDoubt } from './doubts.ts';
import { type Base, type Edited, type Sheet, sheetFor } from './edit.ts';
import { EditRefused } from './refusals.ts';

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
  if (Buffer.byteLength(edited.text + indexLines.join('')) > MAX_NOTE_BYTES) throw tooLarge();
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
    if (Buffer.byteLength(text) > MAX_NOTE_BYTES) throw tooLarge();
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
  const texts = await Promise.all(
    [text, listing(after), before.get(path)?.text ?? '', listing(before)].map(redactByLine),
  );
  const [lines = [], listed = [], ...old] = texts.map((each) => each.split('\n').map(oneLine));
  const known = new Set(['', ...old.flat()]);
  const added = lines.flatMap((words, i) => (known.has(words) ? [] : { words, line: i + 1 }));
  const inBody = added.filter(({ line }) => line >= lineNumber(text, header.end));
  const inIndex = listed.flatMap((words) => (known.has(words) ? [] : { words, line: 1 }));
  const quoted = [inBody, added, inIndex].find(({ length }) => length > 0) ?? [{ words: 'True as it reads.', line: 1 }];
  return { line: quoted[0]?.line ?? 1, words: clip(quoted.map(({ words }) => words).join(' '), LONGEST_QUOTE) };
}
