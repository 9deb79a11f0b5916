import { readFileSync, statSync } from 'node:fs';
import { errorCode, MemdreamError } from '../errors.ts';
import { damageTo, isCache } from './damage.ts';

/** The version of everything in a state directory. Raising it takes a tested migration. */
export const STATE_FORMAT = 1;

/** What `readRecord` needs of a zod schema. */
export interface Schema {
  safeParse(content: unknown): { success: boolean };
}

/** A schema for the records that a hook reads, because loading zod takes longer than a whole hook may. */
export function schemaOf<T>(isValid: (content: Partial<T>) => boolean): Schema {
  return { safeParse: (content) => ({ success: isValid(content as Partial<T>) }) };
}

export function toRecord(content: object): string {
  return `${JSON.stringify({ format: STATE_FORMAT, ...content })}\n`;
}

/** Reads a state file, or returns undefined if there is none. Throws if it is newer, or damaged and no cache. */
export function readRecord<T>(path: string, schema: Schema): T | undefined {
  let record: { format?: unknown } | null = null;
  try {
    // Most records that a sweep looks for do not exist, and this check is ten times cheaper than a thrown error.
    if (!statSync(path, { throwIfNoEntry: false })) return undefined;
    record = JSON.parse(readFileSync(path, 'utf8'));
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOENT') return undefined;
    if (code)
      throw new MemdreamError(`Could not read ${path} (${code}). Check its permissions, or give another --state.`);
  }
  const { format, ...content } = record ?? {};
  if (typeof format === 'number' && format > STATE_FORMAT) {
    throw new MemdreamError(`${path} was written by a newer memdream (state format ${format}). Upgrade memdream.`);
  }
  if (format !== STATE_FORMAT || !schema.safeParse(content).success) {
    if (isCache(path)) return undefined;
    throw damageTo(path);
  }
  return content as T;
}
