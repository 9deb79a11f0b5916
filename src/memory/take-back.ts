import { diffArrays } from 'diff';
import { difference, lineEnd, lineSpans, mergeSpans, type Span, splice, textOf, withLineEnds } from '../text/spans.ts';
import { type Edit, editedPaths, invert, type Replacement, replacements } from './edits.ts';
import type { Folder } from './folder.ts';
import { appendLines } from './index/append.ts';
import { type Entry, entriesByNote, entriesOf, entryLine, shortEntry } from './index/entries.ts';
import { isTakenFrom, newEntry } from './index/new-entry.ts';
import { removeEntries } from './index/remove.ts';
import { unreachable } from './link-graph.ts';
import { Note } from './note.ts';

/** Edits that are tried on a copy of the folder, one after another. */
class Draft {
  readonly folder: Folder;
  readonly edits: Edit[] = [];

  constructor(folder: Folder) {
    this.folder = folder.copy();
  }

  apply(edits: Edit[]): boolean {
    const result = this.folder.apply(edits);
    this.edits.push(...(result?.edits ?? []));
    return result !== undefined;
  }
}

/**
 * The edits that take a change back in the folder as it is now, or undefined if its text has been rewritten.
 * `spellings` gives the forms that an edit may have taken, as when its note was renamed.
 */
export function takeBack(folder: Folder, change: Edit[], spellings: (edit: Edit) => Edit[]): Edit[] | undefined {
  const draft = new Draft(folder);
  const touched = editedPaths(change);
  for (const edit of invert(change)) {
    if (!spellings(edit).some((each) => revert(draft, each, touched))) return undefined;
  }
  const created = change.flatMap((edit) => (edit.op === 'create' ? spellings(edit) : []));
  dropEntries(draft, folder, created);
  listRemains(draft, editedPaths(created));
  return draft.edits;
}

function revert(draft: Draft, edit: Edit, touched: string[]): boolean {
  const { folder } = draft;
  const file = folder.get(edit.path);
  if (edit.op !== 'replace')
    return draft.apply([edit]) || (edit.op === 'delete' && removeOwnLines(draft, file, edit.text));
  const { role } = file ?? new Note(edit.path, '', folder.layout);
  const isPageName = edit.path.startsWith(folder.layout.index.replace(/\.md$/i, '-'));
  if (role !== 'index' && role !== 'page' && (file || !isPageName)) return draft.apply([edit]);

  // A line of the index can move to a page, or back. If it was shortened, it stands in both.
  const others = folder.indexFiles.map(({ path }) => path).filter((path) => !touched.includes(path));
  const isWithinLine = !(edit.old + edit.new).includes('\n');
  if (!isWithinLine) return draft.apply([edit]) || revertLines(draft, edit, [edit.path, ...others]);
  const before = folder.copy();
  const isEntry = /\]\(|\[\[/.test(edit.prefix.slice(edit.prefix.lastIndexOf('\n') + 1) + edit.old);
  const landed = draft.apply([edit]);
  const moved = landed && !isEntry ? [] : others.filter((path) => draft.apply([{ ...edit, path }]));
  if (moved.length > 0) renewShortEntries(draft, before);
  return landed || moved.length > 0;
}

/** Takes back a change to whole lines of the index one line at a time, wherever each of them is now. */
function revertLines(draft: Draft, edit: Replacement, paths: string[]): boolean {
  const { folder } = draft;
  const startsLine = /(?:^|\n)\ufeff?$/.test(edit.prefix) || /^\r?\n/.test(edit.old + edit.new);
  const endsLine = /^\r?(?:\n|$)/.test(edit.suffix) || [edit.old, edit.new].every((text) => /(?:^|\n)$/.test(text));
  if (!startsLine || !endsLine) return false;
  const files = (): Note[] => paths.flatMap((path) => folder.get(path) ?? []);
  const wanted = linesOf(edit.new);
  for (const line of linesOf(edit.old).filter((each) => each !== '' && !each.startsWith('#'))) {
    const [own] = entriesOf(new Note(edit.path, line));
    const namesakes = files()
      .flatMap(entriesOf)
      .filter(({ link }) => link.target === own?.link.target);
    const [entry] = namesakes.filter((each) => entryLine(each) === line);
    // An entry that is gone needs no undoing. One that has been reworded is no longer ours.
    if (!entry && (!own || namesakes.length > 0)) return false;
    if (!entry) continue;
    const shortForms = namesakes.filter((each) => entryLine(each) === shortEntry(entry));
    draft.apply(removeEntries(folder, [entry, ...shortForms]));
  }
  const home = folder.get(edit.path) ?? folder.index;
  const present = new Set(files().flatMap(({ text }) => linesOf(text)));
  const missing = wanted.filter((line) => line !== '' && !present.has(line));
  if (missing.length === 0) return true;
  return !!home && draft.apply(replacements(home.path, home.text, [appendLines(home, `${missing.join('\n')}\n`)]));
}

/** Brings the short form of each entry in line with its full text, if that has changed since `before`. */
function renewShortEntries(draft: Draft, before: Folder): void {
  const earlier = entriesByNote(before);
  for (const [path, entries] of entriesByNote(draft.folder)) {
    for (const [i, full] of entries.entries()) {
      const old = earlier.get(path)?.[i];
      if (!old || entryLine(old) === entryLine(full)) continue;
      const short = entries.find((entry) => entry !== full && entryLine(entry) === shortEntry(old));
      const file = short && draft.folder.get(short.file.path);
      if (!short || !file) continue;
      const { start, end, text } = difference(entryLine(short), shortEntry(full));
      draft.apply(replacements(file.path, file.text, [{ start: short.start + start, end: short.start + end, text }]));
    }
  }
}

/** Removes the lines that a file was created with, and keeps those added since. Fails if one was rewritten. */
function removeOwnLines(draft: Draft, file: Note | undefined, created: string): boolean {
  if (!file || file.pinned) return false;
  const original = new Note(file.path, created, file.layout);
  const bodyStart = file.text.length - file.body.length;
  const lines = lineSpans(file.text, bodyStart).filter((span) => textOf(file.text, span).trim() !== '');
  const wording = lines.map((span) => textOf(file.text, span).trim());
  const parts = diffArrays(
    linesOf(original.body)
      .map((line) => line.trim())
      .filter(Boolean),
    wording,
  );
  if (parts.some((part, i) => part.removed && (parts[i + 1]?.added || parts[i - 1]?.added))) return false;

  const ours: Span[] = [];
  let next = 0;
  for (const { added, removed, value } of parts) {
    if (removed) continue;
    const end = lines[next + value.length]?.start ?? file.text.length;
    if (!added) ours.push({ start: next === 0 ? bodyStart : (lines[next]?.start ?? end), end });
    next += value.length;
  }
  const header = withLineEnds(created.slice(0, created.length - original.body.length), lineEnd(file.text));
  const hasSameHeader = file.text.slice(0, bodyStart) === header;
  if (!parts.some((part) => part.added))
    return hasSameHeader && draft.apply([{ op: 'delete', path: file.path, text: file.text }]);
  // A note's header describes the text that goes. A page's header is what makes it a page.
  if (hasSameHeader && file.role !== 'page') ours.push({ start: 0, end: bodyStart });
  const removals = mergeSpans(ours).map((span) => ({ ...span, text: '' }));
  return splice(file.text, removals) !== file.text && draft.apply(replacements(file.path, file.text, removals));
}

/** Removes the index entries that would outlive a created note, or would still describe its removed text. */
function dropEntries(draft: Draft, before: Folder, created: Edit[]): void {
  if (created.length === 0) return;
  const listed = entriesByNote(before);
  const targets = new Set<string>();
  const lines = new Set<string>();
  for (const edit of created) {
    if (edit.op !== 'create') continue;
    const entries = listed.get(edit.path) ?? [];
    const note = draft.folder.get(edit.path);
    if (!note) for (const { link } of entries) targets.add(link.target);
    else if (note.role === 'note') {
      const original = new Note(edit.path, edit.text);
      for (const entry of entries) if (isTakenFrom(entry, original)) lines.add(entryLine(entry));
    }
  }
  const goes = (entry: Entry): boolean =>
    entry.plain && (targets.has(entry.link.target) || lines.has(entryLine(entry)));
  const entries = draft.folder.indexFiles.flatMap(entriesOf).filter(goes);
  if (entries.length > 0) draft.apply(removeEntries(draft.folder, entries));
}

/** Lists the created files that stay for the sake of text that was added to them. */
function listRemains(draft: Draft, created: string[]): void {
  const { folder } = draft;
  const remains = created.filter((path) => folder.get(path));
  const { index } = folder;
  if (!index || remains.length === 0) return;
  const lines = unreachable(folder).flatMap((note) =>
    remains.includes(note.path) ? `${newEntry(note, folder)}\n` : [],
  );
  if (lines.length > 0) draft.apply(replacements(index.path, index.text, [appendLines(index, lines.join(''))]));
}

function linesOf(text: string): string[] {
  return text.split('\n').map((line) => line.trimEnd());
}
