import { codeIn, isPaste, type Span, type Tag, tagsIn } from './markup.ts';

/** A span that the person did not type. It is kept as `outside` text unless it is known to be the harness's own. */
export interface Cut extends Span {
  outside?: string;
}

/** Elements of HTML and SVG, without those whose names also suit a wrapper, such as `summary` and `output`. */
const HTML = new Set(
  `a abbr article aside audio b blockquote body br button canvas caption circle code col dd del details dialog div dl dt
  em fieldset figcaption figure footer form g h1 h2 h3 h4 h5 h6 head header hr html i iframe img input kbd label legend
  li link main mark meta nav noscript ol option p path picture pre rect s script section select slot small span strong
  style sub sup svg table tbody td template textarea tfoot th thead title tr u ul video`.split(/\s+/),
);
const COMPONENT = /^[A-Z][a-z][A-Za-z\d.]*$/;
const COMPOUND = /[-_:]/;
const EVERY_HARNESS = /^(?:system-reminder|ide_\w+)$/;
/** Claude Code puts a command's arguments in a wrapper, and Cursor the whole prompt. */
const HOLDS_SPEECH = /^(?:command-args|user_query)$/;
/** An empty tag of such a name marks all that follows it. */
const MARKS_REST = /untrusted|by[-_]others/i;

/**
 * Finds the wrappers in a message, in order. Every element is one, unless it is visibly a person's: HTML, a component
 * or a tag that is named in a sentence, or code. `ownTags` names the wrappers that are known to be the harness's.
 */
export function wrappersIn(text: string, ownTags?: RegExp): Cut[] {
  if (!text.includes('<')) return [];
  const isOwnTag = (name: string): boolean => EVERY_HARNESS.test(name) || Boolean(ownTags?.test(name));
  if (isAllWrapped(text, isOwnTag)) return [{ start: 0, end: text.length }];
  const isCode = codeIn(text);
  const cuts: Cut[] = [];
  let htmlUntil = 0;
  for (const tag of tagsIn(text)) {
    const last = cuts.at(-1);
    const from = last?.end ?? 0;
    const closed = tag.kind === 'opening' ? tag.partner : undefined;
    const end = (closed ?? tag).end;
    const isHtml = HTML.has(tag.name.toLowerCase());
    if (last && tag.start < from) {
      // Where two wrappers overlap, the content of one has imitated a tag.
      if (end > from && !isHtml) cuts[cuts.length - 1] = kept(text, last.start, end);
      continue;
    }
    if (isPaste(tag) && closed) {
      cuts.push({ start: tag.start, end, outside: text.slice(tag.end, closed.start) });
      continue;
    }
    if (HOLDS_SPEECH.test(tag.name) && tag.partner) {
      const opening = closed ? tag : tag.partner;
      if (!isCode(opening.start)) {
        cuts.push({ start: tag.start, end: tag.end });
        continue;
      }
    }
    if (isCode(tag.start) && isCode(end - 1)) continue;
    const startsLine = isLineStart(text, tag.start, from);
    const isOwn = isOwnTag(tag.name);
    if (isHtml || (COMPONENT.test(tag.name) && !startsLine)) htmlUntil = Math.max(htmlUntil, end);
    if (end <= htmlUntil && !isOwn) continue;

    const span = closed ? { start: tag.start, end } : unpaired(text, tag, startsLine, from);
    if (!span) continue;
    const isClear = closed || tag.kind === 'empty' || (tag.kind === 'opening' && text[tag.end] !== ' ');
    cuts.push(isOwn && isClear && !tag.isUnbalanced ? span : kept(text, span.start, span.end));
  }
  return cuts;
}

export function kept(text: string, start: number, end: number): Cut {
  return { start, end, outside: text.slice(start, end) };
}

/** Most messages with tags hold nothing but the harness's own wrappers, whose content need not be scanned. */
function isAllWrapped(text: string, isOwnTag: (name: string) => boolean): boolean {
  for (let rest = text.trimStart(); rest !== ''; ) {
    const name = /^<([\w-]+)[ >]/.exec(rest)?.[1];
    const closing = name && isOwnTag(name) && !HOLDS_SPEECH.test(name) ? rest.indexOf(`</${name}>`) : -1;
    if (closing < 0) return false;
    rest = rest.slice(closing + `</${name}>`.length).trimStart();
  }
  return true;
}

/** Returns what a tag without a partner wraps, or undefined if it is only named, or is a placeholder. */
function unpaired(text: string, tag: Tag, startsLine: boolean, from: number): Span | undefined {
  const { start, end, name, kind } = tag;
  const isCompound = COMPOUND.test(name);
  const followsSpace = text[start - 1] === ' ';
  // A stray closing tag may end a wrapper, or may be quoted by a notice that goes on after it.
  if (kind === 'closing')
    return isCompound && !followsSpace && !tag.partner ? { start: from, end: text.length } : undefined;
  const hasValues = tag.attributes.includes('=');
  if (kind === 'empty') {
    return startsLine || hasValues ? { start, end: MARKS_REST.test(name) ? text.length : end } : undefined;
  }
  if (tag.attributes !== '' && !hasValues) return undefined;
  const next = text[end] ?? '\n';
  const opensText = next !== ' ' && !/[,.:;?!)]/.test(next);
  const wraps = startsLine
    ? isCompound || hasValues || opensText
    : isCompound && (hasValues ? opensText || tag.isUnbalanced || isPaste(tag) : followsSpace && /[a-z]/i.test(next));
  return wraps ? { start, end: text.length } : undefined;
}

/** The end of the last wrapper, `from`, counts as the start of a line. */
function isLineStart(text: string, position: number, from: number): boolean {
  let before = position;
  while (before > from && text[before - 1] !== '\n' && text[before - 1]?.trim() === '') before--;
  return before === from || text[before - 1] === '\n';
}
