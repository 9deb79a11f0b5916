import type { Folder } from '../memory/folder.ts';
import { secretSpans } from '../model/redact.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { lineNumber, splice, textOf } from '../text/spans.ts';

/** Turns the number of a line in a redacted text into its number in the real one. */
export type Renumber = (line: number) => number;

const countBreaks = (text: string): number => text.split('\n').length - 1;

/** Redaction makes one line of a secret that has several, and so moves the lines after it up. */
export async function renumbering(real: string, redacted: string): Promise<Renumber> {
  const secrets =
    redacted.includes(REDACTED) && countBreaks(real) > countBreaks(redacted) ? await secretSpans(real) : [];
  const folds = secrets.map((span) => ({ at: lineNumber(real, span.start), hidden: countBreaks(textOf(real, span)) }));
  return (line) => folds.reduce((now, { at, hidden }) => (now > at ? now + hidden : now), line);
}

/** The same for each file of a folder. `redacted` has the files as a snapshot does. */
export async function renumberingIn(
  real: Folder,
  redacted: { path: string; text: string }[],
): Promise<(path: string, line: number) => number> {
  const byPath = new Map<string, Renumber>();
  for (const { path, text } of redacted.filter((file) => file.text.includes(REDACTED)))
    byPath.set(path, await renumbering(real.get(path)?.text ?? text, text));
  return (path, line) => byPath.get(path)?.(line) ?? line;
}

/** Redacts a text for a person to read, with a mark on each line of a secret, so that every line keeps its number. */
export async function redactByLine(text: string): Promise<string> {
  const marks = (await secretSpans(text)).map((span) => ({
    ...span,
    text: textOf(text, span).replace(/[^\r\n]+/g, REDACTED),
  }));
  return splice(text, marks);
}
