import { posix } from 'node:path';
import type { Folder } from '../../memory/folder.ts';
import { field } from '../../memory/header.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import { inboundLinks } from '../../memory/link-graph.ts';
import { type Note, stem } from '../../memory/note.ts';
import type { Finding, Fix } from '../../state/finding.ts';
import { groupBy } from '../../text/lists.ts';
import { isPlainlyIn } from '../../verify/repeats.ts';
import { absorb, DUPLICATE, extraFields } from './absorb.ts';

/**
 * Notes with the same body in the same directory. Across directories the path may be what tells them apart
 * (`staging/db.md`, `prod/db.md`), so those are left to the model.
 */
export function identicalNotes(folder: Folder): Finding[] {
  const sameness = (note: Note): string =>
    `${posix.dirname(note.path)}\n${note.body.trim().replace(/(?<![ \t\r])[ \t\r]+\n/g, '\n')}`;
  const withBody = folder.notes.filter((note) => /\S/.test(note.body));
  const groups = [...groupBy(withBody, sameness).values()].filter((group) => group.length > 1);
  if (groups.length === 0) return [];
  const paths = groups.flat().map((note) => note.path);
  const inbound = inboundLinks(folder, paths);
  const entries = entriesByNote(folder);
  const priority = (note: Note): number =>
    Number(note.pinned) * 1e9 + Number(note.personal) * 1e6 + (inbound.get(note.path)?.length ?? 0);

  return groups.flatMap((group) => {
    group.sort((a, b) => priority(b) - priority(a) || a.path.length - b.path.length);
    const [keeper, ...copies] = group as [Note, ...Note[]];
    const listed = entries.get(keeper.path) ?? [];
    const said = [keeper.text, ...listed.map((entry) => entry.hook)].join('\n');
    return copies.flatMap((absorbed): Finding[] => {
      const saysMore =
        extraFields(keeper, absorbed).length > 0 ||
        numberedApart(keeper, absorbed) ||
        !isPlainlyIn(absorbed.description ?? '', said);
      if (absorbed.pinned || saysMore) return [];
      const redundant = (entries.get(absorbed.path) ?? []).filter(
        (entry) => entry.plain && listed.some((other) => other.hook === entry.hook),
      );
      const links = inbound.get(absorbed.path) ?? [];
      const merge = absorb(folder, { keeper, absorbed, addition: '', inbound: links, redundant });
      const message = `Says the same as ${keeper.path}, word for word.`;
      const fix: Fix | undefined = merge && { ...merge, level: 'structure' };
      return [{ rule: DUPLICATE.rule, note: absorbed.path, line: 1, message, evidence: [], fix }];
    });
  });
}

/** `invoice-7781.md` and `invoice-7782.md` may both say only "Disputed". A short number just counts the copies. */
function numberedApart(keeper: Note, absorbed: Note): boolean {
  const numbers = (note: Note): string[] =>
    [stem(note.path), field(note.header, 'name'), note.title].join(' ').match(/\d[\d.-]+\d/g) ?? [];
  return numbers(absorbed).some((number) => !keeper.path.includes(number) && !keeper.text.includes(number));
}
