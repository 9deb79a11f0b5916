import { lineEnd, textOf, withLineEnds } from '../../text/spans.ts';
import { type Block, titleOf } from '../blocks.ts';
import { type Edit, replacements } from '../edits.ts';
import type { Folder } from '../folder.ts';
import { Note, PAGE_MARK, withoutExtension } from '../note.ts';
import { appendLines } from './append.ts';

/** A kind of overflow page. Pages are in the index's directory, so that moved links still resolve. */
export interface PageKind {
  suffix: string;
  title: string;
  hook: string;
}

export const DETAILS: PageKind = {
  suffix: 'details',
  title: 'Index details',
  hook: 'the full text of the entries that end in …',
};

export const MORE: PageKind = {
  suffix: 'more',
  title: 'Index, continued',
  hook: 'entries and sections that did not fit',
};

export const UNLISTED: PageKind = {
  suffix: 'notes',
  title: 'More notes',
  hook: 'notes that have no entry here',
};

/** Small enough for an agent to read in one go. */
const PAGE_BYTES = 40_000;

/** Yields page paths in order, whether or not the pages exist yet, and skips names that other files use. */
function* pagePaths(folder: Folder, kind: PageKind): Generator<string, never> {
  const taken = new Set([...folder.unread, ...folder.notes.map((note) => note.path)].map((path) => path.toLowerCase()));
  for (let n = 1; ; n++) {
    const path = `${withoutExtension(folder.layout.index)}-${kind.suffix}${n > 1 ? `-${n}` : ''}.md`;
    if (!taken.has(path.toLowerCase())) yield path;
  }
}

export function firstPage(folder: Folder, kind: PageKind): string {
  return pagePaths(folder, kind).next().value;
}

export function pointerLine(kind: PageKind, path: string): string {
  return `- [${kind.title}](${path}) — ${kind.hook}`;
}

/** Appends index blocks to pages, verbatim and under their headings. The first page links to the others. */
export function moveToPages(
  folder: Folder,
  index: Note,
  kind: PageKind,
  all: Block[],
  moving: (block: Block) => boolean,
): Edit[] {
  const eol = lineEnd(index.text);
  const paths = pagePaths(folder, kind);
  const additions = new Map<string, string>();
  const first = paths.next().value;
  let path = first;
  let used = Buffer.byteLength(folder.get(path)?.text ?? '');
  let shown: Block[] = [];
  const title = titleOf(all);
  // A heading moves with the first line under it, so that it is never left alone at the end of a full page.
  const carried = new Set(
    all
      .filter(moving)
      .flatMap((block) => [
        ...block.definitions,
        ...block.parents.filter((each) => each.kind === 'heading' && each !== title),
      ]),
  );

  all.forEach((block, i) => {
    if (!moving(block) || carried.has(block)) return;
    const bytes = Buffer.byteLength(textOf(index.text, block));
    while (used > 0 && used + bytes > PAGE_BYTES && block.kind !== 'heading') {
      path = paths.next().value;
      used = Buffer.byteLength(folder.get(path)?.text ?? '');
      shown = [];
    }
    let text = '';
    for (const part of [...block.parents.filter((parent) => !shown.includes(parent) && parent !== title), block]) {
      const apart =
        part.kind === 'heading' || part.kind === 'table-head' || (part === block && all[i - 1]?.kind === 'blank');
      text += (apart ? eol : '') + textOf(index.text, part).replace(/(?<!\n)$/, eol);
    }
    text += block.definitions
      .map((definition) => eol + textOf(index.text, definition).replace(/(?<!\n)$/, eol) + eol)
      .join('');
    shown = [...block.parents, block];
    additions.set(path, (additions.get(path) ?? '') + text);
    used += Buffer.byteLength(text);
  });

  const continuations = [...additions.keys()].filter((added) => added !== first && !folder.get(added));
  if (continuations.length > 0) {
    const links = continuations.map((added) => `- [${kind.title}: ${added}](${added})${eol}`).join('');
    additions.set(first, eol + links + (additions.get(first) ?? ''));
  }
  return [...additions].flatMap(([target, text]): Edit[] => {
    const page =
      folder.get(target) ?? new Note(target, withLineEnds(blankPage(kind, target, folder.layout.index), eol));
    const addition = appendLines(page, text.replace(/^\r?\n/, ''));
    return folder.get(target)
      ? replacements(target, page.text, [addition])
      : [{ op: 'create', path: target, text: page.text + addition.text }];
  });
}

function blankPage(kind: PageKind, path: string, index: string): string {
  const description = `Part of ${index}, with ${kind.hook}`;
  const header = [
    `name: ${path.slice(0, -3)}`,
    `description: ${description}`,
    'type: reference',
    `${PAGE_MARK.key}: ${PAGE_MARK.value}`,
  ];
  return `---\n${header.join('\n')}\n---\n# ${kind.title}\n`;
}
