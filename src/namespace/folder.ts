import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { findLayout } from '../store/find-layout.ts';
import { entriesOf, isWithin } from './paths.ts';

const NEXT_STEP = 'Name the folder that holds the notes, or give no folder to use the memory of the current project.';
const MEMORY_NAME = /^memor(?:y|ies)$/i;
const TRANSCRIPTS_NAME = /^(?:transcripts|chats|sessions)$/i;
const LOG_NAME = /(?:\.jsonl|\.ndjson|^conversations(?:-\d+)?\.json)(?:\.gz|\.zst)?$/i;
const NO_SIGN_OF_CODE = /\.md$|^LICEN[CS]E/i;

/** Resolves a memory folder to its real path. A dream rewrites Markdown, so broad folders such as home are refused. */
export function memoryFolder(path: string, places: { home: string; config: string }): string {
  if (!existsSync(path)) throw new MemdreamError(`There is no folder at ${path}. ${NEXT_STEP}`);
  return fitFolder(realpathSync.native(path), places, path);
}

/** Does the same for a path that is known to be real, and is shown as `path`. */
export function fitFolder(real: string, places: { home: string; config: string }, path: string = real): string {
  const unfit = whyUnfit(real, places);
  if (unfit) throw new MemdreamError(`${path} is ${unfit}, not a memory folder. ${NEXT_STEP}`);
  return real;
}

export function isFitFolder(real: string, places: { home: string; config: string }): boolean {
  return whyUnfit(real, places) === undefined;
}

export function isNamedMemory(path: string): boolean {
  return MEMORY_NAME.test(basename(path));
}

/** The parent may be a code project, so only what is named like a transcript is taken from it. */
export function transcriptsBeside(memory: string): string[] {
  const parent = dirname(memory);
  return entriesOf(parent).flatMap((entry) => {
    const path = join(parent, entry.name);
    if (entry.name.startsWith('.')) return [];
    if (entry.isFile()) return LOG_NAME.test(entry.name) ? [path] : [];
    if (!entry.isDirectory()) return [];
    if (TRANSCRIPTS_NAME.test(entry.name)) return [path];
    const hasSubagents = entriesOf(path).some((inner) => inner.isDirectory() && inner.name === 'subagents');
    return hasSubagents ? [join(path, 'subagents')] : [];
  });
}

function whyUnfit(folder: string, { home, config }: { home: string; config: string }): string | undefined {
  if (!statSync(folder).isDirectory()) return 'a file';
  if (dirname(folder) === folder) return 'the root of the file system';
  if (isWithin(home, folder)) return folder === home ? 'your home folder' : 'above your home folder';
  if (folder === config || folder === join(config, 'projects')) return "Claude Code's folder for all projects";
  if (!existsSync(join(folder, '.git')) || existsSync(join(folder, 'MEMORY.md'))) return undefined;
  // A workspace may contain code, because a dream touches only its memory files.
  return findLayout(folder, undefined).notesIn || isAllMarkdown(folder) ? undefined : 'a code repository';
}

function isAllMarkdown(folder: string): boolean {
  const visible = entriesOf(folder).filter(({ name }) => !name.startsWith('.'));
  return visible.every((entry) =>
    entry.isDirectory() ? isAllMarkdown(join(folder, entry.name)) : NO_SIGN_OF_CODE.test(entry.name),
  );
}
