import { closeSync, fstatSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, MemdreamError } from '../errors.ts';
import { Folder } from '../memory/folder.ts';
import { isAppendOnly, isInMemory, type Layout, unlessDefault } from '../memory/layout.ts';
import { isRulePath, Note } from '../memory/note.ts';
import type { Problem } from '../problem.ts';
import { compareText } from '../text/lists.ts';
import { lineNumber } from '../text/spans.ts';
import { openPlainFile } from './disk.ts';
import { findLayout } from './find-layout.ts';
import { brokenLimit, MAX_NOTE_BYTES } from './note-limits.ts';

const MAX_NOTES = 50_000;
const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

interface Entry {
  path: string;
  kind: 'note' | 'attachment' | 'refused';
  problem?: Problem;
}

/** Reads every note under `memory`, a real path. A file that cannot be read is skipped and reported. */
export function readFolder(memory: string, chosen?: Layout): { folder: Folder; problems: Problem[] } {
  const layout = findLayout(memory, chosen);
  const notes: Note[] = [];
  const unread: string[] = [];
  const problems: Problem[] = [];
  for (const { path, kind, problem } of walk(memory, layout)) {
    const result = kind === 'note' ? readNote(memory, path) : problem;
    if (result instanceof Note) {
      notes.push(result);
    } else {
      unread.push(path);
      // An append-only file is not reported: no dream would edit it, and its owner may not be able to fix it.
      if (result && !isAppendOnly(path, layout)) problems.push(result);
    }
  }
  const folder = new Folder(notes, unread, layout);
  for (const { path, pin } of folder.files.filter((file) => !file.isReadOnly)) {
    if (pin.unclear) problems.push({ rule: 'unclear-pin', file: path, ...pin.unclear });
  }
  const { index } = layout;
  const agent = unlessDefault(layout) ? 'The agent' : 'Claude Code';
  for (const { path } of folder.files.filter((file) => file.role === 'index' && file.path !== index)) {
    const step = folder.get(index) ? `Move its text into ${index}` : `Rename it to ${index}`;
    problems.push({ rule: 'index-name', file: path, message: `${agent} loads only ${index}. ${step}.` });
  }
  return { folder, problems };
}

/** The Markdown files, with enough of their metadata to tell whether any has changed. */
export function listFolder(
  memory: string,
  layout: Layout = findLayout(memory, undefined),
): { path: string; size: number; mtimeMs: number; ctimeMs: number }[] {
  return walk(memory, layout).flatMap(({ path, kind }) => {
    if (kind !== 'note') return [];
    try {
      const { size, mtimeMs, ctimeMs } = lstatSync(`${memory}/${path}`);
      return [{ path, size, mtimeMs, ctimeMs }];
    } catch {
      return [];
    }
  });
}

function walk(memory: string, layout: Layout): Entry[] {
  const entries: Entry[] = [];
  const directories = [''];
  let notes = 0;
  for (const directory of directories) {
    try {
      for (const child of readdirSync(join(memory, directory), { withFileTypes: true })) {
        if (child.name.startsWith('.') || child.name === 'node_modules') continue;
        const path = directory ? `${directory}/${child.name}` : child.name;
        if (!isInMemory(path, layout) && !(child.isFile() && isRulePath(path)))
          entries.push({ path, kind: 'attachment' });
        else if (child.isDirectory()) directories.push(path);
        else if (child.isSymbolicLink()) entries.push({ path, kind: 'refused', problem: symlink(path) });
        else if (!/\.md$/i.test(path)) entries.push({ path, kind: 'attachment' });
        else if (++notes <= MAX_NOTES) entries.push({ path, kind: 'note' });
      }
    } catch (error) {
      if (!directory) throw noFolder(memory, error);
      const message = `This folder cannot be opened (${errorCode(error)}), so its notes were skipped. Check its permissions.`;
      entries.push({ path: directory, kind: 'refused', problem: unreadable(directory, message) });
    }
    if (notes > MAX_NOTES) {
      throw new MemdreamError(`${memory} holds more than 50,000 notes. Give the memory folder itself, not its parent.`);
    }
  }
  return entries.sort((a, b) => compareText(a.path, b.path));
}

function readNote(memory: string, path: string): Note | Problem {
  const text = readText(memory, path);
  if (typeof text !== 'string') return text;
  const limit = brokenLimit(text);
  if (limit) return { ...unreadable(path, limit.message), line: lineNumber(text, limit.at) };
  const note = new Note(path, text);
  if (!note.header.unclosed) return note;
  const message = 'The frontmatter opens with --- and never closes. Add a --- line after its last field.';
  return { rule: 'broken-header', file: path, line: lineNumber(text, text.indexOf('---')), message };
}

function readText(memory: string, path: string): string | Problem {
  const notText = 'It is binary, or not UTF-8. Save it as UTF-8 text, or move it out of the folder.';
  let fd: number | undefined;
  try {
    fd = openPlainFile(join(memory, path));
    if (fd === undefined) return unreadable(path, 'It is not a regular file with a UTF-8 name. Rename or move it.');
    if (fstatSync(fd).size > MAX_NOTE_BYTES) return unreadable(path, 'It is over the 1 MB limit for a note. Split it.');
    const text = utf8.decode(readFileSync(fd));
    return text.includes('\0') ? unreadable(path, notText) : text;
  } catch (error) {
    if (errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') return unreadable(path, notText);
    return unreadable(path, `It cannot be read (${errorCode(error)}). Check its permissions.`);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function unreadable(file: string, message: string): Problem {
  return { rule: 'unreadable-note', file, message };
}

function symlink(file: string): Problem {
  const message = 'Symbolic links are never followed. To include it, replace it with a copy.';
  return { rule: 'symlink', file, message };
}

function noFolder(memory: string, error: unknown): MemdreamError {
  const code = errorCode(error);
  if (code === 'ENOENT') return new MemdreamError(`There is no memory folder at ${memory}. Check the path.`);
  if (code === 'ENOTDIR') return new MemdreamError(`${memory} is a file. Give the folder that holds the notes.`);
  return new MemdreamError(`The memory folder ${memory} cannot be opened (${code}). Check its permissions.`);
}
