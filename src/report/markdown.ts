import { oneLine } from '../text/wording.ts';
import { safe } from './terminal.ts';

/** What could open a tag, link, emphasis, formula or cell, and what makes a bare address a link. */
const MARKUP = /[\\`*[\]<>|&~#$@]|(?<![\p{L}\d])_|_(?![\p{L}\d])|:(?=\/\/)|(?<=www)\./giu;

/** Users' text as one line that renders as it was written. It must not start a line. */
export function literal(text: string): string {
  return safe(oneLine(text)).replace(MARKUP, '\\$&');
}

/** A titled table of users' text. With no rows, it is left out. */
export function tableSection(title: string, head: string[], rows: (string | number)[][]): string[] {
  const line = (cells: (string | number)[]): string => `| ${cells.map((cell) => literal(String(cell))).join(' | ')} |`;
  return rows.length > 0 ? [`## ${title}`, '', line(head), `|${'---|'.repeat(head.length)}`, ...rows.map(line)] : [];
}
