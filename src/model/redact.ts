import { REDACTED } from '../text/redaction-mark.ts';
import { type Span, splice } from '../text/spans.ts';

/** What secretlint's preset misses or only half covers. A pattern's first group, if it has one, is the secret. */
const PATTERNS = [
  /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/dg,
  /\bsk-(?:ant|proj|svcacct|or)-[\w-]{16,}/dg,
  /\b(?:gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|hf_[A-Za-z]{30,}|xox[abprs]-[\w-]{10,})/dg,
  /\b(?:AIza[\w-]{35}|(?:AKIA|ASIA)[A-Z\d]{16}\b)/dg,
  /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}/dg,
  /\b(?:Bearer|Authorization: Basic) ((?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{12,})/dg,
  /:\/\/[^\s/:@]{1,100}:([^\s/@$<{]{3,200})@/dg,
  /(?:PASS(?:WORD|WD)|_PASS|SECRET|TOKEN|API_?KEY|(?:ACCESS|PRIVATE|SECRET)_KEY)\\?["']?[ \t]*[=:][ \t]*\\?["']?([^\s"'`\\$<{(‹][^\s"'`\\]{3,})/dg,
  /(?:passw(?:or)?d|secret|token|api[-_]?key|(?:access|secret)_key)\\?["']?[ \t]*(?:[=:]|is)[ \t]*\\?["'`]?((?=[^\s"'`]{0,100}\d)(?=[^\s"'`]{0,100}[a-z])[^\s"'`\\$<>(){}[\]‹]{8,})(?![^\s"'`\\])/dgi,
  /-----BEGIN [A-Z ]*PRIVATE KEY-----(?:[\w+/=\s:,\\]|-(?!-))*(?:-----END [A-Z ]*PRIVATE KEY-----)?/dg,
];
/** Joins texts for one scan. No secret runs across it. */
const SEPARATOR = '\n"\n';

let scanner: Promise<(text: string) => Promise<Span[]>> | undefined;

async function loadSecretlint(): Promise<(text: string) => Promise<Span[]>> {
  const [{ lintSource }, { rules }, { secretLintProfiler }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
    import('@secretlint/profiler'),
  ]);
  // The profiler keeps every mark and comes to block the event loop for seconds.
  secretLintProfiler.mark = () => {};
  // With filter-comments, the words "secretlint-disable" in a transcript would switch redaction off.
  const config = {
    rules: rules
      .filter((rule) => !rule.meta.id.endsWith('filter-comments'))
      .map((rule) => ({ id: rule.meta.id, rule })),
  };
  return async (content) => {
    const source = { content, filePath: 'text.txt', contentType: 'text' } as const;
    const { messages } = await lintSource({ source, options: { config, maskSecrets: true, noPhysicFilePath: true } });
    return messages.map(({ range: [start, end] }) => ({ start, end }));
  };
}

/** The texts with their secrets replaced. One call for many texts is ten times faster than one each. */
export async function redact(texts: string[]): Promise<string[]> {
  const joined = texts.join(SEPARATOR);
  if (texts.length === 0) return [];
  scanner ??= loadSecretlint();
  const found = await (await scanner)(joined);
  for (const pattern of PATTERNS) {
    for (const match of joined.matchAll(pattern)) {
      const [start, end] = match.indices?.[1] ?? [match.index, match.index + match[0].length];
      found.push({ start, end });
    }
  }
  const secrets = united(found);
  let start = 0;
  return texts.map((text) => {
    const from = start;
    start += text.length + SEPARATOR.length;
    const inside = secrets.filter((secret) => secret.start < from + text.length && secret.end > from);
    return splice(
      text,
      inside.map((secret) => ({ start: Math.max(0, secret.start - from), end: secret.end - from, text: REDACTED })),
    );
  });
}

/** A copy of JSON data with every string redacted. */
export async function redactData<T>(data: T): Promise<T> {
  const strings: string[] = [];
  const json = JSON.stringify(data, (_, value) =>
    typeof value === 'string' ? String(strings.push(value) - 1) : value,
  );
  const redacted = await redact(strings);
  return JSON.parse(json, (_, value) => (typeof value === 'string' ? redacted[Number(value)] : value));
}

function united(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else result.push({ ...span });
  }
  return result;
}
