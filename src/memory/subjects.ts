import { type Span, textOf } from '../text/spans.ts';
import type { Folder } from './folder.ts';
import { type Entry, entriesByNote, entriesOf } from './index/entries.ts';
import type { Note } from './note.ts';

/** The unit that is screened and judged: a note with its index entries, or a section of the index. */
export interface Subject {
  /** The note's path, or `MEMORY.md#Heading`. */
  id: string;
  file: Note;
  body: Span;
  /** The body as Claude sees it. For an index section, the entries that belong to notes are left out. */
  text: string;
  entries: Entry[];
}

export function subjectsOf(folder: Folder): Subject[] {
  const entries = entriesByNote(folder);
  const notes = folder.notes.map((file) => ({
    id: file.path,
    file,
    body: { start: file.header.end, end: file.text.length },
    text: file.body.trim(),
    entries: entries.get(file.path) ?? [],
  }));
  return [...folder.indexFiles.flatMap((file) => sectionsOf(folder, file)), ...notes];
}

function sectionsOf(folder: Folder, file: Note): Subject[] {
  const headings = file.outline.headings;
  const starts = [{ start: file.header.end, end: file.header.end, text: '' }, ...headings];
  const entries = entriesOf(file).filter((entry) => folder.catalog.resolve(file.path, entry.link).kind === 'found');
  const seen = new Map<string, number>();

  return starts.flatMap((heading, i) => {
    const body = { start: heading.start, end: starts[i + 1]?.start ?? file.text.length };
    const inside = entries.filter((entry) => entry.start >= body.start && entry.start < body.end);
    const gaps = [...inside, { start: body.end }].map(({ start }, k) => ({
      start: inside[k - 1]?.end ?? body.start,
      end: start,
    }));
    const text = gaps
      .map((gap) => textOf(file.text, gap))
      .join('')
      .trim();
    const nth = (seen.get(heading.text) ?? 0) + 1;
    seen.set(heading.text, nth);
    if (text.length <= heading.end - heading.start) return [];
    return [
      { id: `${file.path}#${heading.text || 'top'}${nth > 1 ? ` (${nth})` : ''}`, file, body, text, entries: [] },
    ];
  });
}

/** All that a subject says, for search. */
export function wholeText(subject: Subject): string {
  const description = subject.file.role === 'note' ? subject.file.description : undefined;
  return [subject.id, description ?? '', ...subject.entries.map((entry) => entry.hook), subject.text].join('\n');
}
