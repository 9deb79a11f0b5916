import { redact } from '../model/redact.ts';
import { brokenLimit } from '../store/note-limits.ts';
import { lineNumber } from '../text/spans.ts';
import { count } from '../text/wording.ts';
import { maskAccountNumbers } from './account-numbers.ts';
import { Refusal, shown } from './memory-tool-paths.ts';

export const MAX_BYTES = 100_000;

/** Checks only what an edit adds. If existing content counted, a bad file could never be cleaned up. */
export async function assertFitText(path: string, before: string, after: string): Promise<void> {
  const refusal = (why: string): Refusal => new Refusal(`Nothing was written to ${shown(path)}. ${why}`);
  const bytes = Buffer.byteLength(after);
  if (bytes > Math.max(MAX_BYTES, Buffer.byteLength(before)))
    throw refusal(
      `It would hold ${count(bytes, 'byte')}, over the limit of 100 kB. Shorten it, or split it into files.`,
    );
  if (after.includes('\0') || !after.isWellFormed())
    throw refusal('The text has a NUL or half a Unicode character. Send plain text.');
  const objection = brokenLimit(after);
  if (objection && !brokenLimit(before)) throw refusal(`Line ${lineNumber(after, objection.at)}: ${objection.message}`);

  const [redacted = ''] = await redact([after]);
  const secret = firstMaskedLine(before, after, redacted);
  if (secret)
    throw refusal(`Line ${secret} would hold a password, key or token. Leave it out; you may note where it is kept.`);
  const number = firstMaskedLine(before, after, maskAccountNumbers(after));
  if (number)
    throw refusal(
      `Line ${number} would hold a card or bank account number. Leave it out; you may keep its last four digits.`,
    );
}

export async function assertFitName(path: string): Promise<void> {
  const [redacted] = await redact([maskAccountNumbers(path)]);
  if (redacted !== path)
    throw new Refusal('The path holds a secret, or a card or bank account number. Choose another name.');
}

/** The 1-based number of the first new line that masking changed, or 0 if there is none. */
function firstMaskedLine(before: string, after: string, masked: string): number {
  const harmless = new Set([...before.split(/\r?\n/), ...masked.split(/\r?\n/)]);
  return after.split(/\r?\n/).findIndex((line) => !harmless.has(line)) + 1;
}
