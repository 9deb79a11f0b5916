/** A stretch of a text. */
export interface Span {
  start: number;
  end: number;
}

export interface Tag extends Span {
  name: string;
  kind: 'opening' | 'closing' | 'empty';
  attributes: string;
  /** The other tag of the pair. An opening tag gets the last closing tag that can be its own. */
  partner?: Tag;
  /** Set if closing tags of this name are too many or too few, so that the element's end is a guess. */
  isUnbalanced?: boolean;
}

/** Matches the start of `<name`, `</name`, and OpenClaw's `<<<BEGIN_NAME` and `<<<END_NAME`. */
const TAG_START = /<<<(?:(END_)|BEGIN_)?([A-Z][A-Z_]{2,80})(?=[\s>])|<(\/)?(\p{L}[\p{L}\d_:.-]{0,80})(?=\s|\/?>)/gu;
const PASTE = /^pasted[-_](?:content|text)$/i;
const CODE_MARKS = /^[ \t]*~{3,}|`+|\n/gm;

export function isPaste({ name }: Tag): boolean {
  return PASTE.test(name);
}

/** Finds and pairs the tags of a text that need not be well formed. Tags inside a paste are left out. */
export function tagsIn(text: string): Tag[] {
  const tags: Tag[] = [];
  let bracket = 0;
  for (const { 0: opened, 1: ends, 2: marker, 3: slash, 4: name, index: start } of text.matchAll(TAG_START)) {
    if (bracket <= start) bracket = text.indexOf('>', start);
    if (bracket < 0) break;
    const attributes = text.slice(start + opened.length, Math.min(bracket, start + 1000)).replace(/\/$/, '');
    const kind = ends || slash ? 'closing' : text[bracket - 1] === '/' ? 'empty' : 'opening';
    const end = bracket + (marker && text.startsWith('>>>', bracket) ? 3 : 1);
    tags.push({ start, end, kind, name: marker ?? name ?? '', attributes: attributes.trim() });
  }
  // A paste's closing tag repeats its id, so the pasted text cannot end the paste.
  pair(tags.filter(isPaste), ({ attributes }) => /\bid=["']?([^\s"']*)/.exec(attributes)?.[1] ?? '');
  let pastedUntil = 0;
  const unpasted = tags.filter((tag) => {
    if (tag.start < pastedUntil) return false;
    if (tag.kind === 'opening') pastedUntil = tag.partner?.end ?? 0;
    return true;
  });
  pair(
    unpasted.filter((tag) => !isPaste(tag)),
    ({ name }) => name.toLowerCase(),
  );
  return unpasted;
}

function pair(tags: Tag[], keyOf: (tag: Tag) => string): void {
  const elements = new Map<string, { open: Tag[]; lastClosed?: Tag }>();
  for (const tag of tags) {
    const key = keyOf(tag);
    const named = elements.get(key) ?? { open: [] };
    elements.set(key, named);
    if (tag.kind === 'opening') named.open.push(tag);
    if (tag.kind !== 'closing') continue;
    const opening = named.open.pop() ?? named.lastClosed;
    if (!opening) continue;
    opening.isUnbalanced = opening.partner !== undefined;
    [opening.partner, tag.partner, named.lastClosed] = [tag, opening, opening];
  }
  for (const { open, lastClosed } of elements.values()) {
    for (const tag of open) tag.isUnbalanced = lastClosed !== undefined && lastClosed.start > tag.start;
  }
}

/** Returns a test for whether a position lies in a code fence or between backticks. Unclosed code does not count. */
export function codeIn(text: string): (position: number) => boolean {
  const first = text.search(/`|~~~/);
  let isCode: Uint8Array | undefined;
  return (position) => {
    if (first < 0 || position < first) return false;
    isCode ??= markCode(text);
    return isCode[position] === 1;
  };
}

function markCode(text: string): Uint8Array {
  const isCode = new Uint8Array(text.length);
  let open: { marks: string; start: number } | undefined;
  for (const { 0: found, index: start } of text.matchAll(CODE_MARKS)) {
    const marks = found.trim();
    if (!open) open = marks ? { marks, start } : undefined;
    else if (marks === open.marks || (open.marks.length > 2 && marks.startsWith(open.marks))) {
      isCode.fill(1, open.start, start);
      open = undefined;
    } else if (!marks && open.marks.length < 3) open = undefined;
  }
  return isCode;
}
