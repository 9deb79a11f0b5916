import { blocksOf } from '../../memory/blocks.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { asTitle } from '../../memory/index/entries.ts';
import { entryWriter } from '../../memory/index/new-entry.ts';
import { firstPage, moveToPages, pointerLine, UNLISTED } from '../../memory/index/pages.ts';
import { entryPlacer, placeFor } from '../../memory/index/place.ts';
import { unreachable } from '../../memory/link-graph.ts';
import { Note } from '../../memory/note.ts';
import type { Finding, Fix, Fixable } from '../../state/finding.ts';
import { compareText, groupBy } from '../../text/lists.ts';
import { lineEnd, lineNumber, withLineEnds } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';
import { type Background, chooseEntries, entryKey } from './newcomers.ts';

export const MISSING_INDEX = defineKind('missing-index', { title: 'New index', isSingular: true });
export const UNREACHABLE = defineKind('unreachable-note', { title: 'New index entries', isSingular: true });

export const BACKLOG = defineKind('unlisted-notes', { title: 'Listed on a linked page', isSingular: true });

export function reportUnreachable(folder: Folder): Finding[] {
  const lost = unlisted(folder);
  if (!folder.index && lost.length > 0) {
    const message = `There is no index, so an agent starts without knowing of ${count(lost.length, 'note')}.`;
    return [{ rule: MISSING_INDEX.rule, note: folder.layout.index, line: 1, message, evidence: [] }];
  }
  return lost.map((note) => ({
    rule: UNREACHABLE.rule,
    note: note.path,
    line: 1,
    message: 'No chain of links from the index leads here.',
    evidence: [],
  }));
}

/**
 * Makes each note reachable: by an entry in the index if it has a claim to one, and otherwise through a linked page.
 * A folder without an index gets one. Each finding must be tried on `folder` before the next is taken.
 */
export function* addEntries(folder: Folder, background: Background): Generator<Fixable> {
  const all = unlisted(folder).filter(({ path }) => ![entryKey(path), pageKey(path)].some(background.wasRejected));
  // Link unreachable index pages first, since they may list all the other notes.
  const pages = all.filter((note) => note.role === 'page');
  const lost = (pages.length > 0 ? outermost(pages) : all).sort((a, b) => rank(b) - rank(a));
  if (lost.length === 0) return;

  const { index } = folder;
  if (!index) {
    const message = `There was no index. The new one lists ${count(lost.length, 'note')}.`;
    const path = folder.layout.index;
    const edits: Edit[] = [{ op: 'create', path, text: `# Memory\n\n${listOf(folder, lost)}` }];
    yield { rule: MISSING_INDEX.rule, note: path, line: 1, message, evidence: [], fix: fixFor(lost, entryKey, edits) };
    return;
  }
  const place = entryPlacer(folder, index);
  const pointer = missingPointer(folder, index);
  const entered =
    pages.length > 0
      ? lost
      : chooseEntries(folder, lost, background, (notes, leavesSome) =>
          Buffer.byteLength(
            place(notes, leavesSome ? pointer : '')
              .map(({ text }) => text)
              .join(''),
          ),
        );
  if (entered.length > 0) {
    const additions = place(entered);
    const message = `Added ${count(entered.length, 'note')} that the index did not lead to.`;
    const line = lineNumber(index.text, Math.min(...additions.map(({ start }) => start)));
    const fix = fixFor(entered, entryKey, replacements(index.path, index.text, additions));
    yield { rule: UNREACHABLE.rule, note: index.path, line, message, evidence: [], fix };
  }
  const rest = lost.filter((note) => !entered.includes(note));
  if (rest.length > 0) yield listOnPage(folder, folder.index ?? index, rest, background);
}

function listOnPage(folder: Folder, index: Note, notes: Note[], { wasListed }: Background): Fixable {
  const list = new Note(index.path, withLineEnds(listOf(folder, notes), lineEnd(index.text)));
  const pointer = missingPointer(folder, index);
  const addition = placeFor(index, pointer);
  const edits = [
    ...moveToPages(folder, list, UNLISTED, blocksOf(list), ({ kind }) => kind !== 'blank'),
    ...replacements(index.path, index.text, pointer ? [addition] : []),
  ];
  const removed = notes.filter(({ path }) => wasListed(path)).length;
  const why =
    removed > 0
      ? ` The index had led to ${removed === notes.length && removed === 1 ? 'it' : `${removed} of them`} before, and a removed entry is not put back.`
      : '';
  const message = `Listed ${count(notes.length, 'note')} in ${firstPage(folder, UNLISTED)}, which the index links to but which is not loaded.${why}`;
  const line = lineNumber(index.text, addition.start);
  return { rule: BACKLOG.rule, note: index.path, line, message, evidence: [], fix: fixFor(notes, pageKey, edits) };
}

/** The line that links to the page of unlisted notes, or nothing if the index or one of its pages has that link. */
function missingPointer(folder: Folder, index: Note): string {
  const page = firstPage(folder, UNLISTED);
  const isLinked = folder.get(page) && !unreachable(folder).some(({ path }) => path === page);
  return isLinked || index.links.some(({ target }) => target === page) ? '' : `${pointerLine(UNLISTED, page)}\n`;
}

function pageKey(path: string): string {
  return `unlisted-notes:${path}`;
}

function fixFor(notes: Note[], keyOf: (path: string) => string, edits: Edit[]): Fix {
  return { edits, level: 'structure', keys: notes.map(({ path }) => keyOf(path)) };
}

/** Leaves out the pages that continue another, which links to them. */
function outermost(pages: Note[]): Note[] {
  const paths = new Set(pages.map(({ path }) => path));
  return pages.filter(({ path }) => !/-\d+\.md$/.test(path) || !paths.has(path.replace(/-\d+\.md$/, '.md')));
}

/** Lists notes in the index, if there is one. */
export function entriesFor(folder: Folder, notes: Note[]): Edit[] {
  const { index } = folder;
  return index ? replacements(index.path, index.text, entryPlacer(folder, index)(notes)) : [];
}

function unlisted(folder: Folder): Note[] {
  const isListed = folder.index !== undefined || (folder.layout.needsIndex && !folder.indexUnread);
  return isListed ? unreachable(folder) : [];
}

function rank(note: Note): number {
  return Number(note.pinned) * 2 + Number(note.personal);
}

/** Each directory gets a section. */
function listOf(folder: Folder, notes: Note[]): string {
  const write = entryWriter(folder);
  const directories = groupBy(notes, ({ path }) => path.slice(0, path.lastIndexOf('/') + 1));
  return [...directories]
    .sort(([a], [b]) => compareText(a, b))
    .map(
      ([directory, inside]) =>
        (directory && `## ${asTitle(directory)}\n`) + inside.map((note) => `${write(note)}\n`).join(''),
    )
    .join('\n');
}
