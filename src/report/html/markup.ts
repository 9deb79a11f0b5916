import { html as escaping } from 'hono/html';
import type { HtmlEscapedString } from 'hono/utils/html';
import { safeLines } from '../terminal.ts';

export type Html = HtmlEscapedString;
export type Content = Html | string | number | false | null | undefined | Content[];

/** Hono's template, which escapes every string. This also spells out control characters and marks that reorder a line. */
export function html(strings: TemplateStringsArray, ...values: Content[]): Html {
  return escaping(strings, ...values.map(spelledOut)) as Html;
}

/** Escapes the text of a field and spells nothing out, because the field is saved as it is shown. */
export function verbatim(text: string): Html {
  return escaping`${text}` as Html;
}

function spelledOut(value: Content): Content {
  if (Array.isArray(value)) return value.map(spelledOut);
  // Text that is already markup is a String object, not a primitive, so it passes through unchanged.
  return typeof value === 'string' ? safeLines(value) : value;
}
