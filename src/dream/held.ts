import { claimKeys } from '../memory/claims.ts';
import { type Edit, replacements } from '../memory/edits.ts';
import type { Folder } from '../memory/folder.ts';
import { entriesByNote } from '../memory/index/entries.ts';
import { kindOf } from '../passes/all.ts';
import type { PassContext } from '../passes/pass.ts';
import { holdIfTooMuch } from '../passes/removal-limit.ts';
import type { Fixable } from '../state/finding.ts';
import type { Held, Proposal, State } from '../state/state.ts';

/** Offers the changes that earlier runs held. `edited` are the notes that someone else has changed since. */
export function restoreHeld(context: PassContext, edited: Set<string>): void {
  const { plan, state } = context;
  for (const proposal of state.held.flatMap((held) => held.proposal ?? [])) {
    // The edits may still apply, but a correction depends on its whole lines, and a merge on the whole of both notes.
    const isOutdated = proposal.notes.some((path) => edited.has(path)) && !keepsItsLines(plan.folder, proposal);
    const finding = isOutdated ? undefined : currentForm(plan.folder, proposal);
    if (!finding) requeueAfterEdit(state, proposal, plan.folder);
    else {
      const checked = kindOf(finding).rebuild ? holdIfTooMuch(plan.folder, finding) : finding;
      context.propose(checked, { ...proposal, carried: true });
    }
  }
}

export function keepsItsLines(folder: Folder, { finding, notes }: Proposal): boolean {
  const files = [...notes.flatMap((path) => folder.get(path) ?? []), ...folder.indexFiles];
  const lines = new Set(files.flatMap(({ text }) => claimKeys(text)));
  return finding.fix.claims?.every((key) => lines.has(key)) ?? false;
}

/** The edits of a stored proposal for the folder as it is now. */
export function currentForm(folder: Folder, proposal: Proposal): Fixable | undefined {
  const { rebuild } = kindOf(proposal.finding);
  return rebuild ? rebuild(folder, proposal) : relocated(folder, proposal.finding);
}

export function isSame({ change, keys }: Held, { rule, fix }: Fixable): boolean {
  return rule === change.rule && (kindOf(change).isSingular || fix.keys.join() === keys.join());
}

/** Gives a proposal whose text has changed back to the pass that made it. */
export function requeue(state: State, proposal: Proposal): void {
  kindOf(proposal.finding).requeue?.(state, proposal);
}

/** The same, for a held proposal that an edit by hand has made unusable. That edit may have been the correction. */
export function requeueAfterEdit(state: State, proposal: Proposal, folder: Folder): void {
  const overtaken = isCorrectedByHand(folder, proposal) || undefined;
  requeue(state, { ...proposal, suspects: proposal.suspects.map((suspect) => ({ ...suspect, overtaken })) });
}

/**
 * Whether each wrong phrase is gone, or the line that had it now has the right one. The old words may still be there,
 * as in "Postgres 17, which replaced Postgres 15".
 */
export function isCorrectedByHand(folder: Folder, proposal: Proposal): boolean {
  const { note, fix } = proposal.finding;
  if (!fix.claims || keepsItsLines(folder, proposal)) return false;
  const own = fix.edits.filter(({ path }) => path === note);
  return (own.length > 0 ? own : fix.edits).every((edit) => {
    if (edit.op !== 'replace') return false;
    const lines = folder.get(edit.path)?.text.split('\n') ?? [];
    const [old = '', now = ''] = [edit.old, edit.new].map((words) => words.trim().split(/\r?\n/)[0]);
    // The right words may be a part of the wrong ones, as "obtained" is of "not obtained".
    const hasRightWords = (line: string): boolean => !old.includes(now) && line.includes(now);
    return old ? lines.filter((line) => line.includes(old)).every(hasRightWords) : lines.some(hasRightWords);
  });
}

/** While a change was held, the index may have moved its lines to one of its pages. */
function relocated(folder: Folder, finding: Fixable): Fixable {
  const places = folder.indexFiles.map((file) => file.path);
  if (folder.preview(finding.fix.edits)) return finding;
  const edits = finding.fix.edits.map((edit) => {
    const options = places.includes(edit.path) ? [edit, ...places.map((path) => ({ ...edit, path }))] : [];
    return options.find((option) => folder.preview([option])) ?? inEntry(folder, finding, edit) ?? edit;
  });
  return { ...finding, fix: { ...finding.fix, edits } };
}

/** Places an edit anew in the note's index entry, which says the same as before but may link to a new name. */
function inEntry(folder: Folder, { note }: Fixable, edit: Edit): Edit | undefined {
  if (edit.op !== 'replace' || edit.old === '' || edit.path === note) return undefined;
  const afterLink = edit.prefix.slice(Math.max(0, edit.prefix.lastIndexOf(')'), edit.prefix.lastIndexOf(']]')));
  const restOfLine = edit.suffix.replace(/(?<=\n).*/s, '');
  const found = (entriesByNote(folder).get(note) ?? []).flatMap(({ file, start, end }) => {
    const [before, after, ...more] = file.text.slice(start, end).split(edit.old);
    if (!before?.endsWith(afterLink) || !after?.startsWith(restOfLine) || more.length > 0) return [];
    const at = start + before.length;
    return replacements(file.path, file.text, [{ start: at, end: at + edit.old.length, text: edit.new }]);
  });
  return found.length === 1 ? found[0] : undefined;
}
