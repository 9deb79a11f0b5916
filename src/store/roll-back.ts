import { isUtf8 } from 'node:buffer';
import { diffLines } from 'diff';
import { MemdreamError } from '../errors.ts';
import { applyEdit, replacements } from '../memory/edits.ts';
import type { Splice } from '../text/spans.ts';
import { create, holds, readPlainFile, remove, statOf, writeNew } from './disk.ts';
import type { Journal, JournalFile } from './journal.ts';
import { move } from './open-elsewhere.ts';
import { replace, retire } from './swap.ts';

type File = Journal['files'][number] & JournalFile;

/** Decides from the temporary files, because the agent may have changed the note's text since. */
export function wasWritten({ before, after, staged, kept }: File): boolean {
  if (before === undefined) return statOf(staged)?.nlink !== 1;
  return statOf(kept) !== undefined && (after === undefined || !statOf(staged));
}

/** If someone has deleted all temporary files, rebuilds the saved old files from the journal and the notes. */
export function restoreKept(files: File[]): void {
  if (files.some(({ staged, kept }) => statOf(staged) ?? statOf(kept))) return;
  for (const file of files) {
    const { target, before, after } = file;
    if (before === undefined) continue;
    const current = readPlainFile(target)?.toString();
    const edited = current !== undefined && after !== undefined;
    if (edited ? (withoutChange(current, before, after) ?? current) !== current : current === after) keep(file, before);
  }
}

/** Reverts the written files, last first, and keeps the agent's later edits. Safe to repeat after a crash. */
export function rollBack(files: File[]): void {
  for (const file of files.filter(wasWritten).reverse()) {
    if (takeBack(file)) continue;
    throw new MemdreamError(
      `An unfinished write cannot be rolled back, because ${file.target} has changed since. Nothing is lost: ` +
        `its earlier text is in ${file.kept}. Copy what you need from there, delete that file, and run again.`,
    );
  }
}

function takeBack(file: File): boolean {
  const { target, before, after, kept, spare } = file;
  if (before === undefined) {
    // A new note that the agent has added to stays, since a duplicate is better than a loss.
    if (after !== undefined) retire(target, after, spare);
    return true;
  }
  if (after === undefined) return create(target, kept) || statOf(target)?.ino === statOf(kept)?.ino;

  if (!statOf(target)) return true;
  const bytes = readPlainFile(target);
  if (!bytes || !isUtf8(bytes)) return false;
  const current = bytes.toString();
  remove(spare);
  if (current !== after) {
    const text = withoutChange(current, before, after);
    if (text === undefined) return false;
    if (!holds(kept, text)) keep(file, text);
  }
  return replace(target, current, kept, spare) || !statOf(kept);
}

function keep({ target, kept, spare }: File, text: string): void {
  remove(spare);
  writeNew(spare, text, statOf(target) ?? {});
  move(spare, kept);
}

/** Removes the change from `before` to `after` from `current`. Returns undefined if later edits overlap it. */
function withoutChange(current: string, before: string, after: string): string | undefined {
  if (current.startsWith(before) && (before.length > after.length || !current.startsWith(after))) return current;
  if (current.startsWith(after)) return before + current.slice(after.length);
  let text: string | undefined = current;
  for (const edit of replacements('', after, lineSplices(after, before))) text = applyEdit(text, edit)?.text;
  return text;
}

function lineSplices(from: string, to: string): Splice[] {
  const splices: Splice[] = [];
  let at = 0;
  for (const { added, removed, value } of diffLines(from, to)) {
    const end = added ? at : at + value.length;
    if (added || removed) {
      const last = splices.at(-1)?.end === at ? splices.pop() : undefined;
      splices.push({ start: last?.start ?? at, end, text: (last?.text ?? '') + (added ? value : '') });
    }
    at = end;
  }
  return splices;
}
