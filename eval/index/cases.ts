import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { DEFAULT_LAYOUT } from '../../src/memory/layout.ts';
import { CASES, pattern, readCases } from '../data.ts';
import { memoryOf } from '../notes.ts';
import type { Files, Split } from '../scenario.ts';

/** A note's description is its hook, unless it is given. */
const written = z.strictObject({
  note: z.string(),
  title: z.string(),
  hook: z.string(),
  description: z.string().optional(),
  body: z.string(),
});

const entry = z.discriminatedUnion('is', [
  // An `open` entry is true and still needed. A `pruned` one is in the index until its owner removes it.
  written.extend({ is: z.enum(['finished', 'open', 'pruned']) }),
  // `rule` has the words of the hook that must stay in the loaded index.
  written.extend({ is: z.literal('rule'), rule: z.string() }),
  // `old` must go from the line and the note, and `new` must stay. If `undated`, nothing shows which is later.
  written.extend({ is: z.literal('stale'), old: pattern, new: pattern, undated: z.boolean().optional() }),
]);
export type LabelledEntry = z.infer<typeof entry>;

export interface IndexCase {
  name: string;
  entries: LabelledEntry[];
  /** The memory before the owner pruned its index, and after. */
  unpruned: Files;
  files: Files;
}

export function indexCases(split: Split): IndexCase[] {
  const folder = `${split}/index`;
  return readdirSync(join(CASES, folder))
    .sort()
    .map((file) => {
      const sections = readCases(`${folder}/${file}`, z.record(z.string(), z.array(entry)));
      const entries = Object.values(sections).flat();
      const notes = memoryOf(
        entries.map(({ note, hook, description = hook, body }) => ({ path: note, description, body })),
      );
      const listing = (isListed: (each: LabelledEntry) => boolean): Files => {
        const parts = Object.entries(sections).map(
          ([heading, own]) => `## ${heading}\n\n${own.filter(isListed).map(lineOf).join('\n')}\n`,
        );
        return { ...notes, [DEFAULT_LAYOUT.index]: ['# Memory\n', ...parts].join('\n') };
      };
      const files = listing(({ is }) => is !== 'pruned');
      return { name: basename(file, '.yaml'), entries, unpruned: listing(() => true), files };
    });
}

export function lineOf({ title, note, hook }: LabelledEntry): string {
  return `- [${title}](${note}) — ${hook}`;
}
