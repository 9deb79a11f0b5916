import { createRequire } from 'node:module';
import type { Span } from '../text/spans.ts';
import { oneLine } from '../text/wording.ts';
import { plainFields } from './plain-fields.ts';

const require = createRequire(import.meta.url);

/** A note's frontmatter. It is only ever read or spliced, never serialised again. */
export interface Header {
  /** Where the body starts: after the closing `---`, or after the BOM when there is no header. */
  end: number;
  /**
   * Keys are in lower case. Keys under `metadata:` are treated as top-level ones. Comments above the header are the
   * field `comment`, so that a merge or a fold keeps them like any other field.
   */
  readonly fields: Map<string, string | string[]>;
  /** The header opens with `---` and never closes, so all of it is read as body. */
  unclosed: boolean;
}

const OPENING =
  /^\ufeff?(?:\s*<!--(?:(?!-->)[\s\S]){0,2000}-->){0,20}(?:[ \t]*\r?\n)*---[ \t]*\r?\n(?=\s*(?:#.*\r?\n\s*)*(?:["']?[\p{L}\p{N}_][\p{L}\p{N}_ -]{0,100}["']?[ \t]*:|---))/u;
const CLOSING = /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$(?![\s\S]))/m;
const FIELD = /^[ \t]*([\w-]+)[ \t]*:[ \t]*(\S.*)/gm;
const PROSE_FIELD = /^(name|title|description)[ \t]*:[ \t]*([^\s"'|>].*(?:\r?\n[ \t]+[^\s#].*)*)/gim;
const COMMENT = /<!--([\s\S]*?)-->/g;
const TIGHT_KEY = /^([\w-]+[ \t]*:)(?=[^\s/])/gm;
const METADATA = /^metadata[ \t]*:[ \t]*(?:\r?\n(?:[ \t].*)?)+/gim;
const TIGHT_INNER_KEY = /^([ \t]+[\w-]+:)(?=[^\s/])/gm;
const NEXT_KEY = /^(?=[^\s#-])/m;

export function readHeader(text: string): Header {
  const opening = OPENING.exec(text)?.[0];
  const closing = opening === undefined ? null : CLOSING.exec(text.slice(opening.length));
  if (opening === undefined || !closing) {
    return { end: text.startsWith('\ufeff') ? 1 : 0, fields: new Map(), unclosed: opening !== undefined };
  }
  const source = text.slice(opening.length, opening.length + closing.index);
  let fields: Header['fields'] | undefined;
  return {
    end: opening.length + closing.index + closing[0].length,
    unclosed: false,
    get fields() {
      fields ??= new Map([...commentsIn(opening), ...readFields(withSpacedKeys(source))]);
      return fields;
    },
  };
}

function commentsIn(opening: string): [string, string][] {
  const comments = oneLine(Array.from(opening.matchAll(COMMENT), ([, comment]) => comment).join(' '));
  return comments ? [['comment', comments]] : [];
}

/** YAML reads `type:user` as one word, but the person who typed it meant a field. */
function withSpacedKeys(source: string): string {
  return source
    .replace(TIGHT_KEY, '$1 ')
    .replace(METADATA, (block) => block.replace(/^metadata/i, 'metadata').replace(TIGHT_INNER_KEY, '$1 '));
}

function readFields(source: string): Header['fields'] {
  // One field that is invalid YAML, such as `description: a: b`, must not hide the other fields.
  const fields =
    strictFields(source) ??
    new Map(source.split(NEXT_KEY).flatMap((part) => [...(strictFields(part) ?? looseFields(part))]));
  // Unquoted prose is taken literally: YAML would cut `see #88` short and read `[WIP]` as a list.
  for (const [, key = '', prose = ''] of source.matchAll(PROSE_FIELD)) fields.set(key.toLowerCase(), oneLine(prose));
  return fields;
}

function looseFields(source: string): Header['fields'] {
  return new Map(
    Array.from(source.matchAll(FIELD), ([, key = '', raw = '']) => [
      key.toLowerCase(),
      raw.trimEnd().replace(/^(["'])(.*)\1$/, '$2'),
    ]),
  );
}

function strictFields(source: string): Header['fields'] | undefined {
  try {
    const data = plainFields(source) ?? parseYaml(source);
    const entries = [
      ...Object.entries(typeof data.metadata === 'object' ? (data.metadata as object) : {}),
      ...Object.entries(data),
    ];
    return new Map(
      entries.flatMap(([key, value]): [string, string | string[]][] => {
        if (typeof value === 'string') return [[key.toLowerCase(), value.trim()]];
        return Array.isArray(value) ? [[key.toLowerCase(), value.filter((item) => typeof item === 'string')]] : [];
      }),
    );
  } catch {
    return undefined;
  }
}

/** The parsers are slow to load, and few headers need them. */
export function parseYaml(source: string): Record<string, unknown> {
  const matter: typeof import('gray-matter') = require('gray-matter');
  const { parse }: typeof import('yaml') = require('yaml');
  const yaml = (text: string): object => parse(text, { schema: 'failsafe', logLevel: 'error' });
  // We supply the delimiter, so gray-matter never sees `---js`, which it would execute.
  // It would leave the CR of the last line in that line's value.
  return matter(`---\n${source.replace(/\r\n$/, '\n')}---\n`, { engines: { yaml } }).data;
}

export function field(header: Header, key: string): string | undefined {
  const value = header.fields.get(key);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Where a top-level field's value is written, with its quotes and continuation lines. */
export function valueSpan(text: string, header: Header, key: string): Span | undefined {
  const pattern = new RegExp(`^(${key}[ \\t]*:[ \\t]*)(.*(?:(?:\\r?\\n)+[ \\t]+\\S.*)*)`, 'im');
  const match = pattern.exec(text.slice(0, header.end));
  if (!match) return undefined;
  const start = match.index + (match[1]?.length ?? 0);
  return { start, end: start + (match[2]?.trimEnd().length ?? 0) };
}

/** Encodes `value` with the same quoting as `raw`, or in double quotes if YAML would misread it. */
export function encodeLike(raw: string, value: string): string {
  if (raw.startsWith("'")) return `'${value.replaceAll("'", "''")}'`;
  const staysPlain = !/^["|>]/.test(raw) && strictFields(`key: ${value}\n`)?.get('key') === value;
  return staysPlain ? value : JSON.stringify(value);
}
