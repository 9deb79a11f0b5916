import { shortDigest } from '../../text/digest.ts';
import { contentSize, readRange } from './bytes.ts';
import { unpackedPath } from './gzip.ts';
import type { LogFile } from './transcript.ts';

/** What a person has withheld from their transcripts. It holds no text and no path. */
export interface Exclusions {
  silences: Silence[];
  /** The ids of the turns behind forgotten notes. */
  turns: string[];
}

/** A stretch of time, and the bytes that the logs gained in it, since a log may be undated or dated in local time. */
export interface Silence {
  /** As it is shown among the skipped bytes. */
  reason: string;
  /** Absent: from the very start. */
  from?: Mark | undefined;
  /** Absent: it goes on. */
  to?: Mark | undefined;
}

export interface Mark {
  time: string;
  /** By the digest of their paths. */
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

/** For one log: why a message must not be read, given where its record ends and its time. */
export function silenceIn(path: string, silences: Silence[]): (end: number, time?: string) => string | undefined {
  const key = keyOf(path);
  const stretches = silences.map(({ reason, from, to }) => {
    const [first, last] = [from?.logs[key], to?.logs[key]];
    const bytes = { from: first?.size ?? 0, to: to ? (last?.size ?? 0) : Infinity };
    const isSameLog = last !== undefined && last.head === headOf(path, last.size);
    return { reason, from, to, bytes, isSameLog };
  });
  return (end, time) =>
    stretches.find(({ from, to, bytes, isSameLog }) => {
      const isInBytes = end > bytes.from && end <= bytes.to;
      if (time === undefined) return isInBytes;
      return (isInBytes && isSameLog) || (time >= (from?.time ?? '') && (!to || time < to.time));
    })?.reason;
}

/** What is withheld from a log stays so when it is gzipped. */
function keyOf(path: string): string {
  return shortDigest(unpackedPath(path));
}

function markedAs(file: LogFile): Mark['logs'][string] {
  const size = contentSize(file) ?? 0;
  return { size, head: headOf(file.path, size) };
}

/** Never the end of a short log: a JSON document changes there as it grows. */
function headOf(path: string, size: number): string {
  return shortDigest(readRange(path, 0, Math.min(HEAD_BYTES, Math.floor(size / 2))));
}
