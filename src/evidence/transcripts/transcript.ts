import { basename } from 'node:path';
import { isPlainFile, readRange } from './bytes.ts';
import { COLD_ARCHIVE_START, coldArchiveLines } from './cold-archive.ts';
import { isJsonDocument, isText } from './file-names.ts';
import { asObject, type Format, type JsonObject, type Message, type Read, UNKNOWN_ROLE } from './formats/format.ts';
import { FORMATS } from './formats/known.ts';
import { jsonArray } from './json-array.ts';
import { jsonLines, type LogRecord, type Position } from './records.ts';
import { parseTime } from './time.ts';

/** A log file, with the size that it had when the dream took its snapshot. */
export interface LogFile {
  path: string;
  size: number;
  /** Used only as a cheap check for changes, never to date a turn. */
  mtimeMs?: number;
  /** Set if the file was named by the user, not found by memdream. */
  isNamed?: boolean;
}

/** An opened log. Its `size` is the unpacked size. */
export interface Transcript extends LogFile {
  format: Format | string;
  /** The path that a moved log had first. */
  origin?: string;
  startTime?: string;
  /** The first timestamp, if it could not be parsed. */
  unclearTime?: unknown;
  /** Set if a message was met while the format was being detected. */
  hasMessages?: boolean;
  records(from: Position): Generator<LogRecord>;
  /** Set if each record is a line that can be read alone, without the bytes before it. */
  isSeekable?: boolean;
}

export const START: Position = { offset: 0, lines: 0 };

const RECORDS_TO_RECOGNISE = 200;
/** Records with one of these keys quote a session that has a log of its own. */
const COPIES = Object.entries({ custom_id: 'saved requests and replies', traceSchema: 'traces of runs' });
const JSON_START = /^\s*(?:\[\s*)?\{/;
const DOCUMENT_START = /^\s*(?:\[\s*(?:[{\]]|$)|\{(?:[^\n]*[[{])?[ \t]*\r?\n)/;
const OBJECT_GOES_ON = /^\s*\{[^\n]*,[ \t]*\r?\n/;
/** A first line that is torn just after a bracket looks like the start of a document, but a record follows it. */
const TORN_START = /^\s*\{(?![^\n]*"messages"\s*:\s*\[[ \t\r]*\n)[^\n]*\n\{"/;
const EMPTY = /^\s*(?:\[\s*\]|\{\s*"messages"\s*:\s*\[\s*\]\s*\})?\s*$/;
const HALF_WRITTEN = /^\s*[[{](?![\s\S]*\r[^\n])/;

/** Detects a log's format from its content. Returns undefined if no known format matches. */
export function openTranscript(file: LogFile): Transcript | undefined {
  const head = readRange(file.path, 0, Math.min(file.size, 4096)).toString();
  const candidates = FORMATS.filter(
    (known) => Boolean(known.records) === (isText(file.path) && !JSON_START.test(head)),
  );
  const isDocument = isJsonDocument(file.path)
    ? DOCUMENT_START.test(head) || OBJECT_GOES_ON.test(head)
    : DOCUMENT_START.test(head) && !TORN_START.test(head);
  const lines = COLD_ARCHIVE_START.test(head) ? coldArchiveLines : jsonLines;
  const split = candidates[0]?.records ?? (isDocument ? jsonArray : lines);
  const records = (from: Position): Generator<LogRecord> => split(file.path, from, file.size);
  if (basename(file.path).startsWith('agent-acompact-')) return { ...file, records, format: 'compaction summaries' };

  let format: Format | string | undefined;
  let read: Read | undefined;
  let timestamp: unknown;
  let seen = 0;
  let hasMessages = false;
  for (const { value, end } of records(START)) {
    const record = asObject(value) ?? {};
    format ??=
      COPIES.find(([key]) => key in record)?.[1] ??
      candidates.find((known) => known.recognises(record, after(records, end)));
    if (typeof format === 'object') {
      read ??= readOf(format);
      const messages = read(record, []);
      hasMessages ||= typeof messages !== 'string' && messages.some(({ parts }) => parts.length > 0);
      timestamp = format.began?.(record) ?? (typeof messages === 'string' ? undefined : messages[0]?.timestamp);
    }
    if (++seen === RECORDS_TO_RECOGNISE || timestamp) break;
  }
  if (EMPTY.test(head) || (seen === 0 && HALF_WRITTEN.test(head))) format ??= 'empty logs';
  if (format === undefined) return undefined;
  const startTime = parseTime(timestamp);
  return {
    ...file,
    records,
    format,
    isSeekable: split === jsonLines && isPlainFile(file.path),
    hasMessages,
    startTime,
    unclearTime: timestamp && !startTime ? timestamp : undefined,
  };
}

/** Returns a function that gives each record's messages, or the reason to skip it. Call it in record order. */
export function messageReader(
  { format, records }: Transcript,
  from: Position,
): (record: LogRecord) => Message[] | string {
  if (typeof format === 'string') return ({ skip }) => skip ?? format;
  const read = readOf(format);
  // A stateful format replays the earlier records, so that its state need not be stored in the cursor.
  for (const { value, end } of 'follow' in format ? records(START) : []) {
    if (end.offset > from.offset) break;
    read(asObject(value) ?? {}, []);
  }
  // No format has a list for a record, so the messages in one would be lost.
  return ({ value, skip, end }) =>
    skip ??
    (Array.isArray(value) && value.length > 0 ? UNKNOWN_ROLE : read(asObject(value) ?? {}, after(records, end)));
}

function readOf(format: Format): Read {
  return 'follow' in format ? format.follow() : format.read;
}

function* after(records: Transcript['records'], position: Position): Generator<JsonObject> {
  for (const { value } of records(position)) yield asObject(value) ?? {};
}
