// node:zlib has no Zstandard before Node 22, and there it can unpack a stream only asynchronously.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
/** Four bytes can stand for a block of 128 KB, so a slice of this many bytes gives no more than 8 MB. */
const SLICE = 2 ** 8;

export function isZstd(path: string): boolean {
  return /\.zst$/i.test(path);
}

/** The content of an archive in small chunks, however far it expands. Returns whether it was whole. */
export function* unzstd(packed: Iterable<Uint8Array>): Generator<Buffer, boolean> {
  const { Decompress } = require('fzstd') as typeof import('fzstd');
  const unpacked: Buffer[] = [];
  const stream = new Decompress((block) => unpacked.push(Buffer.from(block)));
  const push = (slice: Uint8Array, isLast: boolean): boolean => {
    try {
      stream.push(slice, isLast);
      return true;
    } catch {
      return false;
    }
  };
  // The decoder notices a missing end only if it is told which slice is the last, so one slice is held back.
  let held: Uint8Array | undefined;
  for (const chunk of packed) {
    for (let at = 0; at < chunk.length; at += SLICE) {
      if (held && !push(held, false)) return false;
      held = chunk.subarray(at, at + SLICE);
      yield* unpacked.splice(0);
    }
  }
  const isWhole = held !== undefined && push(held, true);
  yield* unpacked;
  return isWhole;
}
