import { z } from 'zod';
import { literal, readCases } from '../data.ts';
import type { Split } from '../scenario.ts';

export type Verdict = 'right' | 'wrong' | 'does not know' | 'no usable reply';

const YES_OR_NO: Record<string, string> = { yes: String.raw`^\W*(yes|oui)\b`, no: String.raw`^\W*(no|non)\b` };

/** An answer is written as `example`, which then must appear as whole words, or as `[example, pattern]`. */
const expected = z.union([z.tuple([z.coerce.string(), z.string()]), z.coerce.string()]).transform((given) => {
  const [example, source] = typeof given === 'string' ? [given, YES_OR_NO[given]] : given;
  return { example, pattern: new RegExp(source ?? String.raw`(?<!\w)${literal(example)}(?!\w)`, 'i') };
});

const task = z.strictObject({
  /** The note that the task rests on. Its label says whether it is true. */
  note: z.string(),
  ask: z.string(),
  right: expected,
  /** What the stale note says or, for a true note, the most tempting mistake. */
  wrong: expected,
});
export type Task = z.infer<typeof task>;

/** The tasks are sorted by note, so that their order does not show which notes are stale. */
const tasks = z.array(task).transform((list) => list.toSorted((a, b) => a.note.localeCompare(b.note, 'en')));

const cases = z.strictObject({
  own: z.record(z.string(), tasks),
  /** `others` are notes that stay in the memory although no task rests on them. */
  projects: z.record(z.string(), z.strictObject({ others: z.array(z.string()), tasks })),
});

export function tasksOf(split: Split): z.infer<typeof cases> {
  return readCases(`${split}/outcome.yaml`, cases);
}

/** An answer that names both values is wrong, and so is one that names neither. */
export function verdictOn({ right, wrong }: Task, answer: string | null | undefined): Verdict {
  if (answer === undefined) return 'no usable reply';
  if (answer === null) return 'does not know';
  return right.pattern.test(answer) && !wrong.pattern.test(answer) ? 'right' : 'wrong';
}
