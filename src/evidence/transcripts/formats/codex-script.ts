// Finds the tool calls in the JavaScript that Codex's `exec` runs. The script is only scanned, never evaluated.

import type { JsonObject } from './format.ts';

export interface ScriptedCall {
  name: string;
  /** The argument's string, or its properties whose values are strings. Undefined if the script computes it. */
  given: string | JsonObject | undefined;
}

const LONGEST_SCRIPT = 500_000;
const COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/;
const STRING = /"(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\[\s\S])*'?|(?:String\.raw)?`(?:[^`\\]|\\[\s\S])*`?/;
/** A slash begins a regular expression only where a value is due. Its quotation marks begin no string. */
const PATTERN = /\/(?<=[(,=:!&|?]\s?\/)(?:\\.|\[[^\]\n]{0,80}\]|[^/\\\n[]){1,200}\//;
const TOKEN = new RegExp(`${COMMENT.source}|${STRING.source}|${PATTERN.source}|[\\w$]+|\\.{3}|\\S`, 'g');
const QUOTED = /^(String\.raw)?(["'`])([\s\S]*)\2$/;
/** These names reach a tool, or an earlier script's results, in a way that cannot be followed. */
const INDIRECT = /\b(?:tools|ALL_TOOLS|load|globalThis|eval|Function|constructor|import|require|fetch)\b|\\/;
const HIDDEN_CALL = /\btools\s*(?:\??\.\s*\w+\s*\(|\[)|\bload\(/;
const TEXT_INPUT = /^(?:cmd|command|chars|workdir|path|input)$/;
const ESCAPE = /\\(?:u\{([\da-f]{1,5})\}|u([\da-f]{4})|x([\da-f]{2})|\r?\n|([\s\S]))/gi;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

/** `isComplete` is false if the script may also do something that the calls do not show. */
export function scanScript(script: string): { calls: ScriptedCall[]; isComplete: boolean } {
  if (script.length > LONGEST_SCRIPT) return { calls: [], isComplete: false };
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const constants = constantsIn(tokens);
  const calls: ScriptedCall[] = [];
  let isComplete = true;
  for (const [i, token] of tokens.entries()) {
    const name = token === 'tools' && tokens[i + 1] === '.' && tokens[i + 3] === '(' ? tokens[i + 2] : undefined;
    if (name) calls.push({ name, given: argumentAt(tokens, i + 4, constants) });
    else if (mayHideCall(token)) isComplete = false;
  }
  return { calls, isComplete: isComplete && calls.length > 0 };
}

function mayHideCall(token: string): boolean {
  if (stringOf(token) !== undefined) return false;
  if (/^["']/.test(token)) return true;
  return /^(?:\/|`|String\.raw`)/.test(token) ? HIDDEN_CALL.test(token) : INDIRECT.test(token);
}

/** The strings of `const NAME = "…";`. A name that recurs outside a tool's arguments may be shadowed, so it is left out. */
function constantsIn(tokens: string[]): Map<string, string> {
  const constants = new Map<string, string>();
  for (const [i, token] of tokens.entries()) {
    if (token !== 'const') continue;
    const [name = '', sign, value = '', next = ''] = tokens.slice(i + 1, i + 5);
    const text = sign === '=' && /^(?:;|const|let|await|text)$/.test(next) ? stringOf(value) : undefined;
    if (text !== undefined) constants.set(name, text);
  }
  const declared = new Set<string>();
  let depthInCall = 0;
  for (const [i, token] of tokens.entries()) {
    if (token === '(' && (depthInCall > 0 || tokens[i - 3] === 'tools')) depthInCall++;
    if (token === ')' && depthInCall > 0) depthInCall--;
    if (depthInCall > 0 || !constants.has(token)) continue;
    if (declared.has(token)) constants.delete(token);
    declared.add(token);
  }
  return constants;
}

function argumentAt(tokens: string[], start: number, constants: Map<string, string>): ScriptedCall['given'] {
  const textOf = ([only = '', more]: string[]): string | undefined =>
    more === undefined ? (stringOf(only) ?? constants.get(only)) : undefined;
  const isObject = tokens[start] === '{';
  const { items, end } = listAt(tokens, isObject ? start + 1 : start);
  if (!isObject) return items.length === 1 ? textOf(items[0] ?? []) : undefined;
  if (!/^[,)]$/.test(tokens[end + 1] ?? '')) return undefined;

  const given: JsonObject = {};
  for (const [first = '', colon, ...value] of items) {
    // A spread, a computed key or a getter can replace any other property.
    if (colon !== undefined && colon !== ':') return undefined;
    const [key, text] = [stringOf(first) ?? first, textOf(colon ? value : [first])];
    if (text !== undefined) given[key] = text;
    else if (TEXT_INPUT.test(key)) return undefined;
  }
  return given;
}

/** Splits the tokens at their commas, up to the bracket that closes the list. A nested call to a tool ends it early. */
function listAt(tokens: string[], start: number): { items: string[][]; end: number } {
  const items: string[][] = [[]];
  for (let [end, depth] = [start, 0]; end < tokens.length && tokens[end] !== 'tools'; end++) {
    const token = tokens[end] ?? '';
    if (/^[([{]$/.test(token)) depth++;
    if (/^[)\]}]$/.test(token) && depth-- === 0) return { items: items.filter((item) => item.length > 0), end };
    if (token === ',' && depth === 0) items.push([]);
    else items.at(-1)?.push(token);
  }
  return { items: [], end: tokens.length };
}

/** The value of a string literal. A template with a placeholder has none. */
function stringOf(token: string): string | undefined {
  const [, raw, quote, body] = QUOTED.exec(token) ?? [];
  if (body === undefined || (quote === '`' && body.replace(ESCAPE, '').includes('${'))) return undefined;
  if (raw) return body;
  return body.replace(ESCAPE, (_, long?: string, unit?: string, byte?: string, plain = '') => {
    const code = long ?? unit ?? byte;
    return code ? String.fromCodePoint(Number.parseInt(code, 16)) : (ESCAPED[plain] ?? plain);
  });
}
