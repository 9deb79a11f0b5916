import { chunksOf, readRange } from './bytes.ts';
import { type Abandoned, asObject, type JsonObject } from './formats/format.ts';
import { jsonLinesIn } from './records.ts';
import { START, type Transcript } from './transcript.ts';

const NEWLINE = 0x0a;
const LONGEST_SEARCHED_LINE = 64 * 2 ** 20;
const LARGEST_HELD = 16 * 2 ** 20;

/** A dream reads each opened log several times, and searches it for rewinds once. */
const found = new WeakMap<Transcript, Abandoned>();

/**
 * Finds the lines of a log that a person took back. The search has to read the whole log, so `log` is a copy that
 * gives its records from the same bytes, unless there are too many to hold.
 */
export function searchForRewinds(transcript: Transcript): { log: Transcript; abandoned: Abandoned } {
  const { path, size, format, isSeekable } = transcript;
  const known = found.get(transcript);
  if (known || typeof format === 'string' || !format.abandoned)
    return { log: transcript, abandoned: known ?? new Map() };
  const held = isSeekable && size <= LARGEST_HELD ? readRange(path, 0, size) : undefined;
  const log = { ...transcript };
  if (held) log.records = (from) => jsonLinesIn([held.subarray(from.offset)], from);
  const abandoned = format.abandoned({
    linesWith: (...texts) => linesWith(held ? [held] : linesOf(transcript), texts),
    records: () => recordsOf(log),
  });
  found.set(transcript, abandoned);
  return { log, abandoned };
}

function* recordsOf({ records }: Transcript): Generator<[number, JsonObject]> {
  for (const { line, value } of records(START)) yield [line, asObject(value) ?? {}];
}

/** In a JSON array a record can span lines, so each is written as one line. */
function* linesOf(transcript: Transcript): Generator<Buffer> {
  const { path, size } = transcript;
  if (!/^\s*\[/.test(readRange(path, 0, Math.min(size, 16)).toString())) yield* wholeLines(path, size);
  else for (const [, record] of recordsOf(transcript)) yield Buffer.from(JSON.stringify(record));
}

function* linesWith(pieces: Iterable<Buffer>, texts: string[]): Generator<Buffer> {
  const wanted = texts.map((text) => Buffer.from(text));
  for (const lines of pieces) for (const bytes of wanted) yield* linesIn(lines, bytes);
}

function* linesIn(lines: Buffer, wanted: Buffer): Generator<Buffer> {
  for (let at = lines.indexOf(wanted); at !== -1; ) {
    const end = lines.indexOf(NEWLINE, at) + 1 || lines.length;
    yield lines.subarray(lines.lastIndexOf(NEWLINE, at) + 1, end);
    at = lines.indexOf(wanted, end);
  }
}

/** Yields a log in pieces that each end with a line. Only a line that spans chunks is copied. */
function* wholeLines(path: string, size: number): Generator<Buffer> {
  let begun: Buffer[] = [];
  let begunBytes = 0;
  for (const chunk of chunksOf(path, 0, size)) {
    const [first, last] = [chunk.indexOf(NEWLINE) + 1, chunk.lastIndexOf(NEWLINE) + 1];
    if (first > 0) {
      yield Buffer.concat([...begun, chunk.subarray(0, first)]);
      yield chunk.subarray(first, last);
      [begun, begunBytes] = [[], 0];
    }
    begunBytes += chunk.length - last;
    if (begunBytes <= LONGEST_SEARCHED_LINE) begun.push(chunk.subarray(last));
  }
  yield Buffer.concat(begun);
}
