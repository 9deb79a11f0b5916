import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { listTranscripts, openUnread } from '../evidence/transcripts/listing.ts';
import type { Layout } from '../memory/layout.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { Problem } from '../problem.ts';
import { problemLine } from '../report/terminal.ts';
import { readFolder } from '../store/read-folder.ts';
import { shellWord } from '../text/wording.ts';
import type { Diagnoses } from './diagnoses.ts';

/** Windows has access lists instead, and reports the same mode for every user. */
export function hasModes(): boolean {
  return process.platform !== 'win32';
}

export function assertWritable(folder: string): void {
  try {
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    const code = errorCode(error);
    const asOwner = hasModes()
      ? `Run as its owner, who may need: chmod u+rwx ${shellWord(folder)}`
      : 'Run as its owner.';
    const step = code === 'EROFS' ? 'Mount it for writing.' : asOwner;
    throw new MemdreamError(`This user cannot write in ${folder} (${code}). ${step}`);
  }
}

/** Returns the number of notes. Notes are replaced by renaming, so only their folders need to be writable. */
export function checkMemory(found: Diagnoses, opened: OpenNamespace): number {
  const { name, memory } = opened.namespace;
  const { folder, problems } = readFolder(memory, layoutDespiteDamage(opened));
  for (const path of new Set([memory, ...folder.files.map(({ path }) => dirname(join(memory, path)))]))
    found.attempt('memory', () => assertWritable(path), name);
  for (const problem of problems) found.add('memory', resultOf(problem), problemLine(problem), name);
  return folder.notes.length;
}

/** Damaged state is diagnosed elsewhere, and must not stop the notes from being checked. */
function layoutDespiteDamage(opened: OpenNamespace): Layout | undefined {
  try {
    return opened.layout();
  } catch {
    return undefined;
  }
}

/** Returns the number of transcripts. Each is read only far enough to recognise its format. */
export function checkTranscripts(found: Diagnoses, { name, memory, transcripts, unnamed }: Namespace): number {
  const listed = listTranscripts(transcripts, memory, unnamed);
  const { unread, problems, warnings } = openUnread(listed.files, {}, memory);
  for (const problem of [...listed.problems, ...problems, ...warnings])
    found.add('transcripts', resultOf(problem), problemLine(problem), name);
  const missing = transcripts.filter((source) => !existsSync(source));
  for (const source of missing)
    found.add('transcripts', 'warning', `There is nothing at ${source}. Correct the path, unless it is to come.`, name);
  if (listed.files.length + listed.problems.length + missing.length === 0) {
    const message =
      'None found, so no note can be corrected from a conversation. Name them in the config, or with --transcripts.';
    found.add('transcripts', 'warning', message, name);
  }
  return unread.transcripts.length;
}

function resultOf({ rule }: Problem): 'wrong' | 'warning' {
  return rule.startsWith('unreadable-') ? 'wrong' : 'warning';
}
