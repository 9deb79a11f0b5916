import { shortDigest } from '../text/digest.ts';
import { linesAround, type Span, textOf } from '../text/spans.ts';
import { parentsOf, sentenceAfter, sentencesBefore } from './sentences.ts';

/** Where a span stood. State format 1 has only `at` and 40 characters on each side. */
export interface Place {
  at: number;
  /** The span's line and a little more. Either side may have been cut short, at a secret or by `forget`. */
  prefix: string;
  suffix: string;
  /** How many characters followed the span in its file. */
  rest?: number;
  /** How many other sentences of the file read like this one, before the edit and after it. */
  twins?: [number, number];
  /** A digest of the heading or other line above that says what the sentence is about. */
  parent?: string;
}

type Sought = Place & { path: string; old: string };

const CONTEXT = 40;
/** Keeps the record of many edits to one huge line small. */
const LONGEST_LINE = 2000;
/** Less text than this could match once by chance, in the wrong place. */
const SHORTEST_ANCHOR = 12;
const LINK = /^!?(?:\[\[[^\n]*\]\]|\[[^\n]*\]\([^\n]*\))$/;
const ADDRESS = /(?<=\[\[)[^[\]]*(?=\]\])|(?<=\]\()[^()]*(?=\))/g;
const LINKS_TO_NOTE = /\.md[)#>]|\[\[/;

/** Describes a span so that `locate` finds it again, and also finds its replacement once that stands there. */
export function placeOf(text: string, { start, end }: Span, replacement: string): Place {
  const line = linesAround(text, { start, end: end + 1 });
  const prefix = text.slice(Math.max(0, Math.max(line.start, start - LONGEST_LINE) - CONTEXT), start);
  const suffix = text.slice(end, Math.min(line.end, end + LONGEST_LINE) + CONTEXT);
  const place: Place = { at: start, prefix, suffix, rest: text.length - end };
  const spans = [text.slice(start, end), replacement];
  const others = toLf(`${text.slice(0, start)}\0${text.slice(end)}`);
  const [before = 0, after = 0] = spans.map((old) => lookAlikes(others, sentenceOf({ ...place, old })).length);
  if (before + after > 0) place.twins = [before, after];

  const { head, tail } = sentenceOf({ ...place, old: spans.join('') });
  const parent = /^\s*\n/.test(spans.join('')) ? undefined : parentOf(text, start, [head, ...spans, tail].join(' '));
  return parent ? { ...place, parent: shortDigest(parent) } : place;
}

/** The line above that a sentence depends on. One that repeats that line, or links to a note, means the same anywhere. */
function parentOf(text: string, offset: number, sentence: string): string | undefined {
  const [parent] = LINKS_TO_NOTE.test(sentence) ? [] : parentsOf(text, offset);
  const words = parent?.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return words.every((word) => sentence.toLowerCase().includes(word)) ? undefined : parent;
}

/**
 * Finds a span again. It must still be in its own sentence, which may have moved and may have new neighbours.
 * Returns undefined if that sentence is gone or reworded, or cannot be told from another.
 */
export function locate(text: string, sought: Sought): Span | undefined {
  const { at, prefix, old, suffix } = sought;
  const end = at + old.length;
  const isInPlace =
    at >= prefix.length && at <= text.length && text.startsWith(prefix + old + suffix, at - prefix.length);
  const isCut = suffix.length !== sought.rest && (sought.rest !== undefined || suffix.length >= CONTEXT);
  // If the file ended on the span's line and has grown, the sentence may have grown with it.
  if (isInPlace && (isCut || suffix.includes('\n') || end + suffix.length === text.length)) return { start: at, end };

  const plain = toLf(text);
  const sentence = sentenceOf(sought);
  const start = sentence.anchor === '' ? gapIn(plain, sought) : sentenceIn(plain, sought, sentence);
  if (start === undefined) return undefined;
  return { start: offsetIn(text, start), end: offsetIn(text, start + sentence.old.length) };
}

interface Sentence {
  /** The sentences before it on its line. */
  earlier: string[];
  head: string;
  old: string;
  tail: string;
  anchor: string;
  /** Whether the stored context reaches the start of the line, and the end of the sentence. */
  hasStart: boolean;
  hasEnd: boolean;
}

function sentenceOf({ at, prefix, suffix, rest, ...edit }: Omit<Sought, 'path'>): Sentence {
  const old = toLf(edit.old);
  const lineStart = old.startsWith('\n') ? '' : prefix.slice(prefix.lastIndexOf('\n') + 1);
  const atLineStart = old === '' && lineStart === '' && (at === 0 || prefix !== '');
  const lineRest = old.endsWith('\n') || atLineStart ? '' : (/^[^\r\n]*/.exec(suffix)?.[0] ?? '');
  const { earlier, head } = sentencesBefore(lineStart);
  const tail = sentenceAfter(head + old, lineRest);
  const endsFile = rest === undefined ? suffix.length < CONTEXT : suffix.length === rest;
  const hasStart = old.startsWith('\n') || prefix.includes('\n') || prefix.length === at;
  const hasEnd = endsFile || /[^ \t]/.test(suffix.slice(tail.length));
  return { earlier, head, old, tail, anchor: head + old + tail, hasStart, hasEnd };
}

/**
 * The offset of the span in each sentence that reads like its own. If the span is a link, the addresses of the
 * other links may differ, and so may the hook of an index entry.
 */
function lookAlikes(text: string, { head, old, tail, anchor, hasStart, hasEnd }: Sentence): number[] {
  if (anchor.trim() === '') return [];
  const isLink = LINK.test(old);
  const unlinked = (words: string): string => (isLink ? words.replace(ADDRESS, '') : words);
  const shape = (words: string): string => {
    if (isLink && hasStart && head === '') return '';
    return unlinked(words);
  };
  const lead = isLink && hasStart ? '' : head;
  return offsetsOf(text, lead + old || tail)
    .map((from) => from + lead.length)
    .filter((start) => {
      const end = start + old.length;
      const lineRest = old.endsWith('\n') ? '' : (/^.*/.exec(text.slice(end, end + LONGEST_LINE))?.[0] ?? '');
      const after = old.startsWith('\n') ? lineRest.trimEnd() : sentenceAfter(head + old, lineRest);
      if (hasEnd ? shape(after) !== shape(tail) : !text.startsWith(tail, end)) return false;
      if (!hasStart || old.startsWith('\n')) return true;
      return unlinked(sentencesBefore(lineBefore(text, start)).head) === unlinked(head);
    });
}

function sentenceIn(text: string, sought: Sought, sentence: Sentence): number | undefined {
  const { old, anchor, hasStart, hasEnd } = sentence;
  // In state format 1, the subject of a long line lies outside of the stored context.
  if (!hasStart && sought.rest === undefined && sought.prefix.length >= CONTEXT) return undefined;
  // Context that was cut short at a secret is all there is to go by, so it must match exactly, and only once.
  if (!(hasStart && hasEnd) && anchor.length < SHORTEST_ANCHOR)
    return sought.prefix && sought.suffix ? only(withContext(text, sought)) : undefined;
  const twins = sought.twins?.[0] ?? 0;
  const alike = anchor.trim() === '' ? withContext(text, sought) : lookAlikes(text, sentence);
  const possible = alike.filter((start) => hasSameSubject(text, start, sought, sentence));
  // With a look-alike gone, the one that is left could be the wrong one.
  if (alike.length <= twins) return undefined;
  if (possible.length <= 1 && (twins === 0 || sought.parent)) return possible[0];

  const [prefix, suffix] = [toLf(sought.prefix), toLf(sought.suffix)];
  const followsPrefix = (start: number): boolean => prefix.includes('\n') && text.endsWith(prefix, start);
  const precedesSuffix = (start: number): boolean =>
    /\n\s*\S/.test(old.slice(-1) + suffix) && text.startsWith(suffix, start + old.length);
  const hasSameLine = (start: number): boolean =>
    sentence.earlier.length > 0 &&
    prefix.endsWith(lineBefore(text, start)) &&
    sentencesBefore(lineBefore(text, start)).earlier.length > 0;
  return only(possible.filter((start) => followsPrefix(start) || precedesSuffix(start) || hasSameLine(start)));
}

/** A sentence can take its subject from a line above it, or from the opening of an earlier sentence on its line. */
function hasSameSubject(text: string, start: number, sought: Sought, sentence: Sentence): boolean {
  const { parent, path, prefix, rest } = sought;
  // State format 1 names no parent, so the stored context must show the one that is there now, or be unchanged.
  const unnamed = rest === undefined ? parentOf(text, start, sentence.anchor) : undefined;
  if (unnamed && !prefix.includes(unnamed) && !text.endsWith(toLf(prefix), start)) return false;
  if (parent && ![...parentsOf(text, start)].some((line) => shortDigest(line) === parent)) return false;
  const name = /[\p{L}\p{M}]{2,}/u.exec(path.slice(path.lastIndexOf('/') + 1, -3))?.[0];
  if (name && sentence.anchor.toLowerCase().startsWith(name.toLowerCase())) return true;
  const before = lineBefore(text, start);
  if (sentencesBefore(before).earlier.length === 0) return true;
  return sentence.earlier.every((each) => before.includes(each.slice(0, Math.ceil(each.length / 2))));
}

/** Finds the place between two lines, or two sentences, where text is to be inserted. One neighbour is enough. */
function gapIn(text: string, sought: Sought): number | undefined {
  const [prefix, suffix] = [toLf(sought.prefix), toLf(sought.suffix)];
  const between = only(withContext(text, sought));
  if (between !== undefined) return between;
  const above = /[^\n]*\S[^\n]*\n*$/.exec(prefix.slice(-LONGEST_LINE))?.[0] ?? '';
  const below = /^\s*\S[^\n]*\n?/.exec(suffix)?.[0] ?? '';
  const isWhole = (part: string, context: string): boolean =>
    part.length >= SHORTEST_ANCHOR || (part !== '' && part !== context);
  const after = isWhole(above, prefix) ? only(offsetsOf(text, above)) : undefined;
  if (after !== undefined) return after + above.length;
  const before = isWhole(below, suffix) ? only(offsetsOf(text, below)) : undefined;
  if (before !== undefined && (!prefix.endsWith('\n') || before === 0 || text[before - 1] === '\n')) return before;
  return undefined;
}

function withContext(text: string, { prefix, old, suffix }: Sought): number[] {
  return offsetsOf(text, toLf(prefix + old + suffix)).map((from) => from + toLf(prefix).length);
}

function offsetsOf(text: string, part: string): number[] {
  const found: number[] = [];
  for (let at = part === '' ? -1 : text.indexOf(part); at !== -1; at = text.indexOf(part, at + 1)) found.push(at);
  return found;
}

function only(offsets: number[]): number | undefined {
  return offsets.length === 1 ? offsets[0] : undefined;
}

function lineBefore(text: string, offset: number): string {
  const near = text.slice(Math.max(0, offset - LONGEST_LINE - CONTEXT), offset);
  return textOf(near, { start: near.lastIndexOf('\n') + 1, end: near.length });
}

function toLf(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Converts an offset in `toLf(text)` to one in `text`. */
function offsetIn(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (let at = text.indexOf('\r\n'); at !== -1 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}
