import { isUtf8 } from 'node:buffer';
import { join, posix } from 'node:path';
import { isInMemory, type Layout } from '../memory/layout.ts';
import { entriesOf } from '../namespace/paths.ts';
import { readPlainFile, statOf } from '../store/disk.ts';
import { MAX_BYTES } from './memory-tool-content.ts';
import { isHidden, Refusal, shown } from './memory-tool-paths.ts';

const PAGE_LINES = 1000;
const MAX_READ_BYTES = 1_000_000;

export function view(memory: string, layout: Layout, path: string, range?: [number, number] | null): string {
  if (path === '' || statOf(join(memory, path))?.isDirectory()) {
    const heading = `Here're the files and directories up to 2 levels deep in ${shown(path)}, excluding hidden items and node_modules:`;
    return `${heading}\n${page([listed(memory, path), ...listing(memory, layout, path, 2)], range)}`;
  }
  const text = readText(memory, path);
  if (text === undefined) throw new Refusal(`The path ${shown(path)} does not exist. Please provide a valid path.`);
  return `Here's the content of ${shown(path)} with line numbers:\n${page(numberedLines(text), range)}`;
}

/** Returns undefined unless the path is a regular file. */
export function readText(memory: string, path: string): string | undefined {
  const file = join(memory, path);
  const refusal = (why: string): Refusal =>
    new Refusal(`${shown(path)} is ${why}, so this tool cannot read, move or delete it. Leave it as it is.`);
  const stats = statOf(file);
  if (!stats?.isFile()) return undefined;
  if (stats.size > MAX_READ_BYTES) throw refusal('over 1 MB');
  const bytes = readPlainFile(file);
  if (bytes && !isUtf8(bytes)) throw refusal('not UTF-8 text');
  return bytes?.toString();
}

export function numberedLines(text: string): string[] {
  const lines = text.replace(/^\ufeff/, '').split(/\r?\n/);
  if (lines.at(-1) === '') lines.pop();
  return lines.map((line, i) => `${String(i + 1).padStart(6)}\t${line}`);
}

function page(lines: string[], range?: [number, number] | null): string {
  const [first, wanted] = range ?? [1, -1];
  if (first < 1 || first > Math.max(1, lines.length) || (wanted !== -1 && wanted < first)) {
    throw new Refusal(
      `Invalid \`view_range\` parameter: [${first}, ${wanted}]. Give a first and a last line within [1, ${lines.length}], or -1 as the last.`,
    );
  }
  const asked = lines.slice(first - 1, wanted === -1 ? undefined : wanted);
  let bytes = 0;
  const fitting = asked.slice(0, PAGE_LINES).filter((line) => {
    const fits = bytes <= MAX_BYTES;
    bytes += Buffer.byteLength(line);
    return fits;
  });
  if (fitting.length === asked.length) return fitting.join('\n');
  const next = first + fitting.length;
  const more = `(Lines ${first} to ${next - 1} of ${lines.length}. For more, view again with view_range [${next}, ${wanted}].)`;
  return [...fitting, more].join('\n');
}

function listing(memory: string, layout: Layout, directory: string, depth: number): string[] {
  return entriesOf(join(memory, directory))
    .filter((entry) => !isHidden(entry.name) && (entry.isFile() || entry.isDirectory()))
    .flatMap((entry) => {
      const path = posix.join(directory, entry.name);
      if (!isInMemory(path, layout)) return [];
      if (entry.isFile()) return listed(memory, path);
      return [`${listed(memory, path)}/`, ...(depth > 1 ? listing(memory, layout, path, depth - 1) : [])];
    });
}

function listed(memory: string, path: string): string {
  const bytes = statOf(join(memory, path))?.size ?? 0;
  const [unit, letter] = bytes < 2 ** 20 ? [2 ** 10, 'K'] : [2 ** 20, 'M'];
  return `${bytes < 2 ** 10 ? `${bytes}B` : (bytes / unit).toFixed(1) + letter}\t${shown(path)}`;
}
