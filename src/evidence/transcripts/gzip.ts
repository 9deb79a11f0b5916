// node:zlib can unpack a stream only asynchronously, and the readers of logs are synchronous.
import { Inflate } from 'pako';

/** Deflate expands about 1,000 times at most, so a slice of this many bytes gives no more than about 4 MB. */
const SLICE = 2 ** 12;

export function isGzip(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** The content of an archive in small chunks, however far it expands. Returns whether it was whole and sound. */
export function* gunzip(packed: Iterable<Buffer>): Generator<Buffer, boolean> {
  let inflate = new Inflate();
  for (const chunk of packed) {
    for (let at = 0; at < chunk.length; at += SLICE) {
      // Archives may be joined, and the last may be padded with zeros.
      if (inflate.ended && chunk[at] !== 0) inflate = new Inflate();
      const unpacked: Buffer[] = [];
      inflate.onData = ({ buffer, byteOffset, length }) => unpacked.push(Buffer.from(buffer, byteOffset, length));
      if (!inflate.push(chunk.subarray(at, at + SLICE))) return false;
      yield* unpacked;
    }
  }
  return inflate.ended;
}
