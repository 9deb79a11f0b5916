import { shortDigest } from '../text/digest.ts';
import { overlap, type Span, textOf } from '../text/spans.ts';
import { oneLine } from '../text/wording.ts';
import { blocksOf, titleOf } from './blocks.ts';
import { field } from './header.ts';
import type { Entry } from './index/entries.ts';
import { isTakenFrom } from './index/new-entry.ts';
import { type Note, stem, withoutExtension } from './note.ts';
import { contextsOf, statementsOf, wordingOf } from './statements.ts';

/** A sentence, row or header field of a note, which a fold keeps or drops as a whole. */
export interface Statement {
  text: string;
  /** A digest of the text that ignores line wrapping. */
  key: string;
  /** The position in the body. A statement from the header or the index has none. */
  span?: Span;
  /** True if the statement needs no context: it is not a step, row or code, nor under a subheading or lead-in. */
  standsAlone: boolean;
  /** True if Claude is not shown the statement, so it is always kept. */
  isUnlisted?: boolean;
}

const SHORTEST_ALONE = 25;

export function titleIn(note: Note): string | undefined {
  return note.title ?? field(note.header, 'name');
}

/** Lists what deleting a note would lose: its body's statements, and what its header and entries add. */
export function episodeStatements(note: Note, entries: Entry[], fields: string[], unread: string[]): Statement[] {
  const blocks = blocksOf(note);
  const [title, contexts] = [titleOf(blocks), contextsOf(note, blocks)];
  const toStatement = (text: string): Pick<Statement, 'text' | 'key'> => ({ text, key: shortDigest(oneLine(text)) });
  const inBody = statementsOf(note).map((span) => {
    const text = textOf(note.text, span).trim();
    const block = blocks.find((each) => overlap(each, span));
    const standsAlone =
      block !== undefined &&
      text.length >= SHORTEST_ALONE &&
      block.parents.every((parent) => parent === title) &&
      contexts.get(block)?.length === 0 &&
      !/^\s*(?:\d+[.)]\s|[|>])|^ {4}|```|~~~/.test(textOf(note.text, block)) &&
      !/[:\uff1a]\s*$/m.test(note.body);
    return { ...toStatement(text), span, standsAlone };
  });

  const written = entries.filter((entry) => !isTakenFrom(entry, note));
  const around = [note.description ?? '', ...written.flatMap(({ link, hook }) => [link.label, hook]), ...fields];
  const words = (text: string): string => ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;
  let said = words(`${note.path} ${titleIn(note) ?? ''} ${note.body}`);
  const added = around
    .toSorted((a, b) => b.length - a.length)
    .filter((text) => {
      const isNew = !said.includes(words(text.replace(/\S*…$/, ''))) && words(text).trim() !== '';
      said += words(text);
      return isNew;
    });
  const names = [note.path, withoutExtension(note.path), stem(note.path), titleIn(note) ?? ''];
  const unproven = notAmong(
    [...around, field(note.header, 'name') ?? '', ...note.aliases, ...unread],
    [...names, ...added, ...inBody.map(({ text }) => text), note.summary === note.description ? '' : note.summary],
  );
  return [
    ...added.map((text) => ({ ...toStatement(text), standsAlone: false })),
    ...inBody,
    ...unproven.map((text) => ({ ...toStatement(text), standsAlone: false, isUnlisted: true })),
  ];
}

/** Sharing words proves no repeat: "safe to restart" is part of "not safe to restart". A clipped text may match a start. */
function notAmong(texts: string[], said: string[]): string[] {
  const known = ['', ...said.map(wordingOf)];
  return texts.filter((text) => {
    const wording = wordingOf(text);
    const start = wording.endsWith('…') ? wording.slice(0, -1).trimEnd() : undefined;
    const isSaid = known.some((other) => (start === undefined ? other === wording : other.startsWith(start)));
    known.push(wording);
    return !isSaid;
  });
}
