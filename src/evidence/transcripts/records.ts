import { chunksOf } from './bytes.ts';

/** A place between two records. */
export interface Position {
  offset: number;
  /** The number of newlines before the offset. */
  lines: number;
}

/** One parsed value or one skipped range of a log. A log's records cover every byte of it. */
export interface LogRecord {
  value?: unknown;
  skip?: string;
  line: number;
  /** The record's position in the log. It stays the same when a JSON document is saved again with more in it. */
  ordinal: number;
  bytes: number;
  end: Position;
}

export const NOT_JSON = 'lines that are not JSON';
export const TOO_LONG = 'lines over 64 MB';
const LONGEST_RECORD = 64 * 2 ** 20;
const NEWLINE = 0x0a;

/** Buffers a record that spans chunks. Past the size limit, it discards the bytes and only counts them. */
export class RecordBuffer {
  bytes = 0;
  #pieces: Buffer[] = [];

  add(piece: Buffer): void {
    this.bytes += piece.length;
    if (this.bytes > LONGEST_RECORD) this.#pieces = [];
    else this.#pieces.push(piece);
  }

  take(): Pick<LogRecord, 'value' | 'skip'> {
    const [pieces, tooLong] = [this.#pieces, this.bytes > LONGEST_RECORD];
    this.#pieces = [];
    this.bytes = 0;
    return tooLong ? { skip: TOO_LONG } : parsedLine(Buffer.concat(pieces));
  }
}

export function parsedLine(bytes: Buffer): Pick<LogRecord, 'value' | 'skip'> {
  const source = bytes.toString().trim();
  if (source === '') return { skip: 'blank lines' };
  try {
    return { value: JSON.parse(source) };
  } catch {
    return { skip: NOT_JSON };
  }
}

/** The lines of a JSONL file. A last line that is half written is left for the next reading. */
export function jsonLines(path: string, from: Position, size: number): Generator<LogRecord> {
  return jsonLinesIn(chunksOf(path, from.offset, size), from);
}

export function* jsonLinesIn(chunks: Iterable<Buffer>, from: Position): Generator<LogRecord> {
  const pending = new RecordBuffer();
  let { offset, lines } = from;
  for (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE) + 1; end > 0; end = chunk.indexOf(NEWLINE, start) + 1) {
      const piece = chunk.subarray(start, end);
      const bytes = pending.bytes + piece.length;
      if (pending.bytes > 0) pending.add(piece);
      start = end;
      offset += bytes;
      lines++;
      const { value, skip } = pending.bytes > 0 ? pending.take() : parsedLine(piece);
      yield { value, skip, line: lines, ordinal: lines, bytes, end: { offset, lines } };
    }
    if (start < chunk.length) pending.add(chunk.subarray(start));
  }
  const { bytes } = pending;
  const last = pending.take();
  const end = { offset: offset + bytes, lines };
  if (typeof last.value === 'object') yield { ...last, line: lines + 1, ordinal: lines + 1, bytes, end };
}

/** Yields a text file's lines from the start. A line over the record size limit is yielded in pieces. */
export function* textLines(path: string, size: number): Generator<{ bytes: Buffer; number: number; end: Position }> {
  let pieces: Buffer[] = [];
  let [offset, lineStart, lines] = [0, 0, 0];
  for (const chunk of chunksOf(path, 0, size)) {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start) + 1;
      const piece = chunk.subarray(start, newline || chunk.length);
      pieces.push(piece);
      start += piece.length;
      offset += piece.length;
      if (!newline && offset < size && offset - lineStart < LONGEST_RECORD) continue;
      const number = lines + 1;
      if (newline) lines++;
      yield { bytes: Buffer.concat(pieces), number, end: { offset, lines } };
      [pieces, lineStart] = [[], offset];
    }
  }
}
