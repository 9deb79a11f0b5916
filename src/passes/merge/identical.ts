import { posix } from 'node:path';
import type { Folder } from '../../memory/folder.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import { inboundLinks } from '../../memory/link-graph.ts';
import type { Note } from '../../memory/note.ts';
import type { Finding, Fix } from '../../state/finding.ts';
import { groupBy } from '../../text/lists.ts';
import { isSaidBy } from '../../verify/repeats.ts';
import { absorb, DUPLICATE, extraFields, redundantEntries, unreadFields } from './absorb.ts';
import { haveOneSubject, isNamedAsCopy, type Listed } from './subject.ts';

/** Notes with the same body whose names show one subject. The others are left to the model. */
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
    Number(note.pinned) * 1e9 +
    Number(note.personal) * 1e7 +
    Number(!isNamedAsCopy(note)) * 1e5 +
    (inbound.get(note.path)?.length ?? 0);

  return groups.flatMap((group) => {
    group.sort((a, b) => priority(b) - priority(a) || a.path.length - b.path.length);
    const keepers: Listed[] = [];
    return group.flatMap((absorbed): Finding[] => {
      const copy = { note: absorbed, entries: entries.get(absorbed.path) ?? [] };
      const original = absorbed.pinned ? undefined : keepers.find((each) => addsNothing(each, copy));
      if (!original) {
        keepers.push(copy);
        return [];
      }
      const keeper = original.note;
      const redundant = redundantEntries(original.entries, copy.entries, (hook) => isSaidIn(original, hook));
      const links = inbound.get(absorbed.path) ?? [];
      const merge = absorb(folder, { keeper, absorbed, addition: '', inbound: links, redundant });
      const message = `Says the same as ${keeper.path}, word for word.`;
      const fix: Fix | undefined = merge && { ...merge, level: 'structure' };
      return [{ rule: DUPLICATE.rule, note: absorbed.path, line: 1, message, evidence: [], fix }];
    });
  });
}

/** Whether the names and the header of `copy` say nothing that those of `keeper` do not. */
export function addsNothing(keeper: Listed, copy: Listed): boolean {
  return (
    haveOneSubject(keeper, copy) &&
    extraFields(keeper.note, copy.note).length === 0 &&
    unreadFields(keeper.note, copy.note).length === 0 &&
    isSaidIn(keeper, copy.note.description ?? '')
  );
}

export function isSaidIn({ note, entries }: Listed, text: string): boolean {
  return isSaidBy(text, [note.description, ...entries.map(({ hook }) => hook)], [note]);
}
