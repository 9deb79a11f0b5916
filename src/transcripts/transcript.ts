import { basename } from 'node:path';
import { asObject, type Format } from './formats/format.ts';
import { FORMATS } from './formats/known.ts';
import { jsonArray } from './json-array.ts';
import { jsonLines, type LogRecord, type Position, readRange } from './records.ts';
import { parseTime } from './time.ts';

/** A log file, as far as it went when the dream pinned it. */
export interface PinnedFile {
  path: string;
  size: number;
}

export interface Transcript extends PinnedFile {
  /** The format, or why the whole file holds no evidence. */
  format: Format | string;
  startTime: string | undefined;
  records(from: Position): Generator<LogRecord>;
}

export const START: Position = { offset: 0, lines: 0 };

const RECORDS_TO_RECOGNISE = 200;
const DOCUMENT_START = /^\s*(?:\[\s*(?:[{\]]|$)|\{(?:[^\n]*[[{])?[ \t]*\r?\n)/;

/** Recognises a log by its content. Undefined: no known format. */
export function openTranscript(file: PinnedFile): Transcript | undefined {
  const head = readRange(file.path, 0, Math.min(file.size, 4096)).toString();
  const isDocument = DOCUMENT_START.test(head) || (/\.json$/i.test(file.path) && /^\s*\{[^\n]*,[ \t]*\r?\n/.test(head));
  const records = (from: Position): Generator<LogRecord> =>
    (isDocument ? jsonArray : jsonLines)(file.path, from, file.size);
  if (basename(file.path).startsWith('agent-acompact-'))
    return { ...file, records, format: 'compaction summaries', startTime: undefined };

  let format: Format | string | undefined;
  let startTime: string | undefined;
  let seen = 0;
  for (const { value } of records(START)) {
    const record = asObject(value) ?? {};
    format ??= 'custom_id' in record ? 'saved requests and replies' : FORMATS.find((known) => known.recognises(record));
    startTime ??= parseTime(record.timestamp);
    if (++seen === RECORDS_TO_RECOGNISE || (format && startTime)) break;
  }
  const nothingYet =
    /^\s*(?:\[\s*\]|\{\s*"messages"\s*:\s*\[\s*\]\s*\})?\s*$/.test(head) ||
    (seen === 0 && /^\s*\{"/.test(head) && !isDocument);
  format ??= nothingYet ? 'empty logs' : undefined;
  return format === undefined ? undefined : { ...file, records, format, startTime };
}
