import { constants, createGunzip, type Gunzip } from 'node:zlib';

/** Node has no public way to inflate a stream without waiting. This is what its own `gunzipSync` drives. */
interface Engine extends Gunzip {
  _handle: {
    writeSync(flush: number, input: Buffer, at: number, length: number, out: Buffer, outAt: number, room: number): void;
  };
  /** After a write: the room left in the output, and the bytes left in the input. */
  _writeState: Uint32Array;
}

const CHUNK = 2 ** 17;

export function isGzip(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** The path that a log had before it was gzipped. Its turns are known by that one. */
export function unpackedPath(path: string): string {
  return path.replace(/\.gz$/i, '');
}

/** The content of an archive in small chunks, however far it expands. Returns whether it was whole and sound. */
export function* gunzip(packed: Iterable<Buffer>): Generator<Buffer, boolean> {
  const engine = createGunzip().on('error', () => {}) as Engine;
  function* inflate(input: Buffer, flush: number): Generator<Buffer> {
    for (let [room, left] = [0, input.length]; room === 0; ) {
      const out = Buffer.allocUnsafe(CHUNK);
      engine._handle.writeSync(flush, input, input.length - left, left, out, 0, CHUNK);
      if (engine.errored) return;
      [room = 0, left = 0] = engine._writeState;
      if (room < CHUNK) yield out.subarray(0, CHUNK - room);
    }
  }
  try {
    for (const chunk of packed) {
      yield* inflate(chunk, constants.Z_NO_FLUSH);
      if (engine.errored) return false;
    }
    yield* inflate(Buffer.alloc(0), constants.Z_FINISH);
    return !engine.errored;
  } finally {
    engine.destroy();
  }
}
