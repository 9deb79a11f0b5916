import type { Edit } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { entriesByNote } from '../memory/index/entries.ts';
import { removeEntries } from '../memory/index/remove.ts';
import { inboundLinks } from '../memory/link-graph.ts';
import type { Link } from '../memory/links.ts';
import type { Note } from '../memory/note.ts';
import { ARCHIVE } from '../passes/archive/pass.ts';
import { CONFIRMATION } from '../passes/kind.ts';
import { repairLinks, spliceLinks } from '../passes/links/findings.ts';
import { isPastItsDate } from '../staleness/expiry.ts';
import type { Assessor, NoteStatus } from '../staleness/status.ts';
import type { Fixable, Move } from '../state/finding.ts';
import { personsQuote } from '../state/persons-word.ts';
import { digest } from '../text/digest.ts';
import { linesAround, type Splice } from '../text/spans.ts';

/** A note that may be wrong, with no correction to offer. It can always be edited. */
export interface WaitingDoubt {
  /** It stays the same when the note is renamed, and changes when the reasons do. */
  id: string;
  note: string;
  /** Why the note is in doubt. Settling the doubt answers all of them. */
  reasons: string[];
  /** The start of the note's body, redacted, to judge it by. */
  opening: string;
  /** False if the note's `expires:` is past or unclear, which only an edit mends. */
  canConfirm: boolean;
  /** False for the index and its pages. */
  canArchive: boolean;
}

const OPENING = { lines: 20, width: 600 };

/** `folder` is the redacted one. */
export function doubtsAmong(statuses: NoteStatus[], folder: Folder, assessor: Assessor, moves: Move[]): WaitingDoubt[] {
  return statuses.flatMap(({ path, status, reason }) => {
    const file = folder.get(path);
    if (status !== 'doubtful' || !file) return [];
    const stated = assessor.doubtsOn(file);
    const reasons = stated.length > 0 ? stated : [reason];
    const id = digest([firstName(moves, path), ...reasons].join('\n')).slice(0, 7);
    return {
      id,
      note: path,
      reasons,
      opening: openingOf(file),
      canConfirm: !isPastItsDate(file),
      canArchive: file.role === 'note',
    };
  });
}

function openingOf({ body }: Note): string {
  const lines = body.trim().split(/\r?\n/, OPENING.lines + 1);
  const shown = lines
    .slice(0, OPENING.lines)
    .map((line) => (line.length > OPENING.width ? `${line.slice(0, OPENING.width)}…` : line));
  return [...shown, ...(lines.length > shown.length ? ['…'] : [])].join('\n');
}

function firstName(moves: Move[], path: string): string {
  const names = new Set([path]);
  for (const name of names) names.add(moves.find(({ to }) => to === name)?.from ?? name);
  return [...names].at(-1) ?? path;
}

/** A person's word that a note is still true. It changes no file. */
export function confirmation({ path }: Note, reasons: string[], time: string): Fixable {
  return {
    rule: CONFIRMATION.rule,
    note: path,
    line: 1,
    message: withDoubt('A person confirmed that it is still true.', reasons),
    evidence: [personsQuote(path, 1, 'Still true.', time)],
    fix: { edits: [], level: 'stated', keys: [] },
  };
}

/** Moves a note to the archive. Its index entries go, and other links to it become plain text, except in pinned notes. */
export function archiving(original: Folder, { path, text }: Note, reasons: string[], moves: Move[]): Fixable {
  const folder = original.copy();
  const relinking = relinkTo(folder, path, moves);
  const entries = (entriesByNote(folder).get(path) ?? []).filter(({ plain }) => plain);
  const unlisting = removeEntries(folder, entries);
  folder.apply(unlisting);
  // A hub is derived from its notes, and drops the line by itself.
  const links = (inboundLinks(folder, [path]).get(path) ?? []).filter(
    ({ from }) => from.path !== path && !from.pinned && from.role !== 'hub',
  );
  const unlinking = spliceLinks(links, ({ from, link }) => asPlainText(from, link));
  const edits: Edit[] = [...relinking, ...unlisting, ...unlinking, { op: 'delete', path, text }];
  const message = withDoubt('A person moved it to the archive.', reasons);
  return { rule: ARCHIVE.rule, note: path, line: 1, message, evidence: [], fix: { edits, level: 'stated', keys: [] } };
}

/** Points the links that still use a former name at the note, so that they go with it. Returns the edits that it made. */
function relinkTo(folder: Folder, path: string, moves: Move[]): Edit[] {
  const isEditable = (edit: Edit): boolean => edit.path !== path && !folder.get(edit.path)?.pinned;
  return repairLinks(folder, { moves, linkVerdicts: [] }, true)
    .filter(({ fix }) => fix.level === 'structure' && fix.keys.every((key) => key.endsWith(`:${path}`)))
    .flatMap(({ fix }) => folder.apply(fix.edits.filter(isEditable))?.edits ?? []);
}

function asPlainText({ text }: Note, link: Link): Splice {
  if (link.form === 'definition') return { ...linesAround(text, link), text: '' };
  return { start: link.start, end: link.end, text: link.label || link.target };
}

export function withDoubt(done: string, reasons: string[]): string {
  return reasons.length > 0 ? `${done} The doubt was: ${reasons.join(' ')}` : done;
}
