import { applyEdit } from '../../memory/edits.ts';
import type { Subject } from '../../memory/subjects.ts';
import type { Correction, ProposedCorrection } from '../../verify/correction.ts';
import { VerificationError } from '../../verify/error.ts';

export interface Verified<Item> {
  item: Item;
  value: Correction;
}

/**
 * An edit is found again only while its sentence is unchanged, so the second of two corrections to one sentence would
 * be lost. This joins such corrections into one, which is verified anew and is trusted no further than its weaker part.
 */
export function joinEntangled<Item extends ProposedCorrection & { summary: string }>(
  subject: Subject,
  corrections: Verified<Item>[],
  verify: (item: Item) => Correction,
): Verified<Item>[] {
  const joined: Verified<Item>[] = [];
  for (const next of corrections) {
    const at = joined.findIndex((earlier) => !applyInTurn(subject, earlier.value, next.value));
    const earlier = joined[at];
    const both = earlier && join(earlier, next, verify);
    if (both) joined[at] = both;
    else joined.push(next);
  }
  return joined;
}

function applyInTurn({ file, entries }: Subject, first: Correction, second: Correction): boolean {
  const files = [file, ...entries.map((entry) => entry.file)];
  const texts = new Map<string, string | undefined>(files.map(({ path, text }) => [path, text]));
  return [...first.edits, ...second.edits].every((edit) => {
    const result = applyEdit(texts.get(edit.path), edit);
    texts.set(edit.path, result?.text);
    return result !== undefined;
  });
}

function join<Item extends ProposedCorrection & { summary: string }>(
  a: Verified<Item>,
  b: Verified<Item>,
  verify: (item: Item) => Correction,
): Verified<Item> | undefined {
  const item = {
    ...a.item,
    summary: `${a.item.summary} ${b.item.summary}`,
    edits: [...a.item.edits, ...b.item.edits],
    evidence: [...a.item.evidence, ...b.item.evidence],
    about: b.item.about === 'person' ? 'person' : a.item.about,
    basis: [a, b].some(({ value }) => value.level === 'implied') ? 'implied' : 'stated',
  };
  try {
    const value = verify(item);
    const hold = value.hold ?? a.value.hold ?? b.value.hold;
    return { item, value: { ...value, hold, needsReader: value.needsReader && hold === undefined } };
  } catch (error) {
    if (error instanceof VerificationError) return undefined;
    throw error;
  }
}
