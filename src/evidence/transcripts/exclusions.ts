import { shortDigest } from '../../text/digest.ts';
import { unpackedPath } from './archive.ts';
import { contentSize } from './bytes.ts';
import { headOf, type Print, PrintIndex, printOf } from './prints.ts';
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
  /** Set for another namespace's silence, which covers only the logs that its marks recognise. */
  isBorrowed?: boolean;
}

export interface Mark {
  time: string;
  /** Keyed by the digest of the path that each log had then. */
  logs: Record<string, Print>;
}

export const FORGOTTEN = 'forgotten turns';
export const BEFORE_ERASURE = 'said before an erasure';
export const WHILE_PAUSED = 'said while paused';

type KeyedPrint = Print & { key: string };
const indexes = new WeakMap<Mark, PrintIndex<KeyedPrint>>();

export function markOf(files: LogFile[]): Mark {
  const logs = files.map((file) => [keyOf(file.path), printOf(file)]);
  return { time: new Date().toISOString(), logs: Object.fromEntries(logs) };
}

/** Whether a log has had nothing added since the mark. */
export function isAsMarked(file: LogFile, mark: Mark): boolean {
  return printIn(mark, file.path, true)?.size === (contentSize(file) ?? 0);
}

/** Returns a function that gives the reason, if any, to exclude a message by its end offset and time. */
export function silenceIn(path: string, silences: Silence[]): (end: number, time?: string) => string | undefined {
  const periods = silences.flatMap(({ reason, from, to, isBorrowed }) => {
    const first = from && printIn(from, path, !isBorrowed);
    const last = to && printIn(to, path, !isBorrowed);
    if (isBorrowed && !first && !last) return [];
    // A log that was rewritten, or copied before the silence ended, is known only by the path that it had.
    const byPath = to?.logs[first?.key ?? keyOf(path)];
    const bytes = { from: first?.size ?? 0, to: to ? Math.max(last?.size ?? 0, byPath?.size ?? 0) : Infinity };
    return { reason, from, to, bytes, sameUntil: last?.size ?? 0 };
  });
  return (end, time) =>
    periods.find(({ from, to, bytes, sameUntil }) => {
      const isInBytes = end > bytes.from && end <= bytes.to;
      if (time === undefined) return isInBytes;
      return (isInBytes && end <= sameUntil) || (time >= (from?.time ?? '') && (!to || time < to.time));
    })?.reason;
}

/** Finds a log in a mark by its content. At the path where it was marked, the same beginning is enough. */
function printIn(mark: Mark, path: string, trustsPath: boolean): KeyedPrint | undefined {
  const key = keyOf(path);
  const atPath = trustsPath ? mark.logs[key] : undefined;
  if (atPath?.size && atPath.head === headOf(path, atPath.size)) return { ...atPath, key };
  const index =
    indexes.get(mark) ?? new PrintIndex(Object.entries(mark.logs).map(([key, print]) => ({ ...print, key })));
  indexes.set(mark, index);
  const [longest] = index.matching(path).sort((a, b) => b.size - a.size);
  return longest ?? (atPath?.size === 0 ? { ...atPath, key } : undefined);
}

/** The key ignores `.gz`, so that exclusions still apply after a log is compressed. */
function keyOf(path: string): string {
  return shortDigest(unpackedPath(path));
}
