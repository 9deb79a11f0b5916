import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const ID = /\b[\da-f]{8}(?=-[\da-f]{4}-[\da-f]{4}-)|(?<=\btoolu_)\w{8}/g;
const TIME = /(?<="timestamp":")\d{4}-[\d:.T-]+Z/g;
const WEEK_MS = 7 * 86_400_000;

/**
 * Copies a folder's JSONL logs until there are at least `bytes` of them, and returns their size. Each copy has its own
 * ids and an earlier week, or it would be skipped as a fork.
 */
export function repeatLogs(source: string, dir: string, bytes: number): number {
  const logs = readdirSync(source, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => ({ path, text: readFileSync(join(source, path), 'utf8') }));
  if (!logs.some(({ text }) => text)) throw new Error(`${source} holds no .jsonl log. Give --logs a folder that does.`);
  let written = 0;
  for (let copy = 0; written < bytes; copy++) {
    const withOwnIds = (text: string): string =>
      text.replace(ID, (id) => id.slice(0, 4) + copy.toString(16).padStart(4, '0'));
    const earlier = (time: string): string => new Date(Date.parse(time) - copy * WEEK_MS).toISOString();
    for (const { path, text } of logs) {
      const [file, content] = [join(dir, `${copy}`, withOwnIds(path)), withOwnIds(text).replace(TIME, earlier)];
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
      written += Buffer.byteLength(content);
    }
  }
  return written;
}
