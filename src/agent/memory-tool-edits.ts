import { join, posix } from 'node:path';
import type { FileChange } from '../memory/folder.ts';
import { entriesOf } from '../namespace/paths.ts';
import { statOf } from '../store/disk.ts';
import { lineEnd, lineNumber, lineSpans, splice, withLineEnds } from '../text/spans.ts';
import { assertFitText } from './memory-tool-content.ts';
import { assertNoFileAbove, isHidden, Refusal, ROOT, shown } from './memory-tool-paths.ts';
import { numberedLines, readText } from './memory-tool-view.ts';

/** The planned effect of a command. Replies use the tool's documented wording, which the model knows best. */
export interface ToolEdit {
  files: FileChange[];
  reply: string;
  /** The directories to remove once their files are gone, innermost first. */
  emptied?: string[];
  /** Maps each renamed file's new path to its old path, whose file mode it keeps. */
  origins?: Record<string, string>;
}

const SNIPPET_MARGIN = 2;
const MAX_PLACES = 50;

export async function create(memory: string, path: string, text: string): Promise<ToolEdit> {
  if (path === '' || statOf(join(memory, path))) throw new Refusal(`File ${shown(path)} already exists`);
  assertNoFileAbove(memory, path);
  await assertFitText(path, '', text);
  return { files: [{ path, before: undefined, after: text }], reply: `File created successfully at: ${shown(path)}` };
}

export async function replace(memory: string, path: string, old: string, text: string): Promise<ToolEdit> {
  const before = readText(memory, path);
  if (before === undefined) throw new Refusal(`The path ${shown(path)} does not exist. Please provide a valid path.`);
  // A view hides CRs, so the model's text is first converted to the file's line endings.
  const sought = [withLineEnds(old, lineEnd(before)), old].find((form) => before.includes(form)) ?? old;
  const [start, ...others] = placesOf(sought, before);
  if (start === undefined)
    throw new Refusal(`No replacement was performed, old_str \`${old}\` did not appear verbatim in ${shown(path)}.`);
  if (others.length > 0) {
    const lines = new Set([start, ...others].map((at) => lineNumber(before, at)));
    throw new Refusal(
      `No replacement was performed. Multiple occurrences of old_str \`${old}\` in lines: ${[...lines].join(', ')}. Please ensure it is unique`,
    );
  }
  const added = withLineEnds(text, lineEnd(before));
  const after = splice(before, [{ start, end: start + sought.length, text: added }]);
  await assertFitText(path, before, after);
  const first = Math.max(0, lineNumber(after, start) - 1 - SNIPPET_MARGIN);
  const snippet = numberedLines(after).slice(first, lineNumber(after, start + added.length) + SNIPPET_MARGIN);
  return { files: [{ path, before, after }], reply: ['The memory file has been edited.', ...snippet].join('\n') };
}

export async function insert(memory: string, path: string, line: number, text: string): Promise<ToolEdit> {
  const before = readText(memory, path);
  if (before === undefined) throw missing(path);
  const top = before.startsWith('\ufeff') ? 1 : 0;
  const ends = [top, ...lineSpans(before, top).map(({ end }) => end)];
  const at = ends[line];
  if (at === undefined) {
    throw new Refusal(
      `Invalid \`insert_line\` parameter: ${line}. It should be within the range of lines of the file: [0, ${ends.length - 1}]`,
    );
  }
  const lead = at > top && before[at - 1] !== '\n' ? '\n' : '';
  const added = withLineEnds(lead + text + (text.endsWith('\n') ? '' : '\n'), lineEnd(before));
  const after = splice(before, [{ start: at, end: at, text: added }]);
  await assertFitText(path, before, after);
  return { files: [{ path, before, after }], reply: `The file ${shown(path)} has been edited.` };
}

export function remove(memory: string, path: string): ToolEdit {
  return { ...removal(memory, path), reply: `Successfully deleted ${shown(path)}` };
}

export function rename(memory: string, from: string, to: string): ToolEdit {
  const { files, emptied } = removal(memory, from);
  if (statOf(join(memory, to))) throw new Refusal(`The destination ${shown(to)} already exists`);
  assertNoFileAbove(memory, to);
  if (to.startsWith(`${from}/`)) throw new Refusal(`${shown(from)} cannot move into itself. Choose another path.`);
  if (files.length === 0)
    throw new Refusal(`${shown(from)} holds no file. Delete it, or create a file at the new path.`);
  const moved = (path: string): string => to + path.slice(from.length);
  return {
    files: [...files, ...files.map(({ path, before }) => ({ path: moved(path), before: undefined, after: before }))],
    emptied,
    origins: Object.fromEntries(files.map(({ path }) => [moved(path), path])),
    reply: `Successfully renamed ${shown(from)} to ${shown(to)}`,
  };
}

function removal(memory: string, path: string): { files: FileChange[]; emptied: string[] } {
  if (path === '') throw new Refusal(`${ROOT} itself cannot be deleted or renamed. Name a file or directory in it.`);
  if (!statOf(join(memory, path))?.isDirectory()) {
    const before = readText(memory, path);
    if (before === undefined) throw missing(path);
    return { files: [{ path, before, after: undefined }], emptied: [] };
  }
  const entries = entriesOf(join(memory, path));
  if (entries.some((entry) => isHidden(entry.name) || !(entry.isFile() || entry.isDirectory()))) {
    throw new Refusal(
      `${shown(path)} holds a hidden file or a link, which this tool leaves alone. Delete or rename its files one by one.`,
    );
  }
  const inner = entries.map(({ name }) => removal(memory, posix.join(path, name)));
  return { files: inner.flatMap(({ files }) => files), emptied: [...inner.flatMap(({ emptied }) => emptied), path] };
}

function placesOf(sought: string, text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(sought); at !== -1 && places.length < MAX_PLACES; at = text.indexOf(sought, at + 1))
    places.push(at);
  return places;
}

function missing(path: string): Refusal {
  return new Refusal(`The path ${shown(path)} does not exist`);
}
