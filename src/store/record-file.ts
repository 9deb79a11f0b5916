import { rmSync } from 'node:fs';
import { removeDrafts, writeWhole } from './disk.ts';
import { readRecord, type Schema, toRecord } from './records.ts';

/** A state file that is replaced on its own, outside any commit. A file that `read` refuses is never overwritten. */
export class RecordFile<T extends object> {
  readonly #path: string;
  readonly #schema: Schema;

  constructor(path: string, schema: Schema) {
    this.#path = path;
    this.#schema = schema;
  }

  read(): T | undefined {
    return readRecord(this.#path, this.#schema);
  }

  write(record: T): void {
    this.read();
    writeWhole(this.#path, toRecord(record));
  }

  clear(): void {
    this.read();
    rmSync(this.#path, { force: true });
    removeDrafts(this.#path);
  }
}
