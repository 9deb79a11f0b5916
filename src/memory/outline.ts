import type { Nodes } from 'mdast';
import { remark } from 'remark';
import type { Span } from '../text/spans.ts';

export interface Heading extends Span {
  depth: number;
  text: string;
}

/** The positions that only a Markdown parser can give. Parsing is slow, so it is done on demand. */
export interface Outline {
  /** Code and comments: what looks like a link there is none. */
  literals: Span[];
  headings: Heading[];
}

const parser = remark();
const LITERAL_HTML = /^\s*<(?:!--|pre|code|script|style)/i;

export function readOutline(text: string, bodyStart: number): Outline {
  const outline: Outline = { literals: [], headings: [] };
  const body = text.slice(bodyStart).replace(/^\ufeff/, ' ');
  const pending: Nodes[] = [parser.parse(body)];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const start = bodyStart + (node.position?.start.offset ?? 0);
    const end = bodyStart + (node.position?.end.offset ?? 0);
    if (node.type === 'code' || node.type === 'inlineCode' || (node.type === 'html' && LITERAL_HTML.test(node.value))) {
      outline.literals.push({ start, end });
    }
    if (node.type === 'heading') outline.headings.push({ start, end, depth: node.depth, text: plainText(node) });
    if ('children' in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return outline;
}

function plainText(node: Nodes): string {
  if ('children' in node) return node.children.map(plainText).join('');
  return node.type !== 'html' && 'value' in node ? node.value : '';
}
