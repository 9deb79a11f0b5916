import { chunksOf } from './bytes.ts';
import { type LogRecord, type Position, RecordBuffer } from './records.ts';

const [QUOTE, BACKSLASH, NEWLINE, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\\n[]{}');
const LIST_KEY = 'messages';

/**
 * The objects of a JSON array, or of the `messages` array of an object, one at a time and with their line numbers.
 * Nesting is only known from the start of the file, so what lies before `from` is scanned again, unparsed.
 */
export function* jsonArray(path: string, from: Position, size: number): Generator<LogRecord> {
  const pending = new RecordBuffer();
  let [offset, lines, depth, ordinal, done] = [0, 0, 0, 0, from.offset];
  let [inString, escaped, key] = [false, false, ''];
  let listDepth: number | undefined;
  let itemLine: number | undefined;

  for (const chunk of chunksOf(path, 0, size)) {
    let itemStart = 0;
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i] ?? 0;
      if (byte === NEWLINE) lines++;
      if (inString) {
        inString = escaped || byte !== QUOTE;
        escaped = !escaped && byte === BACKSLASH;
        if (inString && depth === 1 && key.length <= LIST_KEY.length) key += String.fromCharCode(byte);
      } else if (byte === QUOTE) {
        [inString, key] = [true, ''];
      } else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
        if (depth === listDepth) ordinal++;
        if (depth === listDepth && offset + i >= done) [itemLine, itemStart] = [lines + 1, i];
        if (byte === OPEN_ARRAY && (depth === 0 || (depth === 1 && key === LIST_KEY))) listDepth ??= depth + 1;
        depth++;
      } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
        if (depth-- === listDepth) listDepth = undefined;
        if (depth !== listDepth || itemLine === undefined) continue;
        pending.add(chunk.subarray(itemStart, i + 1));
        const end = { offset: offset + i + 1, lines };
        yield { ...pending.take(), line: itemLine, ordinal, bytes: end.offset - done, end };
        [done, itemLine] = [end.offset, undefined];
      }
    }
    if (itemLine !== undefined) pending.add(chunk.subarray(itemStart));
    offset += chunk.length;
  }
  if (depth === 0 && done < offset)
    yield { skip: 'JSON around the messages', line: lines, ordinal, bytes: offset - done, end: { offset, lines } };
}
