import { statSync } from 'node:fs';
import { historyOf } from '../actions/history.ts';
import { staleness } from '../actions/staleness.ts';
import { MemdreamError } from '../errors.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import { historyText } from '../report/history-text.ts';
import { type ExitCode, print, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

const NOTE_IN_MEMORY = /^((?:.*\/)?memor(?:y|ies))\/(.+)$/;

export default async function whyCommand(
  first: string | undefined,
  second: string | undefined,
  flags: TargetFlags,
): Promise<ExitCode> {
  const [target, note] = second === undefined ? split(first ?? '') : [first, second];
  if (!note) throw new MemdreamError('Name a note: memdream why [TARGET] NOTE.');
  const { opened, view } = openTarget(target, flags);
  const history = historyOf(await staleness(opened), opened.store, note);
  print(flags.json, history, () => historyText(history, view));
  warnOf(opened.lastReading?.warnings);
  return 0;
}

/** Splits a shell-completed path into a memory folder and a note. Any other word names a note of this project. */
function split(word: string): [target: string | undefined, note: string | undefined] {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (isFolder(word) && (word.includes('/') || isNamedMemory(word))) return [word, undefined];
  const [, memory, note] = NOTE_IN_MEMORY.exec(word) ?? [];
  return memory && isFolder(memory) ? [memory, note] : [undefined, word];
}
