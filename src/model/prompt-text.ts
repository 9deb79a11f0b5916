import { z } from 'zod';
import type { Evidence } from '../evidence/evidence.ts';
import { entryLine } from '../memory/index/entries.ts';
import type { Subject } from '../memory/subjects.ts';
import { clip, oneLine } from '../text/wording.ts';

const OUR_TAG = String.raw`(?=/?(?:notes?|description|body|index|dialogue|suspicions?|rejected|statements|link|context|candidate|lessons?|missing|deleted|example|rules?|topics?|hub|unpaired)\b)`;

/** Escapes users' text so that it cannot open or close an element of a prompt. */
export function escaped(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(new RegExp(`<${OUR_TAG}`, 'gi'), '&lt;');
}

/** Undoes `escaped` in a reply, because the model copies text such as `<body>` in its escaped form. */
export const copiedText = z.string().overwrite((text) => text.replace(new RegExp(`&lt;${OUR_TAG}`, 'gi'), '<'));

/** `content` is already escaped, or made of other elements. */
export function element(
  name: string,
  content: string | string[],
  attributes: Record<string, string | undefined> = {},
): string {
  const inner = typeof content === 'string' ? content : content.filter(Boolean).join('\n');
  const pairs = Object.entries(attributes).flatMap(([key, value]) =>
    value ? ` ${key}=${JSON.stringify(escaped(value))}` : [],
  );
  const pad = inner.includes('\n') ? '\n' : '';
  return `<${name}${pairs.join('')}>${pad}${inner}${pad}</${name}>`;
}

export function optional(name: string, text: string | undefined): string {
  return text ? element(name, escaped(text)) : '';
}

export function renderSubject(
  subject: Subject,
  body: string,
  attributes: Record<string, string | undefined> = {},
): string {
  const isNote = subject.file.role === 'note';
  const parts = [
    optional('description', isNote ? subject.file.description : undefined),
    ...subject.entries.map((entry) => optional('index', entryLine(entry))),
    optional('body', body),
  ];
  return element('note', parts, { id: subject.id, type: isNote ? subject.file.type : undefined, ...attributes });
}

/** Escapes a text and indents its later lines, so that none of them can pose as a separate turn. */
export function indented(text: string): string {
  return escaped(text).replace(/[\n\r\v\f\u0085\u2028\u2029]+/g, '\n ');
}

/** Numbers turns from 1. A turn without a text is left out, and the others keep their numbers. */
export function renderDialogue(turns: Evidence[], textOf: (turn: Evidence) => string | undefined): string {
  const sessions = [...new Set(turns.map((turn) => turn.file))];
  let lastHeading = '';
  const lines = turns.map((turn, i) => {
    const text = textOf(turn);
    if (text === undefined) return '';
    const hour = turn.time ? `${turn.time.slice(0, 10)} ${turn.time.slice(11, 13)}h UTC` : 'date unknown';
    const heading = `--- session ${sessions.indexOf(turn.file) + 1}, ${hour}\n`;
    const line = `${heading === lastHeading ? '' : heading}[${i + 1}] ${label(turn)}: ${indented(text)}`;
    lastHeading = heading;
    return line;
  });
  return element('dialogue', lines);
}

export function renderEvidence(turns: Evidence[], shown: Evidence[] = turns): string {
  return renderDialogue(turns, (turn) => {
    if (!shown.includes(turn)) return undefined;
    return turn.kind === 'result' && turn.call ? `(of ${clip(turn.call, 120)})\n${turn.text}` : turn.text;
  });
}

function label({ kind, speaker, failed, fetched }: Evidence): string {
  if (kind === 'speech') return speaker;
  if (kind === 'call') return 'call';
  return speaker === 'agent' ? 'subagent' : oneLine(`${fetched ? 'fetched' : 'tool'} ${failed ? 'error' : ''}`);
}
