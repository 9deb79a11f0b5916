import GithubSlugger, { slug } from 'github-slugger';
import type { Folder } from './folder.ts';
import type { Link } from './links.ts';
import type { Note } from './note.ts';

const letters = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** The index and its overflow pages share their headings, because sections move between them. */
export function headingsOf(folder: Folder, note: Note): string[] {
  const files = note.role === 'index' || note.role === 'page' ? folder.indexFiles : [note];
  return files.flatMap((file) => file.outline.headings.map((heading) => heading.text));
}

/** Whether `#fragment` leads somewhere in the note: a heading by text or slug, a block id, an anchor or a line. */
export function hasFragment(folder: Folder, note: Note, fragment: string): boolean {
  if (/^(?:L\d+(?:-L?\d+)?|top)$/.test(fragment)) return true;
  const marks = fragment.startsWith('^') ? [fragment] : [`id="${fragment}"`, `name="${fragment}"`, `{#${fragment}}`];
  if (marks.some((mark) => note.text.includes(mark))) return true;
  const wanted = [fragment, fragment.split('#').at(-1) ?? ''].map(letters);
  const slugger = new GithubSlugger();
  return headingsOf(folder, note).some((text) => slugger.slug(text) === fragment || wanted.includes(letters(text)));
}

export function fragmentFor(form: Link['form'], heading: string): string {
  return form === 'wiki' ? heading.replace(/[[\]|#]/g, '') : slug(heading);
}
