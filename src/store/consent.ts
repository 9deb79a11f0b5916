import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { MemdreamError } from '../errors.ts';
import { BEFORE_ERASURE, type Exclusions, type Mark, type Silence } from '../evidence/transcripts/exclusions.ts';
import { type DamageError, unlessDamaged } from './damage.ts';
import { remove, removeDrafts, writeWhole } from './disk.ts';
import { readRecord, toRecord } from './records.ts';
import type { StateFiles } from './state-place.ts';

/** Work that is refused because the person paused or erased their memory. */
export class WithdrawnError extends MemdreamError {
  override readonly name: string = 'WithdrawnError';
}

export interface Choices extends Exclusions {
  /** Undefined until the person first pauses or resumes. */
  paused?: boolean | undefined;
  /** The number of notes that have been forgotten. */
  forgotten?: number;
  /** The logs that hold forgotten turns, and how many of `turns` have been looked for in the logs. */
  forgottenIn?: Mark | undefined;
  anchoredTurns?: number;
  borrowed?: Borrowed;
  /** Counts the writes, so that a record restored from an old backup does not outrank its newer copy. */
  revision?: number;
  /** Recognises the folder after a rename, if the state directory is lost. */
  folderIds?: string[];
}

/** What other namespaces withhold in this one's logs. */
export type Borrowed = Record<string, Exclusions>;

/** The only record that survives an erasure. It contains no text and no path. */
export interface Tombstone {
  mark: Mark;
  /** A paused memory stays paused after an erasure. */
  paused: boolean;
  /** Remembers that the folder is a workspace, because an erasure may remove every other sign of that. */
  workspace?: boolean;
  /** Digests that recognise the folder after a rename. */
  folderIds?: string[];
  /** Nothing may be written until `erase` has been run to its end. */
  unfinished: boolean;
  /** The ids of remote batches that are still to be deleted. */
  batches: string[];
}

const markSchema = z.object({
  time: z.string(),
  logs: z.record(z.string(), z.object({ size: z.number(), head: z.string() })),
});
const exclusionsSchema = z.object({
  silences: z.array(z.object({ reason: z.string(), from: markSchema.optional(), to: markSchema.optional() })),
  turns: z.array(z.string()),
});
const choicesSchema = exclusionsSchema
  .extend({
    paused: z.boolean().optional(),
    forgottenIn: markSchema.optional(),
    borrowed: z.record(z.string(), exclusionsSchema).optional(),
    folderIds: z.array(z.string()).optional(),
  })
  .refine(({ paused, silences }) => paused || silences.every(({ to }) => to));
const tombstoneSchema = z.object({
  mark: markSchema,
  paused: z.boolean(),
  batches: z.array(z.string()),
  folderIds: z.array(z.string()).optional(),
});

/**
 * The person's privacy choices. They are stored apart from the state, which is locked for the whole of a dream, and
 * twice, so that no damaged file and no removed state directory can undo them.
 */
export class Consent {
  /** The copy comes first, and is written first. */
  readonly #paths: [string, string];
  readonly #tombstonePath: string;

  constructor({ dir, consentCopy, tombstone }: Omit<StateFiles, 'key' | 'repoCache'>) {
    this.#paths = [consentCopy, join(dir, 'consent.json')];
    this.#tombstonePath = tombstone;
  }

  /** Returns the later of the two records. Throws only if no record can be read and one is damaged. */
  choices(): Choices {
    const damage: DamageError[] = [];
    const [copy, own] = this.#records((error) => damage.push(error));
    if (copy && own) return weightOf(copy) > weightOf(own) ? copy : own;
    if (!copy && !own && damage.length > 0) throw damage.at(-1);
    return copy ?? own ?? { silences: [], turns: [] };
  }

  #records(onDamage?: (error: DamageError) => void): (Choices | undefined)[] {
    return this.#paths.map((path) => unlessDamaged(() => readRecord<Choices>(path, choicesSchema), onDamage));
  }

  /** The caller holds the write lock. */
  choose(choices: Choices): void {
    this.#write({ ...choices, revision: (choices.revision ?? 0) + 1 });
  }

  /** Writes a damaged, missing or outdated record again from the other one. The caller holds the write lock. */
  mend(): void {
    const [copy, own] = this.#records();
    if ((copy || own) && JSON.stringify(copy) !== JSON.stringify(own)) this.#write(this.choices());
  }

  #write(choices: Choices): void {
    mkdirSync(dirname(this.#paths[0]), { recursive: true, mode: 0o700 });
    for (const path of this.#paths) writeWhole(path, toRecord(choices));
  }

  /** An erasure calls this once the tombstone withholds all that the choices did. */
  removeCopy(): void {
    remove(this.#paths[0]);
    removeDrafts(this.#paths[0]);
  }

  tombstone(): Tombstone | undefined {
    return readRecord(this.#tombstonePath, tombstoneSchema);
  }

  hasDamagedTombstone(): boolean {
    return existsSync(this.#tombstonePath) && !unlessDamaged(() => this.tombstone());
  }

  writeTombstone(tombstone: Tombstone): void {
    unlessDamaged(() => this.tombstone());
    mkdirSync(dirname(this.#tombstonePath), { recursive: true, mode: 0o700 });
    writeWhole(this.#tombstonePath, toRecord(tombstone));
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
    const choices = this.choices();
    const silences = silencesOf(choices, this.tombstone());
    return silences.length + choices.turns.length > 0 ? { silences, turns: choices.turns } : undefined;
  }
}

export function silencesOf(choices: Choices | undefined, tombstone: Tombstone | undefined): Silence[] {
  return [...(tombstone ? [{ reason: BEFORE_ERASURE, to: tombstone.mark }] : []), ...(choices?.silences ?? [])];
}

/** Earlier versions do not count their writes, so between equal counts the record that withholds more is the later. */
function weightOf({ revision = 0, silences, turns }: Choices): number {
  return revision * 2 ** 24 + silences.length + turns.length;
}
