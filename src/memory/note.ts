import { posix } from 'node:path';
import { overlapsAny } from '../text/spans.ts';
import { oneLine } from '../text/wording.ts';
import { field, type Header, readHeader } from './header.ts';
import { DEFAULT_LAYOUT, isAppendOnly, isIndexPath, type Layout } from './layout.ts';
import { type Link, scanLinks } from './links.ts';
import { complexCodeStart, mayBeLiteral, type Outline, readOutline } from './outline.ts';
import { type Pin, readPin } from './pin.ts';

export const PAGE_MARK = { key: 'memdream', value: 'index-page' };
export const HUB_MARK = { key: 'memdream', value: 'hub' };

/**
 * - `index`: MEMORY.md, unless the layout names another.
 * - `page`: what overflowed from the index.
 * - `hub`: memdream's map of some notes. It only repeats them.
 * - `rules`: written by people, so never changed.
 * - `append-only`: the agent's own record. Only its name and its links count.
 */
export type Role = 'note' | 'index' | 'page' | 'hub' | 'rules' | 'append-only';

const RULE_FILE = /(?:^|\/)(?:CLAUDE(?:\.local)?|AGENTS)\.md$/;
const FENCED_OR_COMMENTED = /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))|<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm;
const PROSE_LINE = /^(?![#|<>]|!\[)[ \t]*(?:[-*+] +)?(?=.*[\p{L}\p{N}])(\S.*)/mu;

/** One Markdown file of a memory folder. A note is immutable, and caches what it parses on first use. */
export class Note {
  /** Relative to the memory folder, with forward slashes. */
  readonly path: string;
  /** Exactly as on disk, BOM and line ends included. */
  readonly text: string;
  readonly layout: Layout;
  #header?: Header;
  #outline?: Outline;
  #role?: Role;
  #pin?: Pin;
  #candidates?: Link[];
  #links?: Link[];
  #complexFrom?: number;

  constructor(path: string, text: string, layout: Layout = DEFAULT_LAYOUT) {
    this.layout = layout;
    this.path = path;
    this.text = text;
  }

  get header(): Header {
    this.#header ??= readHeader(this.text);
    return this.#header;
  }

  get outline(): Outline {
    this.#outline ??= readOutline(this.text, this.header.end);
    return this.#outline;
  }

  /** Candidates are cheap to find but may be inside code. Confirm one with `isLink` before acting on it. */
  get linkCandidates(): Link[] {
    this.#candidates ??= scanLinks(this.text).filter(({ form, start }) => form === 'wiki' || start >= this.header.end);
    return this.#candidates;
  }

  get links(): Link[] {
    this.#links ??= this.linkCandidates.filter((link) => this.isLink(link));
    return this.#links;
  }

  isLink(candidate: Link): boolean {
    this.#complexFrom ??= complexCodeStart(this.text, this.header.end);
    if (!mayBeLiteral(this.text, candidate.address.start, this.#complexFrom)) return true;
    return !overlapsAny(this.outline.literals, candidate.address);
  }

  get role(): Role {
    this.#role ??= this.#findRole();
    return this.#role;
  }

  #findRole(): Role {
    if (isIndexPath(this.path, this.layout)) return 'index';
    if (isRulePath(this.path)) return 'rules';
    if (isAppendOnly(this.path, this.layout)) return 'append-only';
    const mark = this.text.includes(PAGE_MARK.key) ? field(this.header, PAGE_MARK.key) : undefined;
    if (mark === HUB_MARK.value) return 'hub';
    return mark === PAGE_MARK.value ? 'page' : 'note';
  }

  get body(): string {
    return this.text.slice(this.header.end);
  }

  get description(): string | undefined {
    return field(this.header, 'description');
  }

  get type(): string | undefined {
    return field(this.header, 'type')?.toLowerCase();
  }

  /** A read-only file belongs to the user or the agent. It is never changed and needs no index entry. */
  get isReadOnly(): boolean {
    return this.role === 'rules' || this.role === 'append-only';
  }

  get pin(): Pin {
    this.#pin ??= readPin(this.text, this.header, (start) =>
      overlapsAny(this.outline.literals, { start, end: start + 1 }),
    );
    return this.#pin;
  }

  /** A dream never changes a pinned note's text without review. */
  get pinned(): boolean {
    return this.isReadOnly || this.pin.isSet;
  }

  /** A personal note records who the user is or what they asked for. */
  get personal(): boolean {
    return this.type === 'user' || this.type === 'feedback';
  }

  get aliases(): string[] {
    return ['aliases', 'alias'].flatMap((key) => this.header.fields.get(key) ?? []);
  }

  get title(): string | undefined {
    return field(this.header, 'title') ?? /^\s*# +(.+)/.exec(this.body)?.[1]?.trim();
  }

  get summary(): string {
    return oneLine(this.description ?? PROSE_LINE.exec(this.body.replace(FENCED_OR_COMMENTED, ''))?.[1] ?? '');
  }
}

export function isRulePath(path: string): boolean {
  return RULE_FILE.test(path);
}

export function withoutExtension(path: string): string {
  return path.replace(/\.md$/i, '');
}

export function stem(path: string): string {
  return withoutExtension(posix.basename(path));
}
