import { posix } from 'node:path';
import { mergeSpans, overlapsAny, type Span, type Splice } from '../text/spans.ts';

/** A link that points into the memory folder. Its span covers all of its source. */
export interface Link extends Span {
  form: 'wiki' | 'inline' | 'definition';
  /** The note's name as written, percent-decoded. It is empty for a link to a heading in the same note. */
  target: string;
  heading?: string;
  label: string;
  /** The target and its `#heading`, as written. */
  address: Span;
  /** The syntax is another tool's, which may know of targets that this folder does not have. */
  isForeign?: boolean;
  /** The same wiki link read as `[[label|target]]`, which is the order in Dendron and in GitHub's wikis. */
  reversed?: Link;
}

const WIKI = /(?<!\\)!?\[\[([^[\]|\n]{1,300}?)(?:\\?\|((?:[^[\]\n]|\[[^[\]\n]{0,100}\]){0,500}))?\]\](?!\()/dg;
const INLINE =
  /(?<!\\)!?\[((?:[^[\]\\]|\\.|\[[^[\]\n]{0,200}\]){0,500})\]\([ \t]*(?:<([^<>\n]{1,500})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,500}|[^\n()"]{1,300}\.md(?:#[^\s()]{0,200})?))(?:[ \t]+(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'))?[ \t]*\)/dg;
const DEFINITION =
  /(?<=^\ufeff?) {0,3}\[([^\]^\n][^\]\n]{0,200})\]:[ \t]*(?:<([^<>\n]+)>|(\S+))(?:[ \t]+["'(].*)?[ \t]*(?=\r?$)/dgm;
/** Org's `[[target][label]]`, and Logseq's `[label]([[target]])`. */
const LABELLED = [
  /(?<!\\)\[\[(?<address>[^[\]\n]{1,300})\]\[(?<label>[^[\]\n]{1,500})\]\]/dg,
  /(?<!\\)\[(?<label>[^[\]\n]{0,500})\]\(\[\[(?<address>[^[\]\n]{1,300})\]\]\)/dg,
];

const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:(?!\s)|\/\/|~\/)/i;
/** Matches what only looks like a wiki link: shell tests, nested arrays and POSIX character classes. */
const NOT_A_NAME = /^\s+[-$"!].*\s$|^:\w+:$|^[\d\s,.-]*,[\d\s,.-]*$|^["']/;

/** Everything that is written like a link, even inside code. */
export function scanLinks(text: string): Link[] {
  const scan = (marker: string, pattern: RegExp, read: (match: RegExpExecArray) => Link | undefined): Link[] =>
    text.includes(marker) ? [...text.matchAll(pattern)].flatMap((match) => read(match) ?? []) : [];
  const labelled = LABELLED.flatMap((pattern) => scan('[[', pattern, labelledLink));
  const taken = mergeSpans(labelled);
  const definitions = scan(']:', DEFINITION, (match) => markdownLink('definition', match));
  const defined = new Set(definitions.map(({ label }) => label));
  const others = [
    ...scan('[[', WIKI, (match) => wikiLink(match, defined)),
    ...scan('](', INLINE, (match) => markdownLink('inline', match)),
  ].filter((link) => !overlapsAny(taken, link));
  return [...labelled, ...others, ...definitions].sort((a, b) => a.start - b.start);
}

/** `#[[name]]` is a tag in Logseq and Roam. Foam follows a wiki link through the definition with the same text. */
function wikiLink(match: RegExpExecArray, defined: Set<string>): Link | undefined {
  const [source, first = '', second] = match;
  const link = toLink('wiki', match, match.indices?.[1], second ?? first);
  const reversed = link && second && toLink('wiki', match, match.indices?.[2], first);
  const isForeign = match.input[match.index - 1] === '#' || defined.has(source.replace(/^!?\[\[|\]\]$/g, ''));
  return link && { ...link, ...(reversed && { reversed }), ...(isForeign && { isForeign }) };
}

function labelledLink(match: RegExpExecArray): Link | undefined {
  const link = toLink('wiki', match, match.indices?.groups?.address, match.groups?.label);
  return link && { ...link, isForeign: true };
}

function markdownLink(form: Link['form'], match: RegExpExecArray): Link | undefined {
  return toLink(form, match, match.indices?.[2] ?? match.indices?.[3], match[1]);
}

function toLink(form: Link['form'], match: RegExpExecArray, [start, end] = [0, 0], label = ''): Link | undefined {
  const written = match.input.slice(start, end);
  const [name = '', ...fragments] = written.split('#');
  const [target = '', fragment] = [name, fragments.join('#')].map((part) =>
    form === 'wiki' ? part.trim() : percentDecode(part.trim()),
  );
  const heading = fragment || undefined;
  const pointsAtNote =
    form === 'wiki'
      ? !NOT_A_NAME.test(written) && !/(?<!^dendron):\/\//.test(target)
      : !EXTERNAL.test(target) && (target === '' || /\.md$/i.test(target) || posix.extname(target) === '');
  if (!pointsAtNote || (target === '' && heading === undefined)) return undefined;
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
