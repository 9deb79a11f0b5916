import { findAll } from '../evidence/quotes.ts';
import type { Subject } from '../memory/subjects.ts';
import { linesAround, splice, textOf } from '../text/spans.ts';
import { terms } from '../text/terms.ts';
import { factsIn, knownFrom } from './facts.ts';
import { PARTS, type ProposedEdit } from './spans.ts';

const ADDRESS = /\]\([^)]*\)/;
/** How many terms on each side of a word say which claim it is part of. */
const NEARBY_TERMS = 3;

/**
 * A stale claim is often in the body, the description and the index entry. Reports a place that the edits miss. The
 * same word or small number among other words is another claim, and so is a longer path or version that contains it.
 */
export function findLeftover(subject: Subject, edits: ProposedEdit[]): string | undefined {
  const added = edits.map((edit) => edit.new).join('\n');
  const [kept, keptTerms] = [knownFrom([added]), new Set(terms(added))];
  const facts = factsIn(edits.map((edit) => edit.old).join('\n')).filter((fact) => !kept(fact));
  const ofFacts = new Set(facts.flatMap(({ text }) => terms(text)));
  const phrases = edits.map((edit) => terms(edit.old).filter((term) => !keptTerms.has(term) && !ofFacts.has(term)));
  const texts = {
    body: subject.text,
    description: subject.file.description ?? '',
    index: subject.entries
      .map((entry) => textOf(entry.file.text, entry).replace(textOf(entry.file.text, entry.link.address), ''))
      .join('\n'),
  };
  const edited = edits.flatMap(({ part, old }) =>
    findAll(texts[part], old.replace(ADDRESS, ']()')).map((span) =>
      textOf(texts[part], linesAround(texts[part], span)),
    ),
  );

  for (const part of PARTS) {
    const own = edits.filter((edit) => edit.part === part);
    // An edited body is not searched: it is long enough to use the same number or word for something else.
    if (part === 'body' && own.length > 0) continue;
    const rest = own.reduce((text, edit) => without(text, edit.old), texts[part]);
    const isSameClaim = (words: string[]): boolean => {
      const company = new Set(edited.flatMap((line) => termsNear(line, words)));
      return termsNear(rest, words).some((term) => company.has(term));
    };
    const standing = new Set(factsIn(rest).map(({ text }) => text));
    const stale =
      facts.find(({ text }) => standing.has(text) && (text.length > 2 || isSameClaim([text])))?.text ??
      phrases.find((words) => own.length === 0 && words.length > 0 && isSameClaim(words))?.join(' ');
    if (stale) return `"${stale}" still stands in the ${part}; if that is the same claim, fix it there too`;
  }
  return undefined;
}

/** The terms around each place where `words` stand together. */
function termsNear(text: string, words: string[]): string[] {
  const all = terms(text);
  return all.flatMap((term, at) => {
    const around = term === words[0] ? all.slice(Math.max(0, at - NEARBY_TERMS), at + words.length + NEARBY_TERMS) : [];
    return words.every((word) => around.includes(word)) ? around.filter((each) => !words.includes(each)) : [];
  });
}

function without(text: string, old: string): string {
  const addressless = old.replace(ADDRESS, ']()');
  const blanks = findAll(text, addressless).map((span) => ({ ...span, text: ' ' }));
  return splice(text, blanks);
}
