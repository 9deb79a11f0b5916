import { Query } from '../agent/search-query.ts';
import { Shortlist } from '../agent/search-shortlist.ts';
import { MemdreamError } from '../errors.ts';
import type { Folder } from '../memory/folder.ts';
import { field, readHeader } from '../memory/header.ts';
import { entriesByNote } from '../memory/index/entries.ts';
import { stem } from '../memory/note.ts';
import { redact } from '../model/redact.ts';
import type { FoundNote, Hit } from '../report/html/notes.ts';
import { folded, matches } from '../report/html/paging.ts';
import { withoutMarkup } from '../report/html/prose.ts';
import type { NoteStatus } from '../staleness/status.ts';
import { lineNumber } from '../text/spans.ts';
import { clip } from '../text/wording.ts';

interface Candidate {
  note: NoteStatus;
  text: string;
  /** The path, the titles and the description, redacted, one on each line. */
  title: string;
}

/** How many characters of a passage are shown around the word that matches. */
const AROUND = { before: 45, after: 75 };

/**
 * Searches notes as `memdream search` does. That search ignores stop words and punctuation, and a title may have nothing
 * else, so a note whose name has the very words that were typed is found too, and comes first.
 */
export async function searchNotes(folder: Folder, notes: NoteStatus[], typed: string): Promise<FoundNote[]> {
  const candidates = await candidatesOf(folder, notes);
  const ranked = await rank(candidates, typed);
  const phrase = folded(typed);
  const names = new Map(candidates.map((each) => [each, each.title.split('\n').map(folded)]));
  const inOrder = [...new Set([...ranked.keys(), ...candidates])];
  const found = new Set([
    ...inOrder.filter((each) => names.get(each)?.includes(phrase)),
    ...inOrder.filter((each) => names.get(each)?.some((name) => name.includes(phrase))),
    ...ranked.keys(),
    ...candidates.filter(({ title }) => matches(title, typed)),
  ]);
  return [...found].map((each) => ({ ...each.note, hit: ranked.get(each) }));
}

async function candidatesOf(folder: Folder, notes: NoteStatus[]): Promise<Candidate[]> {
  const entries = entriesByNote(folder);
  const files = notes.flatMap((note) => {
    const file = folder.get(note.path);
    if (!file) return [];
    const labels = (entries.get(note.path) ?? []).map(({ link }) => link.label);
    const names = [note.path, stem(note.path), file.title, field(file.header, 'name'), ...labels, note.description];
    const forms = names.flatMap((name) => (name ? [name, withoutMarkup(name).replace(/[`\\]/g, '')] : []));
    return { note, text: file.text.normalize(), title: [...new Set(forms)].join('\n') };
  });
  const titles = await redact(files.map(({ title }) => title));
  return files.map((file, i) => ({ ...file, title: titles[i] ?? '' }));
}

/** The matching notes, best first, each with its best passage if its text has one. */
async function rank(candidates: Candidate[], typed: string): Promise<Map<Candidate, Hit | undefined>> {
  const query = parsed(typed);
  if (!query) return new Map();
  const shortlist = new Shortlist<Candidate>(query);
  for (const candidate of candidates) shortlist.offer(candidate, candidate.text);
  const hits = await shortlist.best(candidates.length, shortlist.bestWeight);
  return new Map(
    hits.map(({ item, at, excerpt }) => {
      // The description is shown already, and the rest of the frontmatter is no prose.
      const isInBody = at >= readHeader(item.text).end;
      return [item, isInBody ? hitIn(withoutMarkup(excerpt), query, lineNumber(item.text, at)) : undefined];
    }),
  );
}

function hitIn(excerpt: string, query: Query, line: number): Hit | undefined {
  const { at, terms } = query.passage(excerpt, AROUND.before + AROUND.after);
  if (terms.length === 0) return undefined;
  const [word = ''] = /^[\p{L}\p{N}\p{M}]{1,30}/u.exec(excerpt.slice(at)) ?? [];
  const cut = Math.max(0, at - AROUND.before);
  const before = cut > 0 ? excerpt.slice(cut, at).replace(/^(?:\S{0,15} |\p{Cs})?/u, '…') : excerpt.slice(0, at);
  return { line, before, word, after: clip(excerpt.slice(at + word.length), AROUND.after) };
}

function parsed(typed: string): Query | undefined {
  try {
    return new Query(typed);
  } catch (error) {
    if (error instanceof MemdreamError) return undefined;
    throw error;
  }
}
