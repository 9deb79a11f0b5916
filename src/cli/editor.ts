import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { draftOf } from '../actions/edit.ts';
import { EditRefused } from '../actions/refusals.ts';
import { review } from '../actions/review.ts';
import { errorMessage, MemdreamError } from '../errors.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { ManualRun } from '../state/runs.ts';
import { newEditFile } from '../store/edit-files.ts';
import { shellWord } from '../text/wording.ts';
import { fromEditFile, toEditFile } from './edit-file.ts';

export const UNCHANGED =
  'The text was not changed, so nothing was saved. An editor that opens a window must wait, as in EDITOR="code --wait".';

const GONE = 'The file that you were editing was removed, as by a `forget` or an `erase`. Nothing was saved.';
const IS_WINDOWS = process.platform === 'win32';

/**
 * Lets a person edit a held change or a note in their editor, and saves the result as a run. Returns undefined if they
 * changed nothing. If this throws after something was typed, the message names the file that still has it.
 */
export async function editAndSave(
  opened: OpenNamespace,
  id: string,
  wantsAnotherTry: (refusal: string) => Promise<boolean>,
): Promise<ManualRun | undefined> {
  const editor = editorCommand();
  let draft = await draftOf(opened, id);
  const file = newEditFile(opened.store, draft.note);
  const blank = toEditFile(draft);
  let untouched = blank;
  writeFileSync(file, blank);
  let hasTyping = false;
  try {
    for (;;) {
      const failure = runEditor(editor, file);
      hasTyping = existsSync(file);
      if (!hasTyping) throw new MemdreamError(GONE);
      const typed = readFileSync(file, 'utf8');
      hasTyping = typed !== blank;
      if (failure) throw new MemdreamError(`${failure} Nothing was saved.`);
      if (!hasTyping) return undefined;
      if (typed === untouched) throw new MemdreamError('The text was left as it is, so nothing was saved.');
      try {
        const run = await review(opened, { edit: [fromEditFile(draft, typed)] });
        hasTyping = false;
        return run;
      } catch (error) {
        if (!(error instanceof MemdreamError) || !(await wantsAnotherTry(error.message))) throw error;
        if (!(error instanceof EditRefused) || error.fault !== 'changed') continue;
        // If the held change no longer fits, what is left to edit is its note.
        draft = await draftOf(opened, id).catch(() => draftOf(opened, draft.note));
        untouched = toEditFile(draft, typed);
        writeFileSync(file, untouched);
      }
    }
  } catch (error) {
    if (!hasTyping) throw error;
    throw new MemdreamError(`${errorMessage(error)}\nWhat you typed is kept in ${file}.`, { cause: error });
  } finally {
    if (!hasTyping) rmSync(dirname(file), { recursive: true, force: true });
  }
}

function editorCommand(): string {
  const named = process.env.VISUAL?.trim() || process.env.EDITOR?.trim();
  if (named) return named;
  if (process.stdin.isTTY) return IS_WINDOWS ? 'notepad' : 'vi';
  throw new MemdreamError('No editor is named. Set VISUAL or EDITOR, as in EDITOR="code --wait".');
}

/** Returns what went wrong, if anything did. The command goes through the shell, as it may have arguments. */
function runEditor(editor: string, file: string): string | undefined {
  const line = `${editor} ${IS_WINDOWS ? `"${file}"` : shellWord(file)}`;
  // Standard output is for the result, unless it is the terminal that the editor draws on.
  const output = process.stdout.isTTY ? 'inherit' : 2;
  const { status, signal, error } = spawnSync(line, { shell: true, stdio: ['inherit', output, 'inherit'] });
  if (status === 0) return undefined;
  if (error || status === 127) return `The editor "${editor}" could not be started. Check VISUAL and EDITOR.`;
  return `The editor "${editor}" ended with ${signal ?? `status ${status}`}.`;
}
