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
const BARE_CHARACTER = String.raw`(?:(?![&;,] ?[\w.-]{1,40}=|<\/|\]\]>)[^\s\0"'\x60\\，。、；）])`;
const BARE = new RegExp(String.raw`\\{0,7}["'\x60]?(${BARE_CHARACTER}{1,${JUDGED}})`, 'dy');
const REST = /[^\s\0"'`\\<]*/y;
const CLAUSE_END =
  /\\[nr"]|["'`]|[ \t]*(?:[\r\n#|(<，。]|\/\/|$)|[.,;!)}*]{1,3}(?:[\s\\"]|$)| (?:for|and|but|if|so|now|et|und|y|и|-|—) | --?[a-z]/y;

const PLAINLY_NO_VALUE = [
  // A variable or a template.
  /^(?:\$[{(]|\$[A-Za-z_]\w*(?:$|[./[:]|->)|\$\d$|[#%]?\{|%[\w(]+[%)]|%\w$|<[%?]|[:@*&][a-z_]+$|![A-Za-z]+$)/,
  /^(?:process\.env|os\.environ|import\.meta|(?:env|var|secrets|vault|ENV)[.:[])/,
  // A placeholder, or a value that is already masked.
  /^(?:<[^>]*>?$|\[[^\]]*\]?$)|\.\.\.|…|\*{3}|x{4}|X{4}|•|^[^\p{L}\d]*$/u,
  /^(?:your|insert|enter|replace|example|placeholder|dummy|fake|mock|sample|redacted)(?:$|[-_ ]|[A-Z][a-z])|^YOUR|[-_ ](?:here|HERE)$/,
  // A place where the secret is kept, or its hash.
  /^(?:[a-z][a-z\d+]*:\/\/|arn:|~\/|\.\.?\/|[A-Z]:(?:\\|$)|\/[a-z_.-]+(?:\/|$)|\/Users\/|sha\d+[:-]|\$(?:2[aby]|argon2\w*|\d)\$)/,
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
  1password bitwarden keepass lastpass vault keychain env bcrypt argon2 argon2id scrypt pbkdf2 sha256 base64 utf-8
  faux vide requis obligatoire invalide expiré bon falsch leer richtig korrekt erforderlich ungültig abgelaufen sicher
  incorrecta correcta obligatoria segura inválida incorreta obrigatória errata sbagliata onjuist verplicht
  неверный обязателен истёк`.split(/\s+/),
);
const INFLECTED = /(?:[^e]ed|ing|ly|[ai]ble|less|ive|ous|ée?)$/;
/** Words joined as in a sentence, a slug or an identifier. */
const WORDS =
  /^[_#]?(?:\p{Lu}{0,4}\p{Ll}+|\p{Lu}+)(?:[-_./: ]{1,2}\p{L}[\p{Ll}]*|\p{Lu}{1,5}\p{Ll}+|_\p{Lu}+|-\d{1,3})*$/u;
const CODE =
  /^[&*!([]*[A-Za-z_][A-Za-z_]*\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]+\d{0,3})*(?:[([<{]|!\()|^[a-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]+)+!?$|^[([{]/;
const ID = /^(?:[\da-f-]+|(?:[a-z]+[-_/:])+[\da-f-]+)$/i;

/** Whether letters, capitals and digits take turns more often than they do in a name. */
function looksRandom(value: string): boolean {
  const turns = value.match(/[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2})/g)?.length ?? 0;
  return !/\s/.test(value) && turns >= Math.max(2, value.length / 10);
}

/** Whether the value only repeats a name, as `password: userPassword` and `TOKEN = "auth_token"` do. */
function isName(value: string): boolean {
  const words = wordsOf(value);
  return (
    /^[A-Z]+(?:_[A-Z]+)+$/.test(value) || (WORDS.test(value) && words.length > 1 && secrecyOf(value) !== undefined)
  );
}

function isSentence(value: string): boolean {
  const words = value.toLowerCase().split(/[ :.]+/);
  const ordinary = words.filter((word) => ORDINARY.has(word) || /^(?:is|be|must|to|or)$/.test(word));
  return value !== value.trim() || (words.length > 1 && ordinary.length * 2 >= words.length);
}

export function isSecret(value: string, secrecy: Secrecy, position: Position, isAlone = true): boolean {
  if (value.length < 4 || value.includes(REDACTED) || ORDINARY.has(value.toLowerCase())) return false;
  if (PLAINLY_NO_VALUE.some((pattern) => pattern.test(value)) || isSentence(value)) return false;
  if (position !== 'literal' && CODE.test(value)) return false;
  if (secrecy === 'hint')
    return value.length >= 16 && /^[\w+/=%.:-]+$/.test(value) && looksRandom(value) && !ID.test(value);
  if (/^\d+$/.test(value)) return secrecy === 'password' ? position !== 'neighbour' : value.length >= 12;
  if (position === 'neighbour') {
    if (secrecy === 'key') return value.length >= 16 && looksRandom(value);
    return value.length >= 6 && /^[!-~]+$/.test(value) && (looksRandom(value) || /[A-Za-z]\d/.test(value));
  }
  if (!WORDS.test(value)) return secrecy === 'password' || (value.length >= 7 && /^[!-~]+$/.test(value));
  if (position === 'literal' && secrecy === 'password') return !/^[A-Z_]+$/.test(value) || !isName(value);
  if (isName(value)) return false;
  if (secrecy === 'key') return position === 'literal' ? value.length >= 8 : /^[a-z]{20,}$/.test(value);
  return isAlone && !(position === 'sentence' && INFLECTED.test(value));
}

export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Whether a bare word is a whole value, and neither a variable in code nor the first word of a phrase. */
function standsAlone(text: string, { start, end }: Span, position: Position): boolean {
  const isSetting = /^\S=$/.test(text.slice(start - 2, start));
  if (position === 'expression' && (isSetting ? /[,)]/ : /[,;)]/).test(text.charAt(end))) return false;
  return isSetting || matchAt(CLAUSE_END, text, end) !== null;
}

/** Reads the quoted or bare value that starts at `at`, and returns its place if it is a secret. */
export function secretAt(text: string, at: number, secrecy: Secrecy, position: Position): Span | undefined {
  const quoted = matchAt(QUOTED, text, at)?.indices;
  const inner = quoted?.[2] ?? quoted?.[4] ?? quoted?.[5];
  if (inner) {
    const [start, end] = inner;
    // Prose puts the names of things in quotes too, and a key is never such a name.
    const kind = position === 'neighbour' || (position === 'sentence' && secrecy === 'key') ? position : 'literal';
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
