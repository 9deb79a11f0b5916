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
  /** Absent until the person has said. */
  paused?: boolean | undefined;
  /** How many notes. */
  forgotten?: number;
}

/** All that outlasts an erasure. It holds no text and no path. */
export interface Tombstone {
  mark: Mark;
  /** A pause outlasts the erasure. */
  paused: boolean;
  /** An erasure takes the state, and may take all that showed the folder to be a workspace. */
  workspace?: boolean;
  /** Nothing may be written until `erase` has been run to its end. */
  unfinished: boolean;
  /** The ids of remote batches that are still to be deleted. */
  batches: string[];
}

const choicesSchema = z.object({ silences: z.array(z.object({ reason: z.string() })), turns: z.array(z.string()) });
const tombstoneSchema = z.object({ mark: z.object({ time: z.string() }), batches: z.array(z.string()) });

/** What the person has decided. It is apart from the state, which a dream holds for as long as it runs. */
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

  /** It changes with each pause, erasure and forgotten note. */
  version(): string {
    const { paused, silences, forgotten } = this.choices();
    return [paused || '', silences.length, forgotten, this.tombstone()?.mark.time].join();
  }

  /** Undefined when nothing is withheld. */
  exclusions(): Exclusions | undefined {
    const { silences, turns } = this.choices();
    const erasure = this.tombstone()?.mark;
    const all = [...(erasure ? [{ reason: BEFORE_ERASURE, to: erasure }] : []), ...silences];
    return all.length + turns.length > 0 ? { silences: all, turns } : undefined;
  }
}
