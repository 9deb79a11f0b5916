import { groupBy } from '../../text/lists.ts';
import { mergeSpans, overlap, type Span, type Splice } from '../../text/spans.ts';
import { type Block, blocksOf, titleOf } from '../blocks.ts';
import { type Edit, replacements } from '../edits.ts';
import type { Folder } from '../folder.ts';
import type { Note } from '../note.ts';
import { type Entry, entriesByNote } from './entries.ts';

/** Takes entries out of the index and its pages, with the headings and the pages that this leaves empty. */
export function removeEntries(original: Folder, entries: Entry[]): Edit[] {
  const folder = original.copy();
  const edits: Edit[] = [];
  for (let leaving = entries; leaving.length > 0; ) {
    const files = [...groupBy(leaving, ({ file }) => file.path).values()];
    const shortened = files.flatMap((group) => {
      const { file } = group[0] as Entry;
      return replacements(file.path, file.text, removals(file, group));
    });
    folder.apply(shortened);
    const emptied = folder.indexFiles.filter(
      (file) => isEmptyPage(file) && shortened.some(({ path }) => path === file.path),
    );
    const paths = new Set(emptied.map(({ path }) => path));
    const pointers = entriesByNote(folder);
    leaving = [...paths].flatMap((path) => pointers.get(path) ?? []).filter(({ file }) => !paths.has(file.path));
    const deletions = emptied.map(({ path, text }): Edit => ({ op: 'delete', path, text }));
    folder.apply(deletions);
    edits.push(...shortened, ...deletions);
  }
  return edits;
}

function isEmptyPage(file: Note): boolean {
  return file.role === 'page' && /^\s*(?:# .*)?\s*$/.test(file.body);
}

/** An entry with lines nested under it is kept. Adjacent removals form one span, which undo can find again. */
function removals(file: Note, entries: Span[]): Splice[] {
  const blocks = blocksOf(file);
  const content = blocks.filter(({ kind }) => kind !== 'blank' && kind !== 'heading');
  const parents = new Set(content.flatMap((block) => block.parents));
  const gone = new Set(
    content.filter(
      (block) =>
        !parents.has(block) &&
        entries.some((entry) => overlap(entry, block) && entry.end === block.end && entry.start <= block.start),
    ),
  );
  const needed = new Set([titleOf(blocks), ...content.flatMap((block) => (gone.has(block) ? [] : block.parents))]);
  for (const parent of [...gone].flatMap((block) => block.parents)) {
    if (parent.kind === 'heading' && !needed.has(parent)) gone.add(parent);
  }
  const goes = (block: Block): boolean =>
    gone.has(block) || (block.kind === 'blank' && gone.has(block.parents.at(-1) as Block));

  return mergeSpans(blocks.filter(goes)).map((span) => ({ ...span, text: '' }));
}
