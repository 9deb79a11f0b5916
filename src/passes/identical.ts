import { posix } from 'node:path';
import type { Folder } from '../memory/folder.ts';
import { entriesByNote } from '../memory/index/entries.ts';
import { inboundLinks } from '../memory/link-graph.ts';
import type { Note } from '../memory/note.ts';
import { groupBy } from '../text/lists.ts';
import { isPlainlyIn } from '../verify/repeats.ts';
import { absorb, extraFields } from './absorb.ts';
import type { Finding } from './finding.ts';

/**
 * Notes with the same body in the same directory. Across directories the path may be what tells them apart
 * (`staging/db.md`, `prod/db.md`), so those are left to the model.
 */
export function identicalNotes(folder: Folder): Finding[] {
  const sameness = (note: Note): string =>
    `${posix.dirname(note.path)}\n${note.body.replace(/[ \t\r]+$/gm, '').trim()}`;
  const groups = [
    ...groupBy(
      folder.notes.filter((note) => /\S/.test(note.body)),
      sameness,
    ).values(),
  ].filter((group) => group.length > 1);
  if (groups.length === 0) return [];
  const inbound = inboundLinks(
    folder,
    groups.flat().map((note) => note.path),
  );
  const entries = entriesByNote(folder);
  const claim = (note: Note): number =>
    Number(note.pinned) * 1e9 + Number(note.personal) * 1e6 + (inbound.get(note.path)?.length ?? 0);

  return groups.flatMap((group) => {
    const [keeper, ...copies] = group.sort((a, b) => claim(b) - claim(a) || a.path.length - b.path.length) as [
      Note,
      ...Note[],
    ];
    const listed = entries.get(keeper.path) ?? [];
    const said = [keeper.text, ...listed.map((entry) => entry.hook)].join('\n');
    return copies.flatMap((absorbed): Finding[] => {
      if (absorbed.pinned || extraFields(keeper, absorbed).length > 0 || !isPlainlyIn(absorbed.description ?? '', said))
        return [];
      const redundant = (entries.get(absorbed.path) ?? []).filter(
        (entry) => entry.plain && listed.some((other) => other.hook === entry.hook),
      );
      const links = inbound.get(absorbed.path) ?? [];
      const fix = absorb(folder, { keeper, absorbed, addition: '', inbound: links, redundant });
      const message = `Says the same as ${keeper.path}, word for word.`;
      return [
        {
          rule: 'duplicate',
          note: absorbed.path,
          line: 1,
          message,
          evidence: [],
          fix: fix && { ...fix, level: 'structure' },
        },
      ];
    });
  });
}
