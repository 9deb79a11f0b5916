import { rmSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';
import { readRecord, toRecord } from './records.ts';

/** A record of the state directory that is replaced on its own, outside any commit. */
export class Slot<T extends object> {
  readonly #path: string;
  readonly #outline: z.ZodType;

  constructor(path: string, outline: z.ZodType) {
    this.#path = path;
    this.#outline = outline;
  }

  read(): T | undefined {
    return readRecord(this.#path, this.#outline);
  }

  write(record: T): void {
    writeFileAtomic.sync(this.#path, toRecord(record), { mode: 0o600 });
  }

  clear(): void {
    rmSync(this.#path, { force: true });
  }
}
