import { codeIn } from './markup.ts';
import { type Cut, kept } from './wrappers.ts';

/** Brackets that start a line and are not a Markdown link. The second group is set if they also end the line. */
const BRACKETS = /^[ \t]*\[(\p{L}[^\]\n]{0,2000})\](?:([ \t\r]*$)|(?=[\s:]))/gmu;
/** A notice reads as a sentence or a heading. A person's `[urgent]` and a file's `[tool.poetry]` do not. */
const PHRASE = /^(?:\P{Ll}\S*|\S+:)\s+\S/u;
/** Stands for an image or a paste in a prompt, or gives the prompt's time. */
const PLACEHOLDER = /^[\p{L} ]{1,20} #\d|^[\w ,/-]{0,30}\d:\d\d[\w :.+-]{0,20}$/u;
const MACHINE =
  /^(?:system|auto(?:mated|matic)?|cron|heartbeat|scheduled|scheduler|notice|notification|reminder|(?:web)?hook|subagent)\b/i;
const COMMENT = /^<!--[\s\S]*?(?:-->|(?![\s\S]))/gm;

/** Finds the notices in square brackets, in order. One that labels a message takes the text after it along. */
export function noticesIn(text: string): Cut[] {
  if (!text.includes('[')) return [];
  const isCode = codeIn(text);
  const cuts: Cut[] = [];
  let opening = text.length - text.trimStart().length;
  for (const { 0: found, 1: words = '', 2: lineEnd, index: start } of text.matchAll(BRACKETS)) {
    const isMachine = MACHINE.test(words);
    if (isCode(start) || !(isMachine || (PHRASE.test(words) && !PLACEHOLDER.test(words)))) continue;
    const isHeading = isMachine && (words === words.toUpperCase() || !/\s/.test(words));
    const end = start + found.length;
    if (lineEnd !== undefined && !isHeading) {
      cuts.push(kept(text, start, end));
      if (start <= opening) opening = text.length - text.slice(end).trimStart().length;
    } else if (isMachine || start <= opening) return [...cuts, kept(text, start, text.length)];
  }
  return cuts;
}

/** Finds the HTML comments that start a line outside code. Programs hide their prompts in them. */
export function commentsIn(text: string): Cut[] {
  if (!text.includes('<!--')) return [];
  const isCode = codeIn(text);
  const comments = [...text.matchAll(COMMENT)].filter(({ index }) => !isCode(index));
  return comments.map(({ 0: found, index }) => kept(text, index, index + found.length));
}
