import type { Nodes, Root } from 'mdast';
import { remark } from 'remark';
import { once } from '../text/once.ts';
import type { Span } from '../text/spans.ts';
import { plainOutline } from './plain-outline.ts';

export interface Heading extends Span {
  depth: number;
  text: string;
}

/** The positions that only a Markdown parser can give. Parsing is slow, so it is done on demand. */
export interface Outline {
  /** The spans of code and comments, in which link syntax is only text. */
  literals: Span[];
  headings: Heading[];
}

/** Links and emphasis are slow to parse, and matter only within headings. */
const parser = once(() =>
  remark()
    .data('micromarkExtensions', [
      { disable: { null: ['attention', 'labelStartLink', 'labelStartImage', 'labelEnd'] } },
    ])
    .freeze(),
);
const headingParser = once(() => remark().freeze());
const LONGEST_HEADING = 500;
const LITERAL_HTML = /^\s*<(?:!--|pre|code|script|style)/i;
/** Text is parsed in pieces, because parse time grows quadratically with a list's length, and faster with depth. */
const PIECE_LENGTH = 4000;
const DEEP_MARKERS = /^((?:[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))){20}[ \t]*)\S/gm;
const PIECE_START = /\n(?:[-*+]|#{1,6}|\d{1,9}[.)]) \S/g;
const COMPLEX_CODE = /``|~~~|\\`|<(?:!--|pre|code|script|style)|^(?:[^`\n]*`[^`\n]*`)*[^`\n]*`[^`\n]*$/im;

export function readOutline(text: string, bodyStart: number): Outline {
  return plainOutline(text.slice(bodyStart), bodyStart) ?? parseOutline(text, bodyStart);
}

export function parseOutline(text: string, bodyStart: number): Outline {
  const outline: Outline = { literals: [], headings: [] };
  const body = text
    .slice(bodyStart)
    .replace(/^\ufeff/, ' ')
    .replace(DEEP_MARKERS, '$1x');
  for (const { root, offset } of parseInPieces(body)) {
    const pending: Nodes[] = [root];
    for (let node = pending.pop(); node; node = pending.pop()) {
      const start = bodyStart + offset + (node.position?.start.offset ?? 0);
      const end = bodyStart + offset + (node.position?.end.offset ?? 0);
      if (isLiteral(node)) outline.literals.push({ start, end });
      if (node.type === 'heading')
        outline.headings.push({ start, end, depth: node.depth, text: headingText(text.slice(start, end), node) });
      if ('children' in node) for (const child of node.children.toReversed()) pending.push(child);
    }
  }
  return outline;
}

/** Each piece is parsed with the first characters of the next, to prove that an item or a heading does begin there. */
function* parseInPieces(body: string): Generator<{ root: Root; offset: number }> {
  for (let offset = 0, length = PIECE_LENGTH; offset < body.length; ) {
    PIECE_START.lastIndex = offset + length;
    const next = PIECE_START.exec(body);
    const root = parser().parse(body.slice(offset, next ? PIECE_START.lastIndex : undefined));
    const last = root.children.at(-1)?.type;
    if (next && last !== 'list' && last !== 'heading') {
      length = (next.index - offset) * 2;
      continue;
    }
    if (next && last === 'heading') root.children.pop();
    yield { root, offset };
    [offset, length] = [next ? next.index + 1 : body.length, PIECE_LENGTH];
  }
}

/** Returns an offset before which all code is either indented or between single backticks on one line. */
export function complexCodeStart(text: string, bodyStart: number): number {
  const at = text.slice(bodyStart).search(COMPLEX_CODE);
  return at === -1 ? text.length : bodyStart + at;
}

/** A quick test that is false for most links, so that most notes never need the Markdown parser. */
export function mayBeLiteral(text: string, at: number, complexFrom: number): boolean {
  if (at >= complexFrom) return true;
  const before = text.slice(text.lastIndexOf('\n', at) + 1, at);
  return before.length > PIECE_LENGTH || / {4}|\t/.test(before) || before.split('`').length % 2 === 0;
}

function isLiteral(node: Nodes): boolean {
  return node.type === 'code' || node.type === 'inlineCode' || (node.type === 'html' && LITERAL_HTML.test(node.value));
}

function headingText(source: string, node: Nodes): string {
  return plainText(/[*_[]/.test(source) && source.length <= LONGEST_HEADING ? headingParser().parse(source) : node);
}

function plainText(node: Nodes): string {
  if ('children' in node) return node.children.map(plainText).join('');
  return node.type !== 'html' && 'value' in node ? node.value : '';
}
