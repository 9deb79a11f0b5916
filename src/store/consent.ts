import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { MemdreamError } from '../errors.ts';
import { BEFORE_ERASURE, type Exclusions, type Mark } from '../evidence/transcripts/exclusions.ts';
import { RecordFile } from './record-file.ts';

/** Work that is refused because the person paused or erased their memory. */
export class WithdrawnError extends MemdreamError {
  override readonly name: string = 'WithdrawnError';
}

export interface Choices extends Exclusions {
  /** Undefined until the person first pauses or resumes. */
  paused?: boolean | undefined;
  /** The number of notes that have been forgotten. */
  forgotten?: number;
}

/** The only record that survives an erasure. It contains no text and no path. */
export interface Tombstone {
  mark: Mark;
  /** A paused memory stays paused after an erasure. */
  paused: boolean;
  /** Remembers that the folder is a workspace, because an erasure may remove every other sign of that. */
  workspace?: boolean;
  /** Nothing may be written until `erase` has been run to its end. */
  unfinished: boolean;
  /** The ids of remote batches that are still to be deleted. */
  batches: string[];
}

const choicesSchema = z.object({ silences: z.array(z.object({ reason: z.string() })), turns: z.array(z.string()) });
const tombstoneSchema = z.object({ mark: z.object({ time: z.string() }), batches: z.array(z.string()) });

/** The person's privacy choices. They are stored apart from the state, which is locked for the whole of a dream. */
export class Consent {
  readonly #choices: RecordFile<Choices>;
  readonly #tombstone: RecordFile<Tombstone>;
  readonly #tombstonePath: string;

  constructor(dir: string, tombstonePath: string) {
    this.#choices = new RecordFile(join(dir, 'consent.json'), choicesSchema);
    this.#tombstone = new RecordFile(tombstonePath, tombstoneSchema);
    this.#tombstonePath = tombstonePath;
  }

  choices(): Choices {
    return this.#choices.read() ?? { silences: [], turns: [] };
  }

  /** The caller holds the write lock. */
  choose(choices: Choices): void {
    this.#choices.write(choices);
  }

  tombstone(): Tombstone | undefined {
    return this.#tombstone.read();
  }

  writeTombstone(tombstone: Tombstone): void {
    mkdirSync(dirname(this.#tombstonePath), { recursive: true, mode: 0o700 });
    this.#tombstone.write(tombstone);
  }

  isPaused({ startPaused = false }: { startPaused?: boolean | undefined } = {}): boolean {
    const tombstone = this.tombstone();
    return tombstone?.unfinished || (this.choices().paused ?? (tombstone?.paused || startPaused));
  }

  /** Returns a value that changes with each pause, erasure and forgotten note. */
  version(): string {
    const { paused, silences, forgotten } = this.choices();
    return [paused || '', silences.length, forgotten, this.tombstone()?.mark.time].join();
  }

  /** Returns the periods and turns that must not be read, or undefined if there are none. */
  exclusions(): Exclusions | undefined {
    const { silences, turns } = this.choices();
    const erasure = this.tombstone()?.mark;
    const all = [...(erasure ? [{ reason: BEFORE_ERASURE, to: erasure }] : []), ...silences];
    return all.length + turns.length > 0 ? { silences: all, turns } : undefined;
  }
}
