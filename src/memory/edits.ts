import type { Splice } from '../text/spans.ts';

/** A span edit that can be found again after the text around it has changed. */
export interface Replacement {
  op: 'replace';
  path: string;
  at: number;
  prefix: string;
  old: string;
  new: string;
  suffix: string;
}

export type Edit = Replacement | { op: 'create' | 'delete'; path: string; text: string };

const CONTEXT = 40;
/** A shorter anchor could match once by chance, in the wrong place. */
const SHORTEST_ANCHOR = 12;

/** Turns splices that do not overlap into edits that apply one after another. */
export function replacements(path: string, text: string, splices: Splice[]): Replacement[] {
  const edits: Replacement[] = [];
  let following = '';
  let followingStart = text.length;
  for (const { start, end, text: replacement } of splices.toSorted((a, b) => b.start - a.start || b.end - a.end)) {
    const suffix = (text.slice(end, Math.min(followingStart, end + CONTEXT)) + following).slice(0, CONTEXT);
    const old = text.slice(start, end);
    const prefix = text.slice(Math.max(0, start - CONTEXT), start);
    if (old !== replacement) edits.push({ op: 'replace', path, at: start, prefix, old, new: replacement, suffix });
    following = replacement.slice(0, CONTEXT) + suffix;
    followingStart = start;
  }
  return edits;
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
  const at = text === undefined ? undefined : locate(text, edit);
  if (text === undefined || at === undefined) return undefined;
  const end = at + edit.old.length;
  const landed = {
    ...edit,
    at,
    prefix: text.slice(Math.max(0, at - CONTEXT), at),
    suffix: text.slice(end, end + CONTEXT),
  };
  return { text: text.slice(0, at) + edit.new + text.slice(end), landed };
}

function locate(text: string, { at, prefix, old, suffix }: Replacement): number | undefined {
  if (at >= prefix.length && at <= text.length && text.startsWith(prefix + old + suffix, at - prefix.length)) return at;
  const contexts = [
    [prefix, suffix],
    [prefix, ''],
    ['', suffix],
    ['', ''],
  ] as const;
  for (const [before, after] of contexts) {
    const anchor = before + old + after;
    const whole = before === prefix && after === suffix;
    if (anchor.length < (whole ? 1 : SHORTEST_ANCHOR)) continue;
    const found = text.indexOf(anchor);
    if (found !== -1 && !text.includes(anchor, found + 1)) return found + before.length;
  }
  return undefined;
}

export function invert(edits: Edit[]): Edit[] {
  return edits.toReversed().map((edit) => {
    if (edit.op === 'replace') return { ...edit, old: edit.new, new: edit.old };
    return { ...edit, op: edit.op === 'create' ? 'delete' : 'create' };
  });
}

export function editedPaths(edits: Edit[]): string[] {
  return [...new Set(edits.map((edit) => edit.path))];
}
