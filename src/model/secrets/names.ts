/**
 * How much a name says about its value.
 * - `password`: the value may be any word.
 * - `key`: the value may be a word only if it is long and is plainly data.
 * - `opaque`: the name is also used for labels, as `LIST_KEY` is, so the value must not be words.
 * - `hint`: the name is also used for ids, as `key` is, so the value must look random and be no hash or UUID.
 */
export type Secrecy = 'password' | 'key' | 'opaque' | 'hint';

const FOREIGN_PASSWORD =
  'mot de passe|mdp|passwort|kennwort|contrase[ñn]a|clave|senha|palavra-passe|wachtwoord|has[łl]o|heslo|l[öo]senord|' +
  'passord|adgangskode|salasana|jelszó|şifre|parola|kata sandi|mật khẩu|парол[ьяе]м?|密码|密碼|口令|パスワード|비밀번호|' +
  'كلمة المرور|पासवर्ड';
const FOREIGN_KEY = 'jeton|cl[ée] (?:d.)?api|cl[ée] secrète|schlüssel|chave|токен|ключ|密钥|令牌|トークン|apiキー|토큰';

/** Every name of a secret contains one of these. Searching for them first keeps the scan fast. */
export const STEMS = `${FOREIGN_PASSWORD}|${FOREIGN_KEY}|pass|pw|psk|pin|secret|token|key|cred|auth|salt|pepper|sig|sess|sid|mnemonic|phrase|_pat|seed|bearer`;

const PASSWORD = new RegExp(
  `(?:pass(?:w(?:or)?d|[ _]?phrase|code)|(?:^| |db|ssh|store|key|require|user|admin|root|smtp|bind)(?:pass|pwd?)|(?:^| )(?:psk|pin|mnemonic)|(?:seed|recovery) phrase|(?:master|cli )auth|(?:client|app|jwt|api|session|cookie|shared|auth|signing) ?secret|${FOREIGN_PASSWORD})$`,
);
const KEY = new RegExp(
  `(?:secret|token|credentials?|(?:api|access|secret|private|priv|account|encryption|enc|signing|master|app|auth|licen[cs]e|client|subscription|shared|session|hmac|aes|jwt|crypto|admin|service|role|deploy|webhook|write|consumer|recovery) ?keys?|access signature|^bearer| pat|otp seed|${FOREIGN_KEY})$`,
);
const HINT =
  /(?:^| )(?:keys?|auth|creds?|salt|pepper|sig|signature|secrets|tokens|passwords)$|(?:sessid|jsessionid|connect sid)$/;
/** These make a key or a token something that is not secret. */
const PUBLIC =
  /(?:^| )(?:public|pub|publishable|cache|primary|foreign|sort|partition|idempotency|object|s3|row|host|page|next|continuation|design|cancellation) ?(?:key|token)/;
/** After a secret's name, these words make it the name of a fact about the secret. */
const ABOUT =
  /^(?:ids?|names?|files?|path|dir|ur[li]|endpoint|type|kind|len|length|size|count|limit|budget|usage|min|max|hash|digest|sha\d*|fingerprint|ref|arn|env|var|field|label|header|prefix|policy|ttl|expir\w+|at|version|algorithm|stdin|format|method|mode|provider)$/;
/** After a secret's name, these words only say which one it is. */
const WHICH =
  /^(?:\d+|value|base|b|hex|data|plain|text|raw|str|string|old|new|prod|production|staging|dev|test|live|admin|root|confirmation)$/;
/** Alone and in lower case, these are everyday words. */
const EVERYDAY = /^(?:[Pp]ass|PASS|[Pp]in|clave|parola)$/;

export function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\d)/gu, ' ')
    .toLowerCase()
    .split(/[\s_.]+|(?<!palavra)-+/)
    .filter(Boolean);
}

/** Judges a name in any spelling: `DB_PASSWORD`, `secretKey`, `x-api-key`, `API key`. */
export function secrecyOf(name: string): Secrecy | undefined {
  if (EVERYDAY.test(name)) return 'key';
  const words = wordsOf(name);
  // The last word is what the name is about, unless the name is in capitals: `TOKEN_GITHUB`, but `tokenParser`.
  for (let sure = true; words.length > 0; ) {
    const phrase = words.join(' ');
    if (PUBLIC.test(phrase)) return undefined;
    if (PASSWORD.test(phrase)) return sure ? 'password' : 'key';
    if (KEY.test(phrase)) return sure || name === name.toUpperCase() ? 'key' : 'hint';
    if (sure && HINT.test(phrase))
      return /^\w+_(?:KEY|AUTH|SALT|PEPPER)$|^_auth$|sess|sid$/.test(name) ? 'opaque' : 'hint';
    const last = words.pop() ?? '';
    if (ABOUT.test(last)) return undefined;
    sure &&= WHICH.test(last);
  }
  return undefined;
}
