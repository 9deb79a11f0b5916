import { shortDigest } from '../../text/digest.ts';
import { groupBy } from '../../text/lists.ts';
import { contentSize, readRange } from './bytes.ts';
import type { LogFile } from './transcript.ts';

/** Identifies a log by its content, so that it is still recognised when it is moved, gzipped or added to. */
export interface Print {
  size: number;
  head: string;
  /** Where the content ends, before the brackets that close a JSON document. Older prints lack this and `tail`. */
  end?: number;
  /** A digest of the bytes before `end`. It tells apart logs that begin with the same system prompt. */
  tail?: string;
}

const HEAD_BYTES = 512;
const TAIL_BYTES = 4096;
const CLOSERS = new Set(Buffer.from(' \t\r\n]}'));

export function printOf(file: LogFile): Print {
  return printUpTo(file.path, contentSize(file) ?? 0);
}

export function printUpTo(path: string, size: number): Print {
  const end = contentEnd(path, size);
  return { size, head: headOf(path, size), end, tail: tailOf(path, end) };
}

export function contentEnd(path: string, size: number): number {
  const start = Math.max(0, size - TAIL_BYTES);
  return start + readRange(path, start, size).findLastIndex((byte) => !CLOSERS.has(byte)) + 1;
}

export function headOf(path: string, size: number): string {
  return shortDigest(readRange(path, 0, headLength(size)));
}

/** A head is at most the first half of a log, because the end of a JSON document changes as it grows. */
function headLength(size: number): number {
  return Math.min(HEAD_BYTES, Math.floor(size / 2));
}

function tailOf(path: string, end: number): string {
  return shortDigest(readRange(path, Math.max(0, end - TAIL_BYTES), end));
}

/** Finds the prints that a log continues, without comparing it with each of them. */
export class PrintIndex<T extends Print> {
  readonly #byHead: Map<string, T[]>;
  readonly #headLengths: number[];

  constructor(prints: T[]) {
    const telling = prints.filter(({ size, end = size }) => end > 1);
    this.#byHead = groupBy(telling, ({ head }) => head);
    this.#headLengths = [...new Set(telling.map(({ size }) => headLength(size)))];
  }

  matching(path: string): T[] {
    if (this.#byHead.size === 0) return [];
    const start = readRange(path, 0, HEAD_BYTES);
    return this.#headLengths
      .filter((length) => length <= start.length)
      .flatMap((length) => this.#byHead.get(shortDigest(start.subarray(0, length))) ?? [])
      .filter((print) => hasEnding(path, print));
  }
}

/** A print without a tail can only be checked for a record that ends where the log did. */
function hasEnding(path: string, { size, end, tail }: Print): boolean {
  if (end !== undefined) return tailOf(path, end) === tail;
  const [last, next] = readRange(path, size - 1, size + 1);
  if (last === undefined) return false;
  if (next === undefined || [last, next].includes(0x0a)) return true;
  return /\.json(?:\.gz)?$/i.test(path) && /\}\s*,/.test(readRange(path, Math.max(0, size - 12), size).toString());
}
