import type { Edit } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { subjectsOf } from '../memory/subjects.ts';
import type { Fixable } from '../state/finding.ts';

const MAX_REMOVED = 0.25;

export const TOO_MUCH = "this run's changes would remove over a quarter of the memory";

/** In a folder this small, one honest correction or merge can be a quarter of the text. */
const FEW_SUBJECTS = 5;

/** Holds a change that removes too much by itself, before later passes can build on it. */
export function holdIfTooMuch(folder: Folder, finding: Fixable): Fixable {
  return isTooMuch(folder, removedBy(finding)) ? withHold(finding, TOO_MUCH) : finding;
}

export function isTooMuch(folder: Folder, removed: number): boolean {
  if (removed === 0) return false;
  const subjects = subjectsOf(folder);
  const total = subjects.reduce((sum, { file, text }) => sum + (file.role === 'note' ? file.text : text).length, 0);
  return subjects.length > FEW_SUBJECTS && removed > MAX_REMOVED * total;
}

export function removedBy({ fix }: Fixable): number {
  const removed = fix.edits.reduce((sum, edit) => sum - growth(edit), 0);
  return Math.max(0, removed);
}

export function withHold(finding: Fixable, hold: string | undefined): Fixable {
  return { ...finding, fix: { ...finding.fix, hold } };
}

function growth(edit: Edit): number {
  if (edit.op === 'replace') return edit.new.length - edit.old.length;
  return edit.op === 'create' ? edit.text.length : -edit.text.length;
}
