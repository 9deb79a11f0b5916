import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { appendLines, insertLines } from '../../memory/index/append.ts';
import { asTitle, newEntry } from '../../memory/index/entries.ts';
import { unreachable } from '../../memory/link-graph.ts';
import type { Note } from '../../memory/note.ts';
import type { Finding, Fix, Fixable } from '../../state/finding.ts';
import { compareText, groupBy } from '../../text/lists.ts';
import { lineNumber, type Splice } from '../../text/spans.ts';
import { count } from '../../text/wording.ts';
import { defineKind } from '../kind.ts';

const HEADING = 'Other notes';

export const MISSING_INDEX = defineKind('missing-index', { title: 'New index', isSingular: true });
export const UNREACHABLE = defineKind('unreachable-note', { title: 'New index entries', isSingular: true });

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

/** Gives an index entry to each note that the index does not lead to, and an index to a folder without one. */
export function addEntries(folder: Folder, wasRejected: (key: string) => boolean): Fixable[] {
  const keyOf = (note: Note): string => `unreachable-note:${note.path}`;
  const all = unlisted(folder).filter((note) => !wasRejected(keyOf(note)));
  // Link unreachable index pages first, since they may list all the other notes.
  const pages = all.filter((note) => note.role === 'page');
  const lost = (pages.length > 0 ? pages : all).sort((a, b) => rank(b) - rank(a));
  if (lost.length === 0) return [];
  const fix = (edits: Edit[]): Fix => ({ edits, level: 'structure', keys: lost.map(keyOf) });

  const { index } = folder;
  if (!index) {
    const message = `There was no index. The new one lists ${count(lost.length, 'note')}.`;
    const path = folder.layout.index;
    const edits: Edit[] = [{ op: 'create', path, text: newIndex(lost) }];
    return [{ rule: MISSING_INDEX.rule, note: path, line: 1, message, evidence: [], fix: fix(edits) }];
  }
  const addition = placeFor(index, entryLines(lost));
  const message = `Added ${count(lost.length, 'note')} that the index did not lead to.`;
  const line = lineNumber(index.text, addition.start);
  const edits = replacements(index.path, index.text, [addition]);
  return [{ rule: UNREACHABLE.rule, note: index.path, line, message, evidence: [], fix: fix(edits) }];
}

/** Lists notes in the index, if there is one. */
export function entriesFor({ index }: Folder, notes: Note[]): Edit[] {
  return index && notes.length > 0 ? replacements(index.path, index.text, [placeFor(index, entryLines(notes))]) : [];
}

function unlisted(folder: Folder): Note[] {
  const isListed = folder.index !== undefined || (folder.layout.needsIndex && !folder.indexUnread);
  return isListed ? unreachable(folder) : [];
}

function rank(note: Note): number {
  return Number(note.pinned) * 2 + Number(note.personal);
}

function entryLines(notes: Note[]): string {
  return notes.map((note) => `${newEntry(note)}\n`).join('');
}

/** Each directory gets a section. */
function newIndex(notes: Note[]): string {
  const directories = groupBy(notes, ({ path }) => path.slice(0, path.lastIndexOf('/') + 1));
  const sections = [...directories]
    .sort(([a], [b]) => compareText(a, b))
    .map(([directory, inside]) => `${directory && `## ${asTitle(directory)}\n`}${entryLines(inside)}`);
  return ['# Memory\n', ...sections].join('\n');
}

/** In an index with sections, new entries get their own section so that they do not seem part of the last one. */
function placeFor(index: Note, lines: string): Splice {
  const { headings } = index.outline;
  const own = headings.findIndex((heading) => heading.text === HEADING);
  const next = own === -1 ? undefined : headings[own + 1];
  if (next)
    return insertLines(index, index.text.indexOf('\n', index.text.slice(0, next.start).trimEnd().length) + 1, lines);
  const hasSections = headings.length > 1 || headings.some((heading) => heading.depth > 1);
  return appendLines(index, hasSections && own === -1 ? `## ${HEADING}\n${lines}` : lines);
}
