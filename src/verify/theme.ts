import { findAll } from '../evidence/quotes.ts';
import type { Folder } from '../memory/folder.ts';
import type { Theme } from '../memory/hub.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { clip } from '../text/wording.ts';
import { factsIn, knownFrom } from './facts.ts';

const SHORTEST_QUOTE = 12;
const LONGEST_LINE = 600;
const LINK_OR_COMMENT = /\[\[|\]\(|<!--/;

/** Returns why the current notes do not support a theme, or undefined if they do. */
export function faultIn(folder: Folder, { claim, quotes }: Theme): string | undefined {
  const texts = [claim, ...quotes.map(({ quote }) => quote)];
  if (texts.some((text) => text.includes(REDACTED))) return 'a theme holds a secret';
  if (texts.some((text) => text === '' || text.length > LONGEST_LINE || LINK_OR_COMMENT.test(text)))
    return `a theme and its quotes have 1 to ${LONGEST_LINE} characters each, and no link or comment`;
  const bodyOf = (path: string): string => {
    const note = folder.get(path);
    return note?.role === 'note' ? note.body : '';
  };
  const unfounded = quotes.find(
    ({ note, quote }) => quote.length < SHORTEST_QUOTE || findAll(bodyOf(note), quote).length === 0,
  );
  if (unfounded) return `“${clip(unfounded.quote, 80)}” is too short, or not word for word in its note`;
  const notes = [...new Set(quotes.map(({ note }) => note))];
  if (notes.length < 2) return `“${clip(claim, 80)}” is shown by fewer than two notes`;
  const known = knownFrom(notes.map(bodyOf));
  const invented = factsIn(claim).find((fact) => !known(fact));
  return invented && `"${clip(invented.text, 80)}" is in none of the notes that its theme quotes`;
}
