import { chunks } from '../text/lists.ts';
import { lineEnd, type Span, type Splice, splice, textOf, withLineEnds } from '../text/spans.ts';
import { locate, type Place, placeOf } from './locate.ts';

/** A span edit that can be found again after the text around it has changed. */
export interface Replacement extends Place {
  op: 'replace';
  path: string;
  old: string;
  new: string;
}

export type Edit = Replacement | { op: 'create' | 'delete'; path: string; text: string };

const EDITS = { most: 200, joined: 20 };

/** Turns splices that do not overlap into edits that apply one after another. */
export function replacements(path: string, original: string, splices: Splice[]): Replacement[] {
  const edits: Replacement[] = [];
  let text = original;
  const changes = splices.filter((each) => textOf(original, each) !== each.text);
  for (const next of joined(original, changes).toSorted((a, b) => b.start - a.start || b.end - a.end)) {
    edits.push(replacement(path, text, next));
    text = splice(text, [next]);
  }
  return edits;
}

/** Each edit costs a pass over its file, so a great many splices are joined with their neighbours into a few. */
function joined(text: string, splices: Splice[]): Splice[] {
  if (splices.length <= EDITS.most) return splices;
  const inOrder = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
  return chunks(inOrder, Math.ceil(splices.length / EDITS.joined)).map((run) => {
    const [start, end] = [run[0]?.start ?? 0, run.at(-1)?.end ?? 0];
    const within = run.map((each) => ({ ...each, start: each.start - start, end: each.end - start }));
    return { start, end, text: splice(text.slice(start, end), within) };
  });
}

function replacement(path: string, text: string, change: Splice): Replacement {
  return { op: 'replace', path, ...placeOf(text, change, change.text), old: textOf(text, change), new: change.text };
}

/**
 * Applies an edit to a file's text, which is undefined if the file does not exist. Returns the new text and the edit
 * with its actual position, or undefined if its span is missing or ambiguous.
 */
export function applyEdit(
  text: string | undefined,
  edit: Edit,
): { text: string | undefined; landed: Edit } | undefined {
  if (edit.op !== 'replace') {
    if (edit.op === 'create') return text === undefined ? { text: edit.text, landed: edit } : undefined;
    return text === edit.text ? { text: undefined, landed: edit } : undefined;
  }
  const span = text === undefined ? undefined : locate(text, edit);
  if (text === undefined || !span) return undefined;
  const change = { ...span, text: fitted(text, span, edit) };
  return { text: splice(text, [change]), landed: replacement(edit.path, text, change) };
}

/** The edit's new text, with the line ends that the file has now, and kept apart from a line that was appended. */
function fitted(text: string, { start, end }: Span, edit: Replacement): string {
  const eol = lineEnd(text);
  const stored = edit.prefix + edit.old + edit.suffix;
  const wasConverted = eol === '\n' ? stored.includes('\r\n') : /[^\r]\n/.test(stored) && !/(?<!\r)\n/.test(text);
  const words = wasConverted ? withLineEnds(edit.new, eol) : edit.new;
  const lastCharacter = words.at(-1) ?? text[start - 1] ?? '\n';
  const joinsLines = edit.suffix === '' && end < text.length && text[end - 1] === '\n' && lastCharacter !== '\n';
  return joinsLines ? words + eol : words;
}

export function invert(edits: Edit[]): Edit[] {
  return edits.toReversed().map((edit): Edit => {
    if (edit.op !== 'replace') return { ...edit, op: edit.op === 'create' ? 'delete' : 'create' };
    const { twins } = edit;
    return { ...edit, old: edit.new, new: edit.old, ...(twins && { twins: [twins[1], twins[0]] }) };
  });
}

export function editedPaths(edits: Edit[]): string[] {
  return [...new Set(edits.map((edit) => edit.path))];
}
