import { structuredPatch } from 'diff';
import type { FileChange } from '../memory/folder.ts';
import { redact } from '../model/redact.ts';
import type { FileDiff } from '../state/runs.ts';
import { difference, lineNumber, linesAround } from '../text/spans.ts';
import { type Renumber, renumbering } from './real-lines.ts';

/** The part of a file that a change touches, with a line on either side. */
export interface ChangedLines extends FileChange {
  line: number;
  renumber?: Renumber;
}

/** Past this many changed lines, finding the shortest diff takes seconds and helps nobody. */
const LONGEST_SEARCH = 2000;

/** Redacts before the diff is taken, because a hunk could contain half a secret, which would not be recognised. */
export async function redactedExcerpts(changes: FileChange[][]): Promise<ChangedLines[][]> {
  const excerpts = changes.map((files) => files.map(toExcerpt));
  const texts = (await redact(excerpts.flat().flatMap(({ before, after }) => [before ?? '', after ?? '']))).values();
  const next = (original: string | undefined): string | undefined => {
    const text = texts.next().value;
    return original === undefined ? undefined : text;
  };
  const redacted = async (file: ChangedLines): Promise<ChangedLines> => {
    const [before, after] = [next(file.before), next(file.after)];
    return { ...file, before, after, renumber: await renumbering(file.before ?? '', before ?? '') };
  };
  return Promise.all(excerpts.map((files) => Promise.all(files.map(redacted))));
}

function toExcerpt(file: FileChange): ChangedLines {
  const { path, before, after } = file;
  if (before === undefined || after === undefined || before.includes('PRIVATE KEY')) return { ...file, line: 1 };
  const changed = linesAround(before, difference(before, after));
  const { start, end } = linesAround(before, {
    start: Math.max(0, changed.start - 1),
    end: Math.min(before.length, changed.end + 1),
  });
  return {
    path,
    line: lineNumber(before, start),
    before: before.slice(start, end),
    after: after.slice(start, after.length - (before.length - end)),
  };
}

export function toDiff({ path, line, before, after, renumber = (same) => same }: ChangedLines): FileDiff {
  const [old, now] = [before, after].map((text = '') =>
    text.replace(/^\ufeff|\r(?=\n)/g, '').replace(/(?<=[^\n])$/, '\n'),
  ) as [string, string];
  const marked = (mark: string, text: string): string[] =>
    text
      .split('\n')
      .slice(0, -1)
      .map((each) => mark + each);
  const patch = structuredPatch(path, path, old, now, undefined, undefined, {
    context: 1,
    maxEditLength: LONGEST_SEARCH,
  });
  const hunks = patch?.hunks ?? [{ oldStart: 1, lines: [...marked('-', old), ...marked('+', now)] }];
  return {
    path,
    kind: before === undefined ? 'created' : after === undefined ? 'deleted' : 'changed',
    hunks: hunks.map(({ oldStart, lines }) => ({ line: line + renumber(Math.max(1, oldStart)) - 1, lines })),
  };
}
