import { findAll } from '../evidence/quotes.ts';
import { type Block, blocksOf } from '../memory/blocks.ts';
import type { Note } from '../memory/note.ts';
import { contextsOf, statementsOf, wordingOf } from '../memory/statements.ts';
import { linesAround, overlap, type Span, textOf } from '../text/spans.ts';
import { coverage } from '../text/terms.ts';
import { factsIn, knownFrom } from './facts.ts';

const SHORTEST_QUOTE = 8;
/** The threshold is low because paraphrases share few words. It only rules out an unrelated passage. */
const SHARED_WORDS = 0.3;

/**
 * Whether the passage that the model quoted from `text` may be a paraphrase of a statement. This is a reason to put two
 * notes together, but never to drop the statement: its opposite resembles it just as much.
 */
export function resembles(statement: string, text: string, quote: string): boolean {
  const isTooShort = quote.trim().length < Math.min(SHORTEST_QUOTE, statement.trim().length);
  const [span] = isTooShort ? [] : findAll(text, quote);
  if (!span) return false;
  const passage = textOf(text, linesAround(text, span));
  const facts = factsIn(statement);
  // The same number elsewhere in the note may belong to something else: another invoice, another server.
  return (
    facts.filter((fact) => fact.kind === 'number').every(knownFrom([passage])) &&
    facts.every(knownFrom([text])) &&
    coverage(statement, passage) >= SHARED_WORDS
  );
}

/** A paragraph, list item, table row or code block. */
interface Passage {
  block: Block;
  spans: Span[];
  context: Block[];
  /** The wording of its context, then of each of its statements, as one line each. */
  wording: string;
}

/**
 * The statements of `note`, among those `claimed`, that `keeper` provably makes. Any other word could reverse a
 * sentence, in some language, and any sentence could give the next its subject. So a passage counts only as a whole,
 * if a passage of the keeper opens with the same sentences in the same context, and no other passage depends on it.
 */
export function provenRepeats(note: Note, keeper: Note, claimed: (span: Span) => boolean): Span[] {
  const said = passagesOf(keeper).map(({ wording }) => wording);
  const needed = new Set<Block>();
  const repeats: Span[] = [];
  for (const { block, spans, context, wording } of passagesOf(note).reverse()) {
    const isRepeat = !needed.has(block) && spans.every(claimed) && said.some((other) => other.startsWith(wording));
    if (isRepeat) repeats.unshift(...spans);
    else for (const each of context) needed.add(each);
  }
  return repeats;
}

/** Whether a description or a hook has the wording of one of `texts`, or of the first sentence of a note. */
export function isSaidBy(text: string, texts: (string | undefined)[], notes: Note[]): boolean {
  const openings = notes.flatMap((note) => {
    const [first] = passagesOf(note);
    return first?.context.length === 0
      ? [first.block, ...first.spans.slice(0, 1)].map((s) => textOf(note.text, s))
      : [];
  });
  return ['', ...texts, ...openings].some((other) => wordingOf(other ?? '') === wordingOf(text));
}

function passagesOf(note: Note): Passage[] {
  const blocks = blocksOf(note);
  const contexts = contextsOf(note, blocks);
  const wording = (span: Span): string => JSON.stringify(wordingOf(textOf(note.text, span)));
  const statements = statementsOf(note);
  return blocks.flatMap((block) => {
    const spans = statements.filter((span) => overlap(block, span));
    if (!spans[0]) return [];
    const context = contexts.get(block) ?? [];
    // A bullet means nothing, but a quotation mark does, and so does a number: "1. Mai" is a date.
    const marker = note.text.slice(block.start, spans[0].start).replace(/[-*+\s]/g, '');
    const lines = [[...context, ...block.definitions].map(wording).join('') + marker, ...spans.map(wording)];
    return { block, spans, context, wording: `${lines.join('\n')}\n` };
  });
}
