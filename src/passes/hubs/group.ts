import { z } from 'zod';
import { normaliseName } from '../../memory/catalog.ts';
import type { Folder } from '../../memory/folder.ts';
import { linkedPath } from '../../memory/link-graph.ts';
import type { Note } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, optional } from '../../model/prompt-text.ts';
import type { HubRecord } from '../../state/wiki.ts';
import { groupBy } from '../../text/lists.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { membersOf } from './hub.ts';

const reply = z.object({ hubs: z.array(z.object({ notes: z.array(z.int()), title: copiedText })) });

/** A note that links to this many others is a hub that the owner made. */
const LINKS_OF_A_HUB = 8;

/** The notes that no hub links to. Returns none if the owner's own hubs already cover half of the folder. */
export function looseNotes(folder: Folder, records: HubRecord[]): Note[] {
  const { notes } = folder;
  const targets = (from: Note): Set<string> =>
    new Set(from.linkCandidates.flatMap((link) => linkedPath(folder, { from, link }) ?? []));
  const mapped = new Set(
    notes.flatMap((note) => (targets(note).size < LINKS_OF_A_HUB ? [] : [note.path, ...targets(note)])),
  );
  if (mapped.size * 2 >= notes.length) return [];
  const placed = new Set([
    ...folder.hubs.flatMap((hub) => [...targets(hub)]),
    ...records.flatMap((each) => each.assigned),
  ]);
  return notes.filter(({ path }) => !mapped.has(path) && !placed.has(path));
}

/** Asks which notes belong together, or in one of the `open` hubs. Each note is in one group at most. */
export async function group(
  folder: Folder,
  notes: Note[],
  { open, gone }: { open: HubRecord[]; gone: HubRecord[] },
  model: Model,
): Promise<Answer<{ title: string; notes: Note[] }[]>> {
  const hubs = open.map((record) => {
    const paths = membersOf(folder, record).map(({ path }) => path);
    return element('hub', escaped(clip(paths.join(', '), 600)), { title: record.title });
  });
  const lines = notes.map((note, i) => escaped(`[${i + 1}] ${note.path}: ${clip(note.summary, 200)}`));
  const input = [...hubs, optional('deleted', gone.map(({ title }) => title).join('\n')), element('notes', lines)];
  const answer = await model.ask({ prompt: 'group', input: input.filter(Boolean).join('\n'), reply, maxTokens: 8000 });
  if (answer.kind !== 'answered') return answer;

  const left = new Set(notes);
  const groups = [...groupBy(answer.value.hubs, ({ title }) => normaliseName(title)).values()].map((same) => ({
    title: oneLine(same[0]?.title ?? ''),
    notes: same.flatMap((each) => each.notes.flatMap((n) => notes[n - 1] ?? [])).filter((note) => left.delete(note)),
  }));
  return { kind: 'answered', value: groups };
}
