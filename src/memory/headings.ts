import GithubSlugger, { slug } from 'github-slugger';
import type { Folder } from './folder.ts';
import type { Link } from './links.ts';
import type { Note } from './note.ts';

const letters = (text: string): string =>
  text
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** A line, the top or the end, a search, or one of Dendron's ranges. None of them names a heading. */
const NOT_A_HEADING = /^(?:L\d+(?:-L?\d+)?|top|\^begin|\^end|\*)$|^[#>]|:#|,\d+$/;
const ANCHOR = /(?:id|name)="([^"\n]+)"|\{#([^}\n]+)\}|(\^[\p{L}\p{N}_-]+)/gu;

/** Each note's fragments are listed once, however many links lead to it. */
const fragments = new WeakMap<Note, { exact: Set<string>; loose: Set<string> }>();

/** The index and its overflow pages share their headings, because sections move between them. */
function sharingHeadings(folder: Folder, note: Note): Note[] {
  return note.role === 'index' || note.role === 'page' ? folder.indexFiles : [note];
}

export function headingsOf(folder: Folder, note: Note): string[] {
  return sharingHeadings(folder, note).flatMap((file) => file.outline.headings.map((heading) => heading.text));
}

/** Whether `#fragment` leads somewhere in the note: a heading by text or slug, a block id, an anchor or a line. */
export function hasFragment(folder: Folder, note: Note, fragment: string): boolean {
  if (NOT_A_HEADING.test(fragment)) return true;
  const wanted = [fragment, fragment.split('#').at(-1) ?? ''].map(letters);
  return sharingHeadings(folder, note)
    .map(fragmentsOf)
    .some(({ exact, loose }) => exact.has(fragment) || wanted.some((each) => loose.has(each)));
}

function fragmentsOf(note: Note): { exact: Set<string>; loose: Set<string> } {
  const known = fragments.get(note);
  if (known) return known;
  const headings = note.outline.headings.map(({ text }) => text);
  const anchors = Array.from(note.text.matchAll(ANCHOR), (match) => match.slice(1).join(''));
  const slugger = new GithubSlugger();
  const found = {
    exact: new Set([...anchors, ...headings.map((text) => slugger.slug(text))]),
    loose: new Set(headings.map(letters)),
  };
  fragments.set(note, found);
  return found;
}

export function fragmentFor(form: Link['form'], heading: string): string {
  return form === 'wiki' ? heading.replace(/[[\]|#]/g, '') : slug(heading);
}
