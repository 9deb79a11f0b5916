import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { Item, ScannedRecord } from './scan.ts';

const QUICKEST = { params: { [constants.BROTLI_PARAM_QUALITY]: 0, [constants.BROTLI_PARAM_LGWIN]: 18 } };

/** Field names would be half of the bytes. A missing value is 0, and so is a session that is that of the last item. */
type Row = [line: number, bytes: number, offset: number, lines: number, skip: string | 0, ItemRow[], number[] | 0];
type ItemRow = [Item['part'], id: string, contentKey: string, session: string | 0, time: string | 0, place: string | 0];

/** Compresses plain data, which then takes a tenth of the memory and gives the garbage collector no work. */
export function pack(data: unknown): Buffer {
  // The compressor's buffer is larger than its output, so the output is copied.
  return Buffer.from(brotliCompressSync(JSON.stringify(data), QUICKEST));
}

export function unpack<T>(packed: Buffer): T {
  return JSON.parse(brotliDecompressSync(packed).toString());
}

export function packRecords(records: ScannedRecord[]): Buffer {
  let last: string | undefined;
  const toRow = ({ part, id, contentKey, session, time, place }: Item): ItemRow => {
    const isSame = session === last;
    last = session;
    return [part, id, contentKey, isSame ? 0 : session, time ?? 0, place ?? 0];
  };
  return pack(
    records.map(
      ({ line, bytes, end, skip, items, unknown }): Row => [
        line,
        bytes,
        end.offset,
        end.lines,
        skip ?? 0,
        items.map(toRow),
        unknown ?? 0,
      ],
    ),
  );
}

export function unpackRecords(packed: Buffer): ScannedRecord[] {
  let session = '';
  const toItem = ([part, id, contentKey, own, time, place]: ItemRow): Item => {
    if (own !== 0) session = own;
    return { part, id, contentKey, session, time: time || undefined, place: place || undefined };
  };
  return unpack<Row[]>(packed).map(([line, bytes, offset, lines, skip, items, unknown]) => ({
    line,
    bytes,
    end: { offset, lines },
    skip: skip || undefined,
    items: items.map(toItem),
    unknown: unknown || undefined,
  }));
}
