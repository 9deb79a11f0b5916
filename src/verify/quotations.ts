import { trustOf } from '../evidence/evidence.ts';
import { findAll } from '../evidence/quotes.ts';
import { clip } from '../text/wording.ts';
import { countWords } from '../text/words.ts';
import { VerificationError } from './error.ts';
import type { CitedChange } from './trust.ts';

const MARKED =
  /„([^„“”\n]+)[“”]|“([^“”\n]+)”|«([^«»\n]+)»|»([^«»\n]+)«|[「『]([^」』\n]+)[」』]|"([^"\n]+)"|(?<![\p{L}\p{N}])[‘'](\S.*?)[’'](?![\p{L}\p{N}])|^ *> (.+)/gmu;
/** A colon that is part of a time or an address has no space after it. */
const AFTER_COLON = /([^.!?。:：\n]*)(?::\**[ \u00a0]+|：\**)(?=(.+))/g;
const DESCRIPTION = /^description: *(["']?)(.*)\1\r?$/gm;
/** Claude Code gives its notes these two labels, which name no speaker. */
const STOCK_LABEL = /^[-* ]*(?:why|how to apply)\**:/gim;
const SENTENCE_END = /[.!?؟]+(?:\s+|$)|[。！？]/u;
const OPENS_LIKE_A_PRONOUN = /^\p{L}{1,3}[ '’]/u;
/** Fewer words between quotation marks or after a colon are a name or a value. */
const SHORTEST_SPEECH = 3;

interface Attributed {
  lead: string;
  speech: string;
}

/**
 * Throws a `VerificationError` if a correction puts words in someone's mouth. Returns true if it may do so, because it
 * rewrites what follows a colon that could as well end a label.
 */
export function checkQuotations({ note, cited, claimed, ...change }: CitedChange): boolean {
  const [before, after] = [prose(change.before), prose(change.after)];
  const isNewTo = (texts: string[]) => (words: string) =>
    /[\p{L}\p{N}]/u.test(words) &&
    ![before, prose(note.text), ...texts].some((text) => findAll(text.toLowerCase(), words.toLowerCase()).length > 0);

  const invented = marked(after).find(isNewTo(cited.map(({ turn }) => prose(turn.text))));
  if (invented) throw misquotes(invented);

  const old = attributed(before);
  const isUnsaid = isNewTo(cited.flatMap(({ turn }) => (trustOf(turn) === 'human' ? prose(turn.text) : [])));
  const rewritten = attributed(after).filter(
    ({ speech }) =>
      old.length > 0 &&
      !old.some((each) => speech.startsWith(each.speech)) &&
      speech.split(SENTENCE_END).some(isUnsaid),
  );
  const withoutNumbers = (text: string): string => text.replace(/\d+/g, '');
  const isAboutAValue = !note.personal && claimed.about === 'world' && withoutNumbers(before) === withoutNumbers(after);
  const isSpeech = (each: Attributed): boolean =>
    followsAClause(each) && (isSentence(each) || (note.type === 'user' && OPENS_LIKE_A_PRONOUN.test(each.speech)));
  const certain = old.some(isSpeech) && !isAboutAValue && rewritten.find(isSpeech);
  if (certain) throw misquotes(certain.speech);
  return rewritten.length > 0;
}

/** Drops stock labels, the punctuation in code, and the key and quotation marks that YAML puts around a description. */
function prose(text: string): string {
  return text
    .replace(DESCRIPTION, '$2')
    .replace(STOCK_LABEL, '')
    .replace(/`[^`\n]+`/g, (code) => code.replace(/["':]/g, ''));
}

function marked(text: string): string[] {
  return Array.from(text.matchAll(MARKED), (match) =>
    match
      .slice(1)
      .join('')
      .trim()
      .replace(/[.,;!?。]$/, ''),
  ).filter((words) => countWords(words) >= SHORTEST_SPEECH);
}

function attributed(text: string): Attributed[] {
  return Array.from(text.matchAll(AFTER_COLON), ([, lead = '', speech = '']) => ({
    lead,
    speech: speech.trim(),
  })).filter(({ speech }) => countWords(speech) >= SHORTEST_SPEECH);
}

/** One word, a link or code before a colon is a label. */
function followsAClause({ lead }: Attributed): boolean {
  return countWords(lead) > 1 && !/[)`]$/.test(lead.trim());
}

function isSentence({ speech }: Attributed): boolean {
  return /^[\p{Lu}\p{Lo}].*[.!?؟。！？]$/u.test(speech);
}

function misquotes(words: string): VerificationError {
  return new VerificationError(
    `"${clip(words, 80)}" would stand as a quotation, and nobody said those words. Replace the whole sentence, with the words that introduce it, by the present fact in the third person, with no colon or quotation marks`,
  );
}
