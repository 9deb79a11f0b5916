import { blocksOf } from '../../memory/blocks.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { field } from '../../memory/header.ts';
import { hasFragment } from '../../memory/headings.ts';
import type { Entry } from '../../memory/index/entries.ts';
import type { PlacedLink } from '../../memory/link-graph.ts';
import { readdress } from '../../memory/links.ts';
import { Note } from '../../memory/note.ts';
import type { Fix } from '../../state/finding.ts';
import { groupBy } from '../../text/lists.ts';
import { lineEnd, overlap, type Splice, textOf, withLineEnds } from '../../text/spans.ts';
import { defineKind } from '../kind.ts';

export const DUPLICATE = defineKind('duplicate', {
  title: 'Merge',
  isEditable: true,
  needsAcceptance: true,
  requeue({ ledger }, { notes }) {
    for (const record of notes.flatMap((path) => ledger[path] ?? []))
      Object.assign(record, { compared: false, pairedWith: undefined });
  },
});

/** A merge of one note into another. */
export interface Absorption {
  keeper: Note;
  absorbed: Note;
  /** What only the absorbed note says, verbatim. */
  addition: string;
  inbound: PlacedLink[];
  /** Index entries of the absorbed note that would only repeat the keeper's. */
  redundant: Entry[];
}

/** Header fields that only name a note or record its origin. A merge may drop them without losing a fact. */
const BOOKKEEPING = new Set([
  'name',
  'title',
  'description',
  'aliases',
  'alias',
  'type',
  'node_type',
  'originsessionid',
  'modified',
  'metadata',
]);

/** Header fields of the absorbed note that the keeper lacks, as `key: value`. */
export function extraFields(keeper: Note, absorbed: Note): string[] {
  return [...absorbed.header.fields]
    .filter(([key, value]) => !BOOKKEEPING.has(key) && String(keeper.header.fields.get(key)) !== String(value))
    .map(([key, value]) => `${key}: ${[value].flat().join(', ')}`);
}

/** The parts of the absorbed note's header that no field holds, such as comments and nested maps, and the keeper lacks. */
export function unreadFields(keeper: Note, absorbed: Note): string[] {
  const words = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const partsOf = ({ text, header }: Note): string[] =>
    text
      .slice(0, header.end)
      .replace(/^(?:\ufeff?---|\.\.\.)\s*$|\r/gm, '')
      .split(/^(?=[^\s-])/m)
      .map((part) => part.trim());
  const kept = partsOf(keeper);
  return partsOf(absorbed).filter((part) => {
    const keys = Array.from(part.matchAll(/^\s*["']?([^:\n"']+)/gm), ([, key = '']) => key.trim().toLowerCase());
    const read = keys.flatMap((key) => {
      const value = absorbed.header.fields.get(key);
      return value === undefined ? [] : words(`${key} ${value}`);
    });
    const isEmpty = /^[\w-]+:$/.test(part);
    return !isEmpty && !kept.includes(part) && words(part).some((word) => word !== 'metadata' && !read.includes(word));
  });
}

/** The entries that stand beside one of the keeper's, under the same headings, and whose hook `isSaid` elsewhere. */
export function redundantEntries(keeper: Entry[], absorbed: Entry[], isSaid: (hook: string) => boolean): Entry[] {
  const place = (entry: Entry): string => {
    const parents = blocksOf(entry.file).find((block) => overlap(block, entry))?.parents ?? [];
    return [entry.file.path, ...parents.map(({ start }) => start)].join('\n');
  };
  return absorbed.filter(
    (entry) => entry.plain && isSaid(entry.hook) && keeper.some((other) => place(other) === place(entry)),
  );
}

/** The edits of a merge, or undefined if a link cannot be updated: it is in a pinned note, or the index is unreadable. */
export function absorb(
  folder: Folder,
  { keeper, absorbed, addition, inbound, redundant }: Absorption,
): Omit<Fix, 'level'> | undefined {
  if (folder.indexUnread || inbound.some(({ from }) => from.pinned)) return undefined;
  const end = keeper.text.trimEnd().length;
  const appended = {
    start: end,
    end,
    text: addition && withLineEnds(`${joint(keeper, addition)}${addition}`, lineEnd(keeper.text)),
  };
  const merged = new Note(keeper.path, keeper.text.slice(0, end) + appended.text);

  const splices: (Splice & { file: Note })[] = [
    { file: keeper, ...appended },
    ...redundant.map(({ file, start, end }) => ({ file, start, end, text: '' })),
    ...inbound
      .filter(({ from, link }) => !redundant.some((entry) => entry.file === from && overlap(entry, link)))
      .map(({ from, link }) => {
        const { heading } = link;
        const lost = heading && hasFragment(folder, absorbed, heading) && !hasFragment(folder, merged, heading);
        const fragment = lost ? '' : (/#.*/.exec(textOf(from.text, link.address))?.[0] ?? '');
        return {
          file: from,
          ...readdress(from.text, link, folder.catalog.address(from.path, link, keeper.path) + fragment),
        };
      }),
  ];
  const edits: Edit[] = [...groupBy(splices, ({ file }) => file.path)].flatMap(([path, group]) =>
    replacements(path, group[0]?.file.text ?? '', group),
  );
  const names = [absorbed.path, field(absorbed.header, 'name'), absorbed.title, ...absorbed.aliases].filter(
    (name) => name !== undefined,
  );
  return {
    edits: [...edits, { op: 'delete', path: absorbed.path, text: absorbed.text }],
    keys: [`duplicate:${[keeper.path, absorbed.path].sort().join(':')}`],
    moves: names.map((from) => ({ from, to: keeper.path })),
  };
}

function joint(keeper: Note, addition: string): string {
  const lastLine = keeper.text.trimEnd().split('\n').at(-1) ?? '';
  return /^[-*+] /.test(lastLine) && addition.startsWith(lastLine.slice(0, 2)) ? '\n' : '\n\n';
}
