import { linesAround, textOf } from '../text/spans.ts';
import { coverage } from '../text/terms.ts';
import { type Fact, factsIn, knownFrom } from './facts.ts';
import { findAll } from './quotes.ts';

const NAME = /(?<=[\p{Ll},] )\p{Lu}[\p{L}\d]+/gu;
const NEGATION = /\b(?:not?|never|cannot|without|avoid|jamais|pas|sans)\b|n['’]t\b/i;
const SHORTEST_QUOTE = 8;
/** Paraphrases share few words. This only rules out a passage about something else. */
const SHARED_WORDS = 0.3;
const NEARLY_ALL_WORDS = 0.75;

/** Whether the passage that the model quoted from `text` can stand in for a statement. If in doubt, the statement stays. */
export function isRepeatedAt(statement: string, text: string, quote: string): boolean {
  const [span] = quote.trim().length < SHORTEST_QUOTE ? [] : findAll(text, quote);
  if (!span) return false;
  const passage = textOf(text, linesAround(text, span));
  const keepsNegation = !NEGATION.test(statement) || NEGATION.test(passage);
  return keepsNegation && coverage(statement, passage) >= SHARED_WORDS && hasEveryFact(statement, text);
}

/** The same without a model's word for it, for a description or a hook. */
export function isPlainlyIn(statement: string, text: string): boolean {
  return coverage(statement, text) >= NEARLY_ALL_WORDS && hasEveryFact(statement, text);
}

function hasEveryFact(statement: string, text: string): boolean {
  const names = (statement.match(NAME) ?? []).map((name): Fact => ({ kind: 'code', text: name }));
  return [...factsIn(statement), ...names].every(knownFrom([text]));
}
