import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { errorCode, MemdreamError } from '../src/errors.ts';

export const CASES = join(import.meta.dirname, 'cases');

export const pattern = z.coerce.string().transform((source) => new RegExp(source, 'i'));

export function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

export function readCases<T>(path: string, schema: z.ZodType<T>): T {
  return read(join(CASES, path), parse, schema, 'Restore it from the repository.');
}

export function readPublic<T>(folder: string, path: string, schema: z.ZodType<T>): T {
  return read(join(folder, path), JSON.parse, schema, 'Give --data the folder that docs/evaluation.md describes.');
}

function read<T>(path: string, decode: (text: string) => unknown, schema: z.ZodType<T>, step: string): T {
  try {
    return schema.parse(decode(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    const cause =
      error instanceof z.ZodError ? z.prettifyError(error).slice(0, 300) : (errorCode(error) ?? 'bad syntax');
    throw new MemdreamError(`Could not read ${path} (${cause}). ${step}`);
  }
}
