import { basename } from 'node:path';
import type { Quote } from '../../evidence/quotes.ts';
import { isPersonsWord } from '../../state/persons-word.ts';
import { repoOrigin } from '../change-text.ts';
import { type ContextRow, contextRows } from '../context-text.ts';
import { minute } from '../terminal.ts';
import { type Content, type Html, html } from './markup.ts';

/** A quote with its source. It opens to the turns around it, or to the commit and the code. */
export function quoteView(quote: Quote): Html {
  const { text, speaker, time, file, line } = quote;
  const origin = repoOrigin(quote);
  const place = isPersonsWord(quote) ? 'in a review' : html`<bdi title="${file}">${basename(file)}:${line}</bdi>`;
  const caption = origin
    ? html`<b>${origin.kind}</b> · <bdi>${origin.place}</bdi>`
    : html`<b>${speaker}</b> · ${time ? minute(time) : 'date unknown'} · ${place}`;
  const rows = contextRows(quote).map((row) => rowView(row, text));
  const context =
    rows.length > 0 &&
    html`<details class="context"><summary>${origin ? 'The commit and the code' : 'The turns around it'}</summary><ol>${rows}</ol></details>`;
  return html`<figure class="quote"><blockquote dir="auto">${text}</blockquote>
<figcaption class="muted">${caption}</figcaption>${context}</figure>`;
}

function rowView({ label, text, isQuoted, isCode }: ContextRow, quoted: string): Html {
  const shown = text.replaceAll('\r\n', '\n').replace(/^\n+|\s+$/g, '');
  return html`<li class="${isQuoted && 'quoted'}"><p class="detail"><bdi>${label}</bdi></p>
<p class="said ${isCode && 'code'}" dir="auto">${isQuoted ? marked(shown, quoted) : shown}</p></li>`;
}

function marked(text: string, words: string): Content {
  const at = text.indexOf(words);
  return at === -1 ? text : html`${text.slice(0, at)}<mark>${words}</mark>${text.slice(at + words.length)}`;
}
