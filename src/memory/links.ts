import { posix } from 'node:path';
import type { Span, Splice } from '../text/spans.ts';

/** A link that points into the memory folder. Its span covers all of its source. */
export interface Link extends Span {
  form: 'wiki' | 'inline' | 'definition';
  /** The note's name as written, percent-decoded. It is empty for a link to a heading in the same note. */
  target: string;
  heading?: string;
  label: string;
  /** The target and its `#heading`, as written. */
  address: Span;
}

const WIKI = /(?<!\\)!?\[\[([^[\]|\n]{1,300}?)(?:\\?\|((?:[^[\]\n]|\[[^[\]\n]{0,100}\]){0,500}))?\]\](?!\()/dg;
const INLINE =
  /(?<!\\)!?\[((?:[^[\]\\]|\\.|\[[^[\]\n]{0,200}\]){0,500})\]\([ \t]*(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}|[^\n()"]{1,300}\.md(?:#[^\s()]{0,200})?))(?:[ \t]+(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'))?[ \t]*\)/dg;
const DEFINITION =
  /(?<=^\ufeff?) {0,3}\[([^\]^\n][^\]\n]{0,200})\]:[ \t]*(?:<([^<>\n]+)>|(\S+))(?:[ \t]+["'(].*)?[ \t]*(?=\r?$)/dgm;

const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:(?!\s)|\/\/|~\/)/i;
const ATTACHMENT = /\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|mov|wav|canvas|csv|json|txt|zip)$/i;
/** Matches what only looks like a wiki link: shell tests, nested arrays and POSIX character classes. */
const NOT_A_NAME = /^\s+[-$"!].*\s$|^:\w+:$|^[\d\s,.-]*,[\d\s,.-]*$|^["']/;

/** Everything that is written like a link, even inside code. */
export function scanLinks(text: string): Link[] {
  const scan = (form: Link['form'], marker: string, pattern: RegExp): Link[] =>
    text.includes(marker) ? [...text.matchAll(pattern)].flatMap((match) => toLink(form, match) ?? []) : [];
  const links = [...scan('wiki', '[[', WIKI), ...scan('inline', '](', INLINE), ...scan('definition', ']:', DEFINITION)];
  return links.sort((a, b) => a.start - b.start);
}

function toLink(form: Link['form'], match: RegExpExecArray): Link | undefined {
  const group = form === 'wiki' ? 1 : match[2] === undefined ? 3 : 2;
  const written = match[group] ?? '';
  const [start, end] = match.indices?.[group] ?? [0, 0];
  const [name = '', ...fragments] = written.split('#');
  const [target = '', fragment] = [name, fragments.join('#')].map((part) =>
    form === 'wiki' ? part.trim() : percentDecode(part.trim()),
  );
  const heading = fragment || undefined;
  const pointsAtNote =
    form === 'wiki'
      ? !NOT_A_NAME.test(written) && !ATTACHMENT.test(target) && !target.includes('://')
      : !EXTERNAL.test(target) && (target === '' || /\.md$/i.test(target) || posix.extname(target) === '');
  if (!pointsAtNote || (target === '' && heading === undefined)) return undefined;
  const label = (form === 'wiki' ? (match[2] ?? written) : match[1]) ?? '';
  const span = { start: match.index, end: match.index + match[0].length };
  return { form, target, heading, label, ...span, address: { start, end } };
}

function percentDecode(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

export function encodeAddress(path: string): string {
  const encoded = path.replace(/[\s\p{Cc}%()<>#[\]\\`]/gu, (char) =>
    Array.from(Buffer.from(char), (byte) => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`).join(''),
  );
  return EXTERNAL.test(encoded) ? `./${encoded}` : encoded;
}

/** Gives a link another address. Its form, label and title stay. */
export function readdress(text: string, link: Link, address: string): Splice {
  const source = text.slice(link.start, link.address.start) + address + text.slice(link.address.end, link.end);
  return { start: link.start, end: link.end, text: source };
}
