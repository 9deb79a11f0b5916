import { shortDigest } from '../../text/digest.ts';
import { contentSize, readRange } from './bytes.ts';
import { unpackedPath } from './gzip.ts';
import type { LogFile } from './transcript.ts';

/** The parts of the transcripts that the user has excluded. Exclusions contain no text and no paths. */
export interface Exclusions {
  silences: Silence[];
  /** The ids of the turns behind forgotten notes. */
  turns: string[];
}

/** An excluded period. It also records log sizes, because a log may be undated or use local time. */
export interface Silence {
  /** The label under which the excluded bytes are reported as skipped. */
  reason: string;
  /** Without `from`, the period covers everything before `to`. */
  from?: Mark | undefined;
  /** Without `to`, the period has not ended. */
  to?: Mark | undefined;
}

export interface Mark {
  time: string;
  /** Keyed by the digest of each log's path. */
  logs: Record<string, { size: number; head: string }>;
}

export const FORGOTTEN = 'forgotten turns';
export const BEFORE_ERASURE = 'said before an erasure';
const HEAD_BYTES = 512;

export function markOf(files: LogFile[]): Mark {
  const logs = files.map((file) => [keyOf(file.path), markedAs(file)]);
  return { time: new Date().toISOString(), logs: Object.fromEntries(logs) };
}

/** Whether a log has had nothing added since the mark. */
export function isAsMarked(file: LogFile, { logs }: Mark): boolean {
  const [marked, { size, head }] = [logs[keyOf(file.path)], markedAs(file)];
  return marked?.size === size && marked.head === head;
}

/** Returns a function that gives the reason, if any, to exclude a message by its end offset and time. */
export function silenceIn(path: string, silences: Silence[]): (end: number, time?: string) => string | undefined {
  const key = keyOf(path);
  const periods = silences.map(({ reason, from, to }) => {
    const [first, last] = [from?.logs[key], to?.logs[key]];
    const bytes = { from: first?.size ?? 0, to: to ? (last?.size ?? 0) : Infinity };
    const isSameLog = last !== undefined && last.head === headOf(path, last.size);
    return { reason, from, to, bytes, isSameLog };
  });
  return (end, time) =>
    periods.find(({ from, to, bytes, isSameLog }) => {
      const isInBytes = end > bytes.from && end <= bytes.to;
      if (time === undefined) return isInBytes;
      return (isInBytes && isSameLog) || (time >= (from?.time ?? '') && (!to || time < to.time));
    })?.reason;
}

/** The key ignores `.gz`, so that exclusions still apply after a log is compressed. */
function keyOf(path: string): string {
  return shortDigest(unpackedPath(path));
}

function markedAs(file: LogFile): Mark['logs'][string] {
  const size = contentSize(file) ?? 0;
  return { size, head: headOf(file.path, size) };
}

/** Hashes at most the first half of a log, because the end of a JSON document changes as it grows. */
function headOf(path: string, size: number): string {
  return shortDigest(readRange(path, 0, Math.min(HEAD_BYTES, Math.floor(size / 2))));
}
