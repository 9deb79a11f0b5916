import { findAll } from '../evidence/quotes.ts';
import { linesAround, textOf } from '../text/spans.ts';
import { coverage } from '../text/terms.ts';
import { type Fact, factsIn, knownFrom } from './facts.ts';

const NAME = /(?<=[\p{Ll},] )\p{Lu}[\p{L}\d]+/gu;
const NEGATION = /\b(?:not?|never|cannot|without|avoid|jamais|pas|sans)\b|n['’]t\b/i;
const SHORTEST_QUOTE = 8;
/** The threshold is low because paraphrases share few words. It only rules out an unrelated passage. */
const SHARED_WORDS = 0.3;
const NEARLY_ALL_WORDS = 0.75;

/** Whether the passage that the model quoted from `text` repeats a statement. A doubtful case counts as no. */
export function isRepeatedAt(statement: string, text: string, quote: string): boolean {
  const [span] = quote.trim().length < SHORTEST_QUOTE ? [] : findAll(text, quote);
  if (!span) return false;
  const passage = textOf(text, linesAround(text, span));
  // The same number elsewhere in the note may belong to something else: another invoice, another server.
  const hasSameNumbers = factsIn(statement)
    .filter((fact) => fact.kind === 'number')
    .every(knownFrom([passage]));
  return (
    hasSameNumbers &&
    agrees(statement, passage) &&
    coverage(statement, passage) >= SHARED_WORDS &&
    hasEveryFact(statement, text)
  );
}

/** Like `isRepeatedAt`, for a description or a hook. There is no quote, so nearly all the words must match. */
export function isPlainlyIn(statement: string, text: string): boolean {
  return coverage(statement, text) >= NEARLY_ALL_WORDS && agrees(statement, text) && hasEveryFact(statement, text);
}

function agrees(statement: string, text: string): boolean {
  if (NEGATION.test(statement)) return NEGATION.test(text);
  const [denials, rest] = [true, false].map((negated) =>
    text.split(/[.,;:!?]\s|\n/).filter((clause) => NEGATION.test(clause) === negated),
  ) as [string[], string[]];
  const affirmed = coverage(statement, rest.join('\n'));
  return !denials.some((clause) => coverage(statement, clause) >= NEARLY_ALL_WORDS && affirmed < NEARLY_ALL_WORDS);
}

function hasEveryFact(statement: string, text: string): boolean {
  const names = (statement.match(NAME) ?? []).map((name): Fact => ({ kind: 'code', text: name }));
  return [...factsIn(statement), ...names].every(knownFrom([text]));
}
