import { z } from 'zod';
import type { Folder } from '../../memory/folder.ts';
import { entriesByNote } from '../../memory/index/entries.ts';
import type { Note } from '../../memory/note.ts';
import { statementsOf } from '../../memory/statements.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { textOf } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { type Excerpt, excerptFrom } from '../../verify/excerpt.ts';
import { resembles } from '../../verify/repeats.ts';
import type { Plan } from '../plan.ts';
import { renderNote } from '../render-note.ts';
import { combine } from './combine.ts';

const reply = z.object({
  disagreement: z.object({ first: copiedText, second: copiedText, question: copiedText }).nullable(),
  duplicates: z.boolean(),
  repeats: z.array(z.object({ quote: copiedText, statement: z.int() })),
});

/** A note longer than this is a topic of its own. */
const LONGEST_COMPARED = 20_000;

export function isComparable(note: Note): boolean {
  return note.text.length <= LONGEST_COMPARED && /\S/.test(note.body);
}

/** A note with a secret cannot be merged, because the model sees only its redacted text. */
export function isMergeable(note: Note): boolean {
  return isComparable(note) && !note.pinned && !note.text.includes(REDACTED);
}

/** Builds the merge against the folder as it is by then, since other merges may have moved links. */
type Merger = (folder: Folder) => Fixable | undefined;

export interface Disagreement {
  /** What the two notes answer differently. */
  question: string;
  sides: [Excerpt, Excerpt];
}

/** At most one field is set. Notes that the model says disagree are never merged, even if its quotes fail verification. */
export interface Comparison {
  merger?: Merger;
  disagreement?: Disagreement;
  failure?: string;
}

/**
 * Asks whether two notes are duplicates, or disagree. The model writes nothing: it only points at the statements of
 * one that the other repeats. Code drops those that it can prove, and moves every other statement over verbatim.
 */
export async function compare(
  { folder, original }: Plan,
  pair: [Note, Note],
  model: Model,
): Promise<Answer<Comparison>> {
  // A note that was there before the dream keeps its name.
  const rank = (note: Note): number => 2 * Number(note.personal) + Number(original.get(note.path) !== undefined);
  const [keeper, absorbed] = pair.toSorted(
    (a, b) => rank(b) - rank(a) || b.body.length - a.body.length || (a.path < b.path ? -1 : 1),
  ) as [Note, Note];
  const spans = statementsOf(absorbed);
  const hooks = (entriesByNote(folder).get(absorbed.path) ?? []).map((entry) => entry.hook);
  const inBody = spans.map((span) => textOf(absorbed.text, span));
  const statements = [...inBody, absorbed.description ?? '', ...hooks].filter(Boolean);
  const numbered = statements.map((text, i) => `[${i + 1}] ${escaped(oneLine(text))}`);
  const input = [renderNote(keeper), element('statements', numbered, { id: absorbed.path })].join('\n');

  const answer = await model.ask({ prompt: 'merge', input, reply, maxTokens: 8000 });
  if (answer.kind !== 'answered') return answer;
  const { disagreement, duplicates, repeats } = answer.value;
  if (disagreement) return { kind: 'answered', value: checked(disagreement, keeper, absorbed) };
  if (!pair.every(isMergeable)) return { kind: 'answered', value: {} };
  const repeated = new Set(
    repeats.flatMap(({ quote, statement }) => {
      const text = statements[statement - 1];
      return duplicates && text !== undefined && resembles(text, keeper.text, quote) ? text : [];
    }),
  );
  return { kind: 'answered', value: { merger: (now) => combine(now, keeper.path, absorbed.path, repeated) } };
}

function checked(claimed: NonNullable<z.infer<typeof reply>['disagreement']>, first: Note, second: Note): Comparison {
  const [a, b] = [excerptFrom(first, claimed.first), excerptFrom(second, claimed.second)];
  if (a && b) return { disagreement: { question: clip(oneLine(claimed.question), 200), sides: [a, b] } };
  const [note, quote] = a ? [second, claimed.second] : [first, claimed.first];
  return { failure: `the quote "${clip(oneLine(quote), 80)}" of a disagreement is not in ${note.path}` };
}
