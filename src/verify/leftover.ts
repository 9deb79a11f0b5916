import { findAll } from '../evidence/quotes.ts';
import type { Subject } from '../memory/subjects.ts';
import { splice, textOf } from '../text/spans.ts';
import { terms } from '../text/terms.ts';
import { factsIn, knownFrom } from './facts.ts';
import { PARTS, type ProposedEdit } from './spans.ts';

/** A stale claim is often in the body, the description and the index entry. Reports a place that the edits miss. */
export function findLeftover(subject: Subject, edits: ProposedEdit[]): string | undefined {
  const added = edits.map((edit) => edit.new).join('\n');
  const [kept, keptTerms] = [knownFrom([added]), new Set(terms(added))];
  const facts = factsIn(edits.map((edit) => edit.old).join('\n')).filter((fact) => !kept(fact));
  const phrases = edits.map((edit) => terms(edit.old).filter((term) => !keptTerms.has(term)));
  const texts = {
    body: subject.text,
    description: subject.file.description ?? '',
    index: subject.entries
      .map((entry) => textOf(entry.file.text, entry).replace(textOf(entry.file.text, entry.link.address), ''))
      .join('\n'),
  };

  for (const part of PARTS) {
    const own = edits.filter((edit) => edit.part === part);
    // An edited body is not searched: it is long enough to use the same number or word for something else.
    if (part === 'body' && own.length > 0) continue;
    const rest = own.reduce((text, edit) => without(text, edit.old), texts[part]);
    const standing = new Set(terms(rest));
    const stale =
      facts.find(knownFrom([rest]))?.text ??
      phrases
        .find((words) => own.length === 0 && words.length > 0 && words.every((word) => standing.has(word)))
        ?.join(' ');
    if (stale) return `"${stale}" still stands in the ${part}; if that is the same claim, fix it there too`;
  }
  return undefined;
}

function without(text: string, old: string): string {
  const addressless = old.replace(/\]\([^)]*\)/, ']()');
  const blanks = findAll(text, addressless).map((span) => ({ ...span, text: ' ' }));
  return splice(text, blanks);
}
