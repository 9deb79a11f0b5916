import { join } from 'node:path';
import { MemdreamError } from '../errors.ts';
import { isInMemory, type Layout } from '../memory/layout.ts';
import { usualName } from '../namespace/rule-sources.ts';
import { statOf } from '../store/disk.ts';
import { parentsOf } from '../store/paths.ts';

export const ROOT = '/memories';

/** An error for a command that was not carried out. Its message is written for the model. */
export class Refusal extends MemdreamError {}

const EXAMPLE = `Use a plain path such as ${ROOT}/notes.md.`;
const LONGEST_NAME_BYTES = 255;
const LONGEST_PATH_BYTES = 500;
const FAULTS: [RegExp, string][] = [
  [/\\/, 'has a backslash'],
  [/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u, 'has a control character'],
  [/%(?:25)*(?:2e|2f|5c|00)/i, 'has a URL-encoded dot or slash'],
  [/\/\.\.?(?:\/|$)/, `has "." or ".." in it, and nothing outside ${ROOT} can be reached`],
  [/\/(?:\.|node_modules(?:\/|$))/, 'has a hidden name: one that starts with a dot, or node_modules'],
];

/** Converts a /memories path to one relative to the memory folder. The folder itself becomes the empty path. */
export function pathIn(memory: string, layout: Layout, given: string): string {
  const [, top, ...names] = given.replace(/\/+/g, '/').replace(/\/$/, '').split('/');
  if (Buffer.byteLength(given) > LONGEST_PATH_BYTES || names.some((n) => Buffer.byteLength(n) > LONGEST_NAME_BYTES))
    throw new Refusal(`The path is too long. ${EXAMPLE}`);
  const isInside = given.startsWith('/') && `/${top}` === ROOT;
  const fault = FAULTS.find(([pattern]) => pattern.test(given))?.[1] ?? (isInside ? undefined : `is outside ${ROOT}`);
  if (fault) throw new Refusal(`The path ${JSON.stringify(given)} ${fault}. ${EXAMPLE}`);

  const path = names.join('/');
  if (path !== '' && !isInMemory(path, layout)) {
    throw new Refusal(
      `${shown(path)} is no part of the memory. Use ${shown(layout.index)}, or a file in ${shown(`${layout.notesIn}/`)}.`,
    );
  }
  const link = [...parentsOf(path), path].find((part) => statOf(join(memory, part))?.isSymbolicLink());
  if (link !== undefined) throw new Refusal(`${shown(link)} is a symbolic link, which is never followed. ${EXAMPLE}`);
  return path;
}

export function shown(path: string): string {
  return path ? `${ROOT}/${path}` : ROOT;
}

export function isHidden(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules';
}

/** Rule files are recognised in any letter case, since many file systems ignore case. */
export function assertNoRules(path: string): void {
  if (!usualName(path)) return;
  throw new Refusal(`${shown(path)} is a rule file, which only people may change. Keep your notes in another file.`);
}

export function assertNoFileAbove(memory: string, path: string): void {
  const file = parentsOf(path).find((parent) => statOf(join(memory, parent))?.isDirectory() === false);
  if (file !== undefined) throw new Refusal(`${shown(file)} is a file, not a directory. Choose another path.`);
}
