import { REDACTED } from '../../text/redaction-mark.ts';
import type { Span } from '../../text/spans.ts';
import { type Secrecy, secrecyOf, wordsOf } from './names.ts';

/**
 * What stands where a value is expected. A `literal` is data. An unquoted `expression` may be a variable or a type.
 * In a `sentence` it may be the next word. A `neighbour` only follows the name, with nothing that binds the two.
 */
export type Position = 'literal' | 'expression' | 'sentence' | 'neighbour';

/** Only this much of a value is read to judge it, which keeps the scan linear. */
const JUDGED = 200;
const QUOTED = new RegExp(
  String.raw`(?:[bru@]|N)?(?:(\\{1,7}["']|"""|&quot;)([^\n\0]{0,${JUDGED}}?)\1|(["'\x60])((?:(?!\3)[^\n\0\\]|\\[^\n\0]){0,${JUDGED}})\3(?!\w)|[“„«‘「] ?([^\n\0"”“»’」]{0,${JUDGED}}?) ?[”“»’」])`,
  'dy',
);
/** Chinese, Japanese and Korean text ends a value, because no space has to come between them. */
const BARE_CHARACTER = String.raw`(?:(?![&;,] ?[\w.-]{1,40}=|<\/|\]\]>)[^\s\0"'\x60\\\u3000-\u9fff\uac00-\ud7af\uff00-\uffef])`;
const BARE = new RegExp(String.raw`\\{0,7}["'\x60]?(${BARE_CHARACTER}{1,${JUDGED}})`, 'dy');
const REST = /[^\s\0"'`\\<]*/y;
const CLAUSE_END =
  /\\[nr"]|["'`]|[ \t]*(?:[\r\n#|(<\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]|\/\/|$)|[.,;!)}*]{1,3}(?:[\s\\"]|$)| (?:for|and|but|if|so|now|by the|et|und|y|и|-|—) | --?[a-z]/y;

const PLAINLY_NO_VALUE = [
  // A variable or a template.
  /^(?:\$[{(]|\$[A-Za-z_]\w*(?:$|[./[:]|->)|\$\d$|[#%]?\{|%[\w(]+[%)]|%\w$|<[%?]|[:@*&][a-z_]+$|![A-Za-z]+$)/,
  /^(?:process\.env|os\.environ|import\.meta|(?:env|var|secrets|vault|ENV)[.:[])/,
  // A placeholder, or a value that is already masked.
  /^(?:<[^>]*>?$|\[[^\]]*\]?$)|\.\.\.|…|\*{3}|x{4}|X{4}|•|^[^\p{L}\d]*$/u,
  /^(?:your|insert|enter|replace|example|placeholder|dummy|fake|mock|sample|redacted)(?:$|[-_ ]|[A-Z][a-z])|^YOUR|[-_ ](?:here|HERE)$/,
  // A place where the secret is kept, or its hash.
  /^(?:[a-z][a-z\d+]*:\/\/|arn:|~\/|\.\.?\/|[A-Z]:(?:\\|$)|\/[a-z_.-]+(?:\/|$)|\/[A-Z][a-z]+\/|id_(?:rsa|ed25519|ecdsa)|(?:sha|SHA)\d+[:-]|\$(?:2[aby]|argon2\w*|\d)\$)/,
  /^[\w./-]+\.(?:[jt]sx?|json|ya?ml|toml|md|txt|pem|key|env|py|go|rs|rb|php|exs?|sh|html|css)(?::\d+)*$/,
  // A flag, a quantity or a date.
  /^--?[a-z-]+$|^~?\d{1,3}(?:[,._]\d+)+[kKM%]?$|^\d+(?:[kKM%]|px|r?em|ms|-\w+)$|^\d{4}-\d\d-\d\d/,
];
/** Types, keywords, and what people say about a password. */
const ORDINARY = new Set(
  `string str text varchar char bytes number int integer bool boolean any unknown object void null nil none undefined
  true false yes await async new function lambda self this not the and with from that here there same now also still only
  what where never always below above optional empty blank wrong correct incorrect right valid invalid weak strong short
  long safe secure insecure good bad fine okay set unset sent kept reset known shown hidden given written read gone lost
  default secret password pass passwd pwd token key private public random unique plain plaintext mandatory necessary
  different sensitive case old stale present absent ready done todo tbd n/a include omit same-origin error fail input
  required is be must to or flag option argument parameter field prompt user username email name value hash salt
  data config args everything nothing something enough geheim 1password bitwarden keepass lastpass vault keychain env bcrypt argon2 argon2id scrypt pbkdf2 sha256 base64 utf-8
  faux vide requis obligatoire invalide expiré bon falsch leer richtig korrekt erforderlich ungültig abgelaufen sicher
  incorrecta correcta obligatoria segura inválida incorreta obrigatória errata sbagliata onjuist verplicht
  неверный обязателен истёк`.split(/\s+/),
);
const INFLECTED = /(?:[^e]ed|ing|ly|[ai]ble|less|ive|ous|tion|ment|ée?)$/;
const LETTERS = /^[_#]?\p{L}[\p{L}_./: -]*(?:-\d{1,3})?$/u;
const CODE =
  /^[&*!([]*[A-Za-z_][A-Za-z_]*\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3})*(?:[([<{]|!\(|\?\.)|^[a-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]+)+!?$|^[([{]/;
const ID = /^(?:[\da-f-]+|(?:[a-z]+[-_/:])+[\da-f-]+)$/i;

const SLUG_WITH_ID = /^(?:[a-z]{3,}-){2,}[\da-f]{6,12}$/;

/** Whether letters, capitals and digits take turns more often than they do in a name. */
function looksRandom(value: string, least = 2): boolean {
  const turns = value.match(/[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2}|[A-Z]{2})/g)?.length ?? 0;
  return !/\s/.test(value) && turns >= Math.max(least, value.length / 12);
}

/** Whether the value is words, joined as in a sentence, a slug or an identifier. */
function isWords(value: string): boolean {
  return LETTERS.test(value) && !looksRandom(value);
}

/** Whether words only repeat a name, as in `password: userPassword` and `TOKEN = "auth_token"`. */
function isName(value: string): boolean {
  const words = wordsOf(value);
  if (words.length < 2) return false;
  return (
    /^[A-Z]+(?:_[A-Z]+)+$/.test(value) || secrecyOf(value) !== undefined || words.every((word) => ORDINARY.has(word))
  );
}

/** Tells a label or a message from a passphrase. */
function isSentence(value: string): boolean {
  if (value !== value.trim() || /^(?:\p{Lu}\p{Ll}+ .{0,80}password|Password )/u.test(value)) return true;
  const words = value.toLowerCase().split(' ');
  return words.length > 1 && words.filter((word) => ORDINARY.has(word)).length * 2 > words.length;
}

function isPassword(value: string, position: Position, isAlone: boolean): boolean {
  if (position === 'neighbour') {
    return /^[!-~]{6,}$/.test(value) && !ID.test(value) && (looksRandom(value) || /[A-Za-z]\d/.test(value));
  }
  if (!isWords(value)) return true;
  if (position === 'literal') return !/^[A-Z]+(?:_[A-Z]+)+$/.test(value);
  return isAlone && !isName(value) && !(position === 'sentence' && (INFLECTED.test(value) || /[^ -~]/.test(value)));
}

function isKey(value: string, secrecy: Secrecy, position: Position, isAlone: boolean): boolean {
  if (SLUG_WITH_ID.test(value)) return false;
  if (secrecy === 'hint') return /^[\w+/=%.:-]{16,}$/.test(value) && looksRandom(value, 4) && !ID.test(value);
  if (position === 'neighbour') return value.length >= 16 && looksRandom(value, 3);
  if (/^\d+$/.test(value)) return value.length >= 12;
  if (!isWords(value)) return /^[!-~]{7,}$/.test(value);
  if (secrecy === 'opaque' || isName(value)) return false;
  if (position === 'literal') return value.length >= (value === value.toUpperCase() ? 16 : 8);
  return position === 'expression' && isAlone && /^[a-z]{9,}$/.test(value) && !INFLECTED.test(value);
}

/** `isAlone` is false for a bare word that may be a variable in code, or the first word of a phrase. */
export function isSecret(value: string, secrecy: Secrecy, position: Position, isAlone = true): boolean {
  if (value.length < 4 || value.includes(REDACTED) || ORDINARY.has(value.toLowerCase())) return false;
  if (PLAINLY_NO_VALUE.some((pattern) => pattern.test(value)) || isSentence(value)) return false;
  if (position !== 'literal' && CODE.test(value) && !looksRandom(value, 4)) return false;
  return secrecy === 'password' ? isPassword(value, position, isAlone) : isKey(value, secrecy, position, isAlone);
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function standsAlone(text: string, { start, end }: Span, position: Position): boolean {
  const isSetting = /^\S=$/.test(text.slice(start - 2, start));
  const next = text.charAt(end);
  const isOperand = next === ',' ? /[A-Z_]/.test(text.slice(start, end)) : next === ')' || (next === ';' && !isSetting);
  if (position === 'expression' && isOperand) return false;
  return isSetting || matchAt(CLAUSE_END, text, end) !== null;
}

/** Reads the quoted or bare value that starts at `at`, and returns its place if it is a secret. */
export function secretAt(text: string, at: number, secrecy: Secrecy, position: Position): Span | undefined {
  const quoted = matchAt(QUOTED, text, at)?.indices;
  const inner = quoted?.[2] ?? quoted?.[4] ?? quoted?.[5];
  if (inner) {
    const [start, end] = inner;
    // Prose puts the names of things in quotes too, and a key is never such a name.
    const kind = position === 'neighbour' || (position === 'sentence' && secrecy !== 'password') ? position : 'literal';
    return isSecret(text.slice(start, end), secrecy, kind) ? { start, end } : undefined;
  }
  const bare = matchAt(BARE, text, at);
  const start = bare?.indices?.[1]?.[0];
  if (!bare?.[1] || start === undefined) return undefined;
  const value = bare[1].replace(/[.,;:?)\]}*|]{1,4}$|\/?>$/, '');
  const end = start + value.length;
  if (!isSecret(value, secrecy, position, standsAlone(text, { start, end }, position))) return undefined;
  return { start, end: bare[1].length < JUDGED ? end : end + (matchAt(REST, text, end)?.[0].length ?? 0) };
}
