import { mergeSpans, overlapsAny } from '../text/spans.ts';
import type { Folder } from './folder.ts';
import type { Note } from './note.ts';

const EXTENSION = /\.md/gi;
const NAME_GOES_ON = /^(?:[\p{Ll}\p{Lu}\p{N}-]|[._/][\p{L}\p{N}])/iu;
/** Scripts without letter case are written without spaces, so a path may start after any of their letters. */
const PATH_START = /(?<![\p{Ll}\p{Lu}\p{N}\p{M}./\\~-]|\S_)\S/gu;
const COMMENT_OR_URL = /<!--[\s\S]*?(?:-->|$)|:\/\/\S+/g;
const LONGEST_PATH = 200;

/** The notes that a file names by their paths with no link syntax, in backticks or bare. */
export function mentionedNotes(folder: Folder, file: Note): { path: string; start: number }[] {
  const { text } = file;
  const hidden = Array.from(text.matchAll(COMMENT_OR_URL), ({ index, 0: { length } }) => ({
    start: index,
    end: index + length,
  }));
  const skipped = mergeSpans([{ start: 0, end: file.header.end }, ...hidden, ...file.linkCandidates]);
  return [...text.matchAll(EXTENSION)].flatMap(({ index: start, 0: extension }) => {
    const end = start + extension.length;
    if (overlapsAny(skipped, { start, end: start + 1 }) || NAME_GOES_ON.test(text.slice(end, end + 3))) return [];
    const before = text.slice(Math.max(0, start - LONGEST_PATH), start);
    const line = before.slice(before.lastIndexOf('\n') + 1);
    // A name may contain spaces, so the longest one that fits is taken.
    for (const { index } of line.matchAll(PATH_START)) {
      const path = folder.catalog.mentioned(
        file.path,
        line.slice(index).replaceAll('\\_', '_').replaceAll('\\', '/') + extension,
      );
      if (path) return { path, start: start - line.length + index };
    }
    return [];
  });
}
