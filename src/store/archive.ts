import { join } from 'node:path';
import { z } from 'zod';
import { filesUnder } from './disk.ts';
import type { StorePaths } from './paths.ts';
import { readRecord } from './records.ts';

const schema = z.object({ path: z.string(), text: z.string() });

/** The exact text of a note that was archived. Unlike an undo record, it never expires. */
export type Archived = z.infer<typeof schema>;

export const archiveFile = (changeId: string): string => `archive/${changeId}.json`;

/** `file` is relative to the state directory. */
export function archivedNotes({ dir }: StorePaths): (Archived & { file: string })[] {
  return filesUnder(join(dir, 'archive')).flatMap((name) => {
    const file = `archive/${name}`;
    const note = name.endsWith('.json') ? readRecord<Archived>(join(dir, file), schema) : undefined;
    return note ? { ...note, file } : [];
  });
}
