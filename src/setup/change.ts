import { accessSync, constants, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { realIfExists } from '../namespace/paths.ts';
import { holds, remove, statOf, writeNew, writeWhole } from '../store/disk.ts';
import { move } from '../store/open-elsewhere.ts';

/** One thing that `setup` does to the machine. Planning it changes nothing. */
export interface Change {
  action: 'create' | 'change' | 'delete' | 'run';
  /** A file's path, or a command. */
  target: string;
  /** What is added (`+`) and taken out (`-`). The rest of a user's file is never shown, as it may hold keys. */
  lines: string[];
  /** Where the file is copied first. */
  backup?: string | undefined;
  apply: () => void | Promise<void>;
}

export const BACKUP_SUFFIX = '.memdream-backup';

/** The text of a file, or undefined if there is none. */
export function textOf(path: string): string | undefined {
  if (!statOf(path)) return undefined;
  if (!existsSync(path)) throw new MemdreamError(`${path} is a symlink that leads nowhere. Repair or remove it.`);
  if (!statSync(path).isFile()) throw new MemdreamError(`${path} is not a file. Move it away.`);
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (Buffer.from(text).equals(bytes)) return text;
  throw new MemdreamError(`${path} is not UTF-8 text, and was left as it is. Save it as UTF-8.`);
}

/** Makes a file that is wholly memdream's hold `text` or, with no text, deletes it. */
export function ownFile(path: string, text: string | undefined, mode = 0o644): Change[] {
  if (holds(path, text) && (text === undefined || (statSync(path).mode & mode & 0o100) === (mode & 0o100))) return [];
  if (text === undefined) return [{ action: 'delete', target: path, lines: [], apply: () => remove(path) }];
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => `+ ${line}`);
  const apply = (): void => void replaceFile(path, text, { mode });
  return [{ action: existsSync(path) ? 'change' : 'create', target: path, lines, apply }];
}

/** The new text of a file, or undefined to delete it. */
export type Edit = (text: string | undefined) => { text: string | undefined; lines: string[] };

const MAX_TRIES = 5;

/**
 * Edits a file that the user owns, through any symlink and keeping its mode. The edit is made again on the text as it
 * is at the moment of writing, because another program may have rewritten the file since it was planned.
 */
export function usersFile(path: string, edit: Edit, { backsUp }: { backsUp: boolean }): Change[] {
  const before = textOf(path);
  const planned = edit(before);
  if (planned.text === before) return [];
  if (before !== undefined) assertWritable(path);
  const backup = backsUp && before !== undefined ? path + BACKUP_SUFFIX : undefined;
  const apply = (): void => {
    for (let tries = 0; tries < MAX_TRIES; tries++) if (tryEdit(path, edit, backup)) return;
    throw new MemdreamError(`Another program keeps rewriting ${path}. Close Claude Code.`);
  };
  const action = before === undefined ? 'create' : planned.text === undefined ? 'delete' : 'change';
  return [{ action, target: path, lines: planned.lines, backup, apply }];
}

function tryEdit(path: string, edit: Edit, backup: string | undefined): boolean {
  const [real, before] = [realIfExists(path), textOf(path)];
  const { text } = edit(before);
  if (text === before) return true;
  if (backup && before !== undefined) writeWhole(backup, before);
  if (text !== undefined) return replaceFile(real, text, statOf(real) ?? { mode: 0o600 }, () => holds(real, before));
  remove(path);
  return true;
}

function replaceFile(
  path: string,
  text: string,
  ownership: { mode: number },
  isStillWanted = (): boolean => true,
): boolean {
  const draft = `${path}.memdream-${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeNew(draft, text, ownership);
    if (!isStillWanted()) return false;
    move(draft, path);
    return true;
  } finally {
    remove(draft);
  }
}

/** Renaming over a read-only file would succeed, but whoever made it read-only did not want that. */
function assertWritable(path: string): void {
  const real = realIfExists(path);
  try {
    for (const each of [real, dirname(real)]) accessSync(each, constants.W_OK);
    if (statSync(real).mode & 0o200) return;
  } catch (error) {
    if (!errorCode(error)) throw error;
  }
  throw new MemdreamError(`${path} is read-only, and was left as it is. Make it and its folder writable.`);
}
