import { oneLine } from '../../text/wording.ts';
import { field } from '../header.ts';
import { type Note, stem, withoutExtension } from '../note.ts';
import { asProse, cutTo } from './hooks.ts';

const TYPE_PREFIX = /^(?:user|feedback|project|reference)[-_](?=.*\p{L})/iu;
const WORD_IN_NAME = /\d{4}-\d\d(?:-\d\d)?(?!\d)|[^\s_-]+/g;
/** A word of prose, or a code such as `AC-017`, that is no part of a path or an identifier. */
const WORD_IN_PROSE = /(?<![\p{L}\p{N}_/.-])[\p{L}\p{N}]+(?:[-.]\d+)*(?![\p{L}\p{N}_/]|\.\p{L})/gu;
const LETTERS = /\p{L}/gu;
const LATIN = /\p{Script=Latin}/gu;
const FIRST_CLAUSE = /^.{4,}?(?=[.;:,!?](?: |$)| [—–(]|——|[\u3001\u3002\uff0c\uff1b\uff1a\uff01\uff1f\uff08])/u;
const LONGEST_OWN_TITLE = 80;
const LONGEST_MADE_TITLE = 60;

/**
 * The note's own title if it has one in words. Otherwise one is made from its name or, failing that, its summary. A name
 * in Latin letters fails for a note in another script, unless `amongLatin` says that the other titles are like that too.
 */
export function readableTitle(note: Note, amongLatin: boolean): string {
  const own = [note.title, field(note.header, 'name')].flatMap((name) => oneLine(name ?? '') || []);
  const written = own.find((name) => !isSlug(name));
  if (written) return cutTo(asProse(written).replaceAll('`', ''), LONGEST_OWN_TITLE);
  const words = inWords(own[0] ?? stem(note.path), note);
  const summary = asProse(note.summary).replaceAll('**', '');
  const nameSaysLittle = !/\p{L}{2}/u.test(words) && summary.includes(' ');
  const isForeign = !amongLatin && isMostlyLatin(words) && !isMostlyLatin(summary) && /\p{L}/u.test(summary);
  if (!nameSaysLittle && !isForeign) return words || stem(note.path);
  return cutTo(FIRST_CLAUSE.exec(summary)?.[0] ?? summary, LONGEST_MADE_TITLE);
}

/** `deploy_steps`, `deploy-steps`, `deploySteps`, `deploy` and `Deploy.md` are slugs. `Deploy` and `部署` are not. */
function isSlug(name: string): boolean {
  return /\.md$/i.test(name) || (!name.includes(' ') && /^\p{Ll}|[\p{L}\p{N}][-_]+[\p{L}\p{N}]/u.test(name));
}

/** Spells each word of a slug as the note's prose does, so that `api` becomes `API`. */
function inWords(slug: string, note: Note): string {
  const spellings = new Map([...spellingsIn(note.body), ...spellingsIn(note.description ?? '')]);
  const name = withoutExtension(slug).replace(TYPE_PREFIX, '');
  const spaced = spellings.has(name.toLowerCase()) ? name : name.replace(/(?<=\p{Ll}{2})(?=\p{Lu}\p{Ll})/gu, ' ');
  const words = (spaced.match(WORD_IN_NAME) ?? []).map((word) => {
    const spelling = spellings.get(word) ?? word;
    return /^\p{Lu}{5,}$/u.test(spelling) ? word : spelling;
  });
  return words.join(' ').replace(/^\p{Ll}(?!\p{Lu})/u, (letter) => letter.toUpperCase());
}

function spellingsIn(text: string): Map<string, string> {
  const prose = text.replace(/`[^`\n]*`|\[\[[^[\]\n]*\]\]|\]\([^()\n]*\)/g, ' ');
  const spellings = new Map<string, string>();
  for (const { 0: word, index } of prose.matchAll(WORD_IN_PROSE)) {
    const key = word.toLowerCase().replace(/[-.]/g, '');
    // A capital says nothing at the start of a sentence, and a word that is also written small is only being stressed.
    const isName = /.\p{Lu}/u.test(word) || /[\p{Ll},] $/u.test(prose.slice(Math.max(0, index - 2), index));
    if (word === key || (isName && !spellings.has(key))) spellings.set(key, word);
  }
  return spellings;
}

/** A Chinese character is a word or half of one, so a few of them outweigh the Latin names among them. */
export function isMostlyLatin(text: string): boolean {
  return (text.match(LATIN)?.length ?? 0) > 0.8 * (text.match(LETTERS)?.length ?? 0);
}
