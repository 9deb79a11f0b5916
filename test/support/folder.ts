import { invert } from '../../src/memory/edits.ts';
import { Folder } from '../../src/memory/folder.ts';
import { Note } from '../../src/memory/note.ts';
import { fitIndex } from '../../src/passes/index/budget.ts';
import { addEntries } from '../../src/passes/index/entries.ts';
import { repairLinks } from '../../src/passes/links/findings.ts';
import { identicalNotes } from '../../src/passes/merge/identical.ts';

export const NOTHING_KNOWN = { moves: [], linkVerdicts: [] };

export function folderOf(files, unread = [], layout = undefined) {
  return new Folder(
    Object.entries(files).map(([path, text]) => new Note(path, text)),
    unread,
    layout,
  );
}

export function filesOf(folder) {
  return Object.fromEntries(folder.files.map(({ path, text }) => [path, text]));
}

export function noteWith(fields, body) {
  const header = Object.entries(fields).map(([key, value]) => `${key}: ${value}\n`);
  return `---\n${header.join('')}---\n${body}\n`;
}

/** Applies each fix whose edits still fit, and returns those findings with the applied edits as `landed`. */
export function applyFixes(folder, findings) {
  return Array.from(findings, (finding) => {
    const landed = finding.fix && folder.apply(finding.fix.edits);
    return landed ? [{ ...finding, landed: landed.edits }] : [];
  }).flat();
}

/** Repeats the passes that need no model until they change nothing more. `removed` are notes that once had an entry. */
export function tidy(folder, removed = []) {
  const original = folder.copy();
  const changes = [];
  const moves = () => changes.flatMap(({ fix }) => fix.moves ?? []);
  const passes = [
    () => identicalNotes(folder),
    () => repairLinks(folder, { moves: moves(), linkVerdicts: [] }, false),
    () => addEntries(folder, { original, wasListed: (path) => removed.includes(path), wasRejected: () => false }),
    () => fitIndex(folder, 'key'),
  ];
  for (let round = 0; round < 10; round++) {
    const before = changes.length;
    for (const pass of passes) changes.push(...applyFixes(folder, pass()));
    if (changes.length === before) return changes;
  }
  throw new Error('The passes do not settle.');
}

/** Undoes the changes in reverse order, and returns those that could not be undone. */
export function undo(folder, changes) {
  return changes.toReversed().filter(({ landed }) => !folder.apply(invert(landed)));
}
