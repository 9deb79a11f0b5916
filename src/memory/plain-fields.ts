/** A value that YAML reads as it is written: it has no comment, escape, nesting or special first character. */
const PLAIN = /^(?![-?:,[\]{}#&*!|>'"%@`])(?!.*(?::(?: |$)| #)).+$/;
const QUOTED = /^"[^"\\]*"$|^'[^']*'$/;
const LINE = /^( *)([A-Za-z][\w-]{0,100}):(?: +(.*))?$/;
const ODD_CHARACTER =
  /[^\x20-\x7e\xa1-\u167f\u1681-\u1fff\u2010-\u2027\u2030-\u205e\u2060-\u2fff\u3001-\ufefe\uff00-\ufffd]/;

type Fields = Record<string, string | Record<string, string>>;

/**
 * Reads frontmatter that has one `key: value` on each line, nested at most once, as a YAML parser would. Returns
 * undefined for anything else. Nearly every header is of this kind, and the parser takes twenty times as long.
 */
export function plainFields(source: string): Fields | undefined {
  const fields: Fields = {};
  let inner: { fields: Record<string, string>; indent?: string } | undefined;
  const lines = source.split(/\r?\n/);
  if (lines.pop() !== '') return undefined;
  for (const line of lines) {
    const [, indent, key, written = ''] = (!ODD_CHARACTER.test(line) && LINE.exec(line.trimEnd())) || [];
    if (key === undefined) return undefined;
    const value = PLAIN.test(written) ? written : QUOTED.exec(written)?.[0].slice(1, -1);
    if (indent) {
      if (!inner || (inner.indent ?? indent) !== indent || value === undefined || key in inner.fields) return undefined;
      inner.indent = indent;
      inner.fields[key] = value;
    } else {
      if (key in fields || (inner && !inner.indent) || (value === undefined && written)) return undefined;
      inner = value === undefined ? { fields: {} } : undefined;
      fields[key] = inner?.fields ?? value ?? '';
    }
  }
  return inner && !inner.indent ? undefined : fields;
}
