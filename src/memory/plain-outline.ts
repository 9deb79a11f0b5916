import type { Outline } from './outline.ts';

/** What could change the meaning of other lines: a link's definition, a lone CR or a tab. */
const NEEDS_PARSER = /\]:|\r(?!\n)|[\t\0]/;
const HEADING = /^(#{1,6}) ([^\s#*_[<&\\`](?:[^#*_[<&\\`]*[^\s#*_[<&\\`])?)$/;
const COMMENT = /^<!--(?![->])(?:(?!-->).)*-->$/;
const FENCE = /^```[\w+-]*$/;
/** The start of a paragraph's line or of a list item, which can open no other kind of block. */
const PROSE_START = /^ {0,3}(?:(?:[-*+]|\d{1,9}[.)]) )?(?!\d+[.)](?: |$))(?:\*{0,2}[^\s#*+<=>_~-])/;
const INLINE_CODE = /`[^`]+`(?!`)|[`<\\]/g;

/**
 * The outline of a text that has only prose, flat lists, plain headings, fences and comments, as remark would give it.
 * Returns undefined for any other text. Most notes are of this kind, and remark takes fifty times as long.
 */
export function plainOutline(body: string, offset: number): Outline | undefined {
  if (NEEDS_PARSER.test(body)) return undefined;
  const outline: Outline = { literals: [], headings: [] };
  let fenceStart: number | undefined;
  for (const { 0: line, index } of body.matchAll(/[^\r\n]+/g)) {
    const [start, end] = [offset + index, offset + index + line.length];
    const [, marks, text] = HEADING.exec(line) ?? [];
    if (fenceStart !== undefined) {
      if (!/^ *```/.test(line)) continue;
      if (line !== '```') return undefined;
      outline.literals.push({ start: fenceStart, end });
      fenceStart = undefined;
    } else if (FENCE.test(line)) fenceStart = start;
    else if (marks && text) outline.headings.push({ start, end, depth: marks.length, text });
    else if (COMMENT.test(line)) outline.literals.push({ start, end });
    else if (!PROSE_START.test(line)) return undefined;
    else {
      for (const { 0: code, index: at } of line.matchAll(INLINE_CODE)) {
        if (code.length === 1) return undefined;
        outline.literals.push({ start: start + at, end: start + at + code.length });
      }
    }
  }
  return fenceStart === undefined ? outline : undefined;
}
