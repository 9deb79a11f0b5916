import { readFileSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { MemdreamError } from '../errors.ts';
import { statOf, syncDirectory, writeNew } from './disk.ts';
import { move } from './open-elsewhere.ts';
import { type StorePaths, within } from './paths.ts';

/**
 * The journal's name says how far its commit got, so moving on is one atomic rename that needs no free space.
 * - `draft`: the journal itself may be cut off.
 * - `staging`: there may be temporary files, and no note differs.
 * - `swapping`: everything is staged, and the temporary files tell which notes were written.
 * - `landed`: every note is written, and the records follow.
 */
const NAMES = {
  landed: 'journal.landed.json',
  swapping: 'journal.json',
  staging: 'journal.staging.json',
  draft: 'journal.draft',
};
type Phase = keyof typeof NAMES;

const VERSION = 1;
const schema = z.object({
  version: z.literal(VERSION),
  id: z.string().regex(/^\w+$/),
  /** The notes, in the order in which they are written. */
  files: z.array(z.object({ path: z.string(), before: z.string().optional(), after: z.string().optional() })),
  records: z.array(z.object({ path: z.string(), deleted: z.boolean() })),
  /** The directories that the commit makes, outermost first. */
  made: z.object({ memory: z.array(z.string()), dir: z.array(z.string()) }),
});
export type Journal = z.infer<typeof schema>;

/** A file of a commit, and the hidden files beside it. */
export interface JournalFile {
  target: string;
  /** The new text, until it replaces the target. */
  staged: string;
  /** The old file, saved just before it is replaced. */
  kept: string;
  /** A scratch file for a rollback. */
  spare: string;
}

export function journalFiles<T extends { path: string }>(root: string, id: string, entries: T[]): (T & JournalFile)[] {
  return entries.map((entry, position) => {
    const target = within(root, entry.path);
    const base = join(dirname(target), `.memdream-${id}-${position}`);
    return { ...entry, target, staged: `${base}.new`, kept: `${base}.old`, spare: `${base}.tmp` };
  });
}

export function phaseOf({ dir }: StorePaths): Phase | undefined {
  return (Object.keys(NAMES) as Phase[]).find((phase) => statOf(join(dir, NAMES[phase])));
}

export function openJournal(paths: StorePaths, plan: Omit<Journal, 'version'>): Journal {
  const journal: Journal = { version: VERSION, ...plan };
  writeNew(join(paths.dir, NAMES.draft), JSON.stringify(journal), { mode: 0o600 });
  advance(paths, 'draft', 'staging');
  return journal;
}

export function advance({ dir }: StorePaths, from: Phase, to: Phase): void {
  move(join(dir, NAMES[from]), join(dir, NAMES[to]));
  syncDirectory(dir);
}

export function closeJournal({ dir }: StorePaths, phase: Phase): void {
  unlinkSync(join(dir, NAMES[phase]));
}

export function readJournal({ dir, memory }: StorePaths, phase: Phase): Journal {
  const path = join(dir, NAMES[phase]);
  const data = parseJson(readFileSync(path, 'utf8'));
  const journal = schema.safeParse(data).data;
  if (journal) return journal;
  if (z.object({ version: z.number().gt(VERSION) }).safeParse(data).success) {
    throw new MemdreamError(`${path} is an unfinished write by a newer memdream. Upgrade memdream to recover it.`);
  }
  throw new MemdreamError(
    `${path} is damaged, so an unfinished write cannot be recovered. Check the notes in ${memory} ` +
      '(their earlier texts are beside them, as .memdream-*.old), then move the journal away.',
  );
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
