import type { Turn } from '../evidence/transcripts/turn.ts';
import { digest } from '../text/digest.ts';
import { fewest } from '../text/lists.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { mergeSpans, type Span, splice } from '../text/spans.ts';
import { namedSecrets } from './secrets/named.ts';
import { secrecyOf } from './secrets/names.ts';
import { placedSecrets } from './secrets/placed.ts';
import { isSecret } from './secrets/values.ts';

/** A token must not start inside a word or slug. In unparsed JSON, an escape such as `\n` ends a word too. */
const WORD_START = String.raw`(?:(?<![\w-])|(?<=\\[nrt]))`;
const TOKENS = [
  /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/,
  /sk-(?:ant|proj|svcacct|or)-[\w-]{16,}/,
  /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|hf_[A-Za-z]{30,}|xox[abprs]-[\w-]{10,}/,
  /AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/,
];

/** Secrets known by their shape that secretlint's preset misses or half covers. A pattern's first group, if it has one, is the secret. */
const PATTERNS = [
  new RegExp(`${WORD_START}(?:${TOKENS.map((token) => token.source).join('|')})`, 'dg'),
  /\bBearer ((?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{12,})/dgi,
  // If a private key is truncated before its END line, the match ends with its base64 text.
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----(?:[^\0]{0,10000}?-----END [A-Z ]{0,40}-----|(?:[^\0]{0,80}?[A-Za-z\d+/=]{32,}){1,200})/dg,
];
/** Separates texts that are scanned together. No pattern can match across it. */
const SEPARATOR = '\n"\0\n';
/**
 * With filter-comments, the words "secretlint-disable" in a transcript would switch redaction off.
 * The rule for private keys would run on from one text into the next.
 */
const UNWANTED_RULES = /(?:filter-comments|privatekey)$/;

const SHORTEST_REMEMBERED = 20_000;
const MOST_REMEMBERED = 2000;

/** The places of the secrets in long texts, by the texts' digests. */
const remembered = new Map<string, Span[]>();
let scanner: Promise<(text: string) => Promise<Span[]>> | undefined;

async function loadSecretlint(): Promise<(text: string) => Promise<Span[]>> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // The profiler keeps every mark and comes to block the event loop for seconds.
  secretLintProfiler.mark = () => {};
  const config = {
    rules: rules.filter((rule) => !UNWANTED_RULES.test(rule.meta.id)).map((rule) => ({ id: rule.meta.id, rule })),
  };
  return async (content) => {
    const source = { content, filePath: 'text.txt', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, maskSecrets: true, noPhysicFilePath: true } });
    return messages.map(({ range: [start, end] }) => ({ start, end }));
  };
}

/** Where the secrets of a text are, in order. */
export async function secretSpans(joined: string): Promise<Span[]> {
  scanner ??= loadSecretlint();
  const found = [...(await (await scanner)(joined)), ...namedSecrets(joined), ...placedSecrets(joined)];
  for (const pattern of PATTERNS) {
    for (const match of joined.matchAll(pattern)) {
      const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
      found.push({ start, end });
    }
  }
  return mergeSpans(found);
}

/** A dream redacts the same windows as its estimate did, and a digest costs far less than a scan. */
async function rememberedSecretsIn(joined: string): Promise<Span[]> {
  const key = digest(Buffer.from(joined, 'utf16le'));
  const secrets = remembered.get(key) ?? (await secretSpans(joined));
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  remembered.set(key, secrets);
  return secrets;
}

/** Replaces the secrets in each text. One call for many texts is ten times faster than a call for each. */
export async function redact(texts: string[]): Promise<string[]> {
  const joined = texts.join(SEPARATOR);
  if (texts.length === 0) return [];
  const secrets = await (joined.length < SHORTEST_REMEMBERED ? secretSpans : rememberedSecretsIn)(joined);
  let start = 0;
  return texts.map((text) => {
    const from = start;
    start += text.length + SEPARATOR.length;
    const first = fewest(secrets.length, (i) => (secrets[i] as Span).end > from);
    const inside = secrets.slice(
      first,
      fewest(secrets.length, (i) => (secrets[i] as Span).start >= from + text.length),
    );
    return splice(
      text,
      inside.map((secret) => ({ start: Math.max(0, secret.start - from), end: secret.end - from, text: REDACTED })),
    );
  });
}

/** A field's name is the context of its value, as in the input `{ password: '…' }` of a tool. */
function isSecretField(name: string, value: string): boolean {
  const secrecy = secrecyOf(name);
  return (secrecy === 'password' || secrecy === 'key') && isSecret(value.slice(0, 200), secrecy, 'literal');
}

export async function redactData<T>(data: T): Promise<T> {
  const strings: string[] = [];
  const json = JSON.stringify(data, (name, value) =>
    typeof value === 'string' ? String(strings.push(isSecretField(name, value) ? REDACTED : value) - 1) : value,
  );
  const redacted = await redact(strings);
  return JSON.parse(json, (_, value) => (typeof value === 'string' ? redacted[Number(value)] : value));
}

/** Call this before clipping any text, because a truncated secret is not recognised. */
export async function redactTurns(turns: Turn[]): Promise<Turn[]> {
  const texts = await redact(turns.flatMap((turn) => [turn.text, turn.call ?? '']));
  return turns.map((turn, i) => ({ ...turn, text: texts[2 * i] ?? '', call: texts[2 * i + 1] || undefined }));
}
