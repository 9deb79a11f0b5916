import { basename } from 'node:path';
import { asObject, type Format, type JsonObject, type Message } from './formats/format.ts';
import { FORMATS } from './formats/known.ts';
import { jsonArray } from './json-array.ts';
import { jsonLines, type LogRecord, type Position, readRange } from './records.ts';
import { parseTime } from './time.ts';

/** A log file, as far as it went when the dream pinned it. */
export interface PinnedFile {
  path: string;
  size: number;
  /** Only to tell cheaply that something changed. It dates nothing. */
  mtimeMs?: number;
}

export interface Transcript extends PinnedFile {
  /** The format, or why the whole file holds no evidence. */
  format: Format | string;
  startTime?: string;
  /** The first timestamp, if it could not be read. */
  unclearTime?: unknown;
  records(from: Position): Generator<LogRecord>;
}

export const START: Position = { offset: 0, lines: 0 };

const RECORDS_TO_RECOGNISE = 200;
const DOCUMENT_START = /^\s*(?:\[\s*(?:[{\]]|$)|\{(?:[^\n]*[[{])?[ \t]*\r?\n)/;
const OBJECT_GOES_ON = /^\s*\{[^\n]*,[ \t]*\r?\n/;
const EMPTY = /^\s*(?:\[\s*\]|\{\s*"messages"\s*:\s*\[\s*\]\s*\})?\s*$/;
const HALF_WRITTEN = /^\s*[[{](?![\s\S]*\r[^\n])/;

/** Recognises a log by its content. Undefined: no known format. */
export function openTranscript(file: PinnedFile): Transcript | undefined {
  const head = readRange(file.path, 0, Math.min(file.size, 4096)).toString();
  const isDocument = DOCUMENT_START.test(head) || (/\.json$/i.test(file.path) && OBJECT_GOES_ON.test(head));
  const records = (from: Position): Generator<LogRecord> =>
    (isDocument ? jsonArray : jsonLines)(file.path, from, file.size);
  if (basename(file.path).startsWith('agent-acompact-')) return { ...file, records, format: 'compaction summaries' };

  let format: Format | string | undefined;
  let timestamp: unknown;
  let seen = 0;
  for (const { value } of records(START)) {
    const record = asObject(value) ?? {};
    format ??= 'custom_id' in record ? 'saved requests and replies' : FORMATS.find((known) => known.recognises(record));
    const messages = typeof format === 'object' ? format.read(record, []) : [];
    timestamp ||= typeof messages === 'string' ? undefined : messages[0]?.timestamp;
    if (++seen === RECORDS_TO_RECOGNISE || timestamp) break;
  }
  if (EMPTY.test(head) || (seen === 0 && HALF_WRITTEN.test(head))) format ??= 'empty logs';
  if (format === undefined) return undefined;
  const startTime = parseTime(timestamp);
  return { ...file, records, format, startTime, unclearTime: timestamp && !startTime ? timestamp : undefined };
}

/** The messages in one of a transcript's records, or the reason to skip it. */
export function messagesIn(transcript: Transcript, { value, skip, end }: LogRecord): Message[] | string {
  const { format } = transcript;
  return skip ?? (typeof format === 'string' ? format : format.read(asObject(value) ?? {}, after(transcript, end)));
}

function* after(transcript: Transcript, position: Position): Generator<JsonObject> {
  for (const { value } of transcript.records(position)) yield asObject(value) ?? {};
}
