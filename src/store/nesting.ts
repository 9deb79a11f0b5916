// remark's time grows with the square of the nesting, or faster: 10 KB of list markers take it ten seconds.

const DEEP_MARKERS = /^\ufeff?(?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])[ \t])){33}.*/gm;
const DEEP_INDENT = /^(?:[ >]{128}|\t{32})[ \t>]*(?:[-*+]|\d{1,9}[.)])[ \t]/m;
const RULE = /^[-*\s]*$/;
const INLINE_MARK = /[[\]]|\*+|_+|\n[ \t\r]*\n/g;
const DEEPEST_INLINE = 200;

/** Returns the offset at which Markdown is nested too deep to parse in reasonable time, if there is one. */
export function tooDeepAt(text: string): number | undefined {
  const markers = [...text.matchAll(DEEP_MARKERS)].find(([line]) => !RULE.test(line));
  return (markers ?? DEEP_INDENT.exec(text))?.index ?? deepInline(text);
}

/** Only matched pairs count, because a pasted log may open hundreds of brackets and close none. */
function deepInline(text: string): number | undefined {
  /** For each open mark, how deep the pairs inside it go. */
  let open: number[] = [];
  for (const { 0: mark, index } of text.matchAll(INLINE_MARK)) {
    if (mark.startsWith('\n')) {
      open = [];
      continue;
    }
    const step = stepOf(mark, text.charAt(index - 1), text.charAt(index + mark.length));
    for (let i = 0; i < step; i++) open.push(0);
    for (let i = 0; i > step && open.length > 0; i--) {
      const depth = (open.pop() ?? 0) + 1;
      if (depth > DEEPEST_INLINE) return index;
      if (open.length > 0) open.push(Math.max(open.pop() ?? 0, depth));
    }
  }
  return undefined;
}

/** How many levels a mark opens or, if negative, closes. */
function stepOf(mark: string, before: string, after: string): number {
  if (mark === '[') return 1;
  if (mark === ']') return -1;
  return (Number(/\S/.test(after)) - Number(/\S/.test(before))) * mark.length;
}
