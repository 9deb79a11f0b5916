import { normaliseName } from '../../memory/catalog.ts';
import { STATUSES } from '../../state/statuses.ts';
import { withoutAccents } from '../../text/accents.ts';
import { oneLine } from '../../text/wording.ts';
import { number } from '../terminal.ts';
import { type Content, type Html, html } from './markup.ts';

/** A page's query string, as typed. */
export type Query = Partial<Record<string, string>>;

export interface Page<Item> {
  items: Item[];
  total: number;
  /** Pages count from 1. */
  page: number;
  pages: number;
}

const PAGE_SIZE = 50;

/** A number that is out of range gives the nearest page. */
export function pageOf<Item>(all: Item[], typed: string | undefined, size = PAGE_SIZE): Page<Item> {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(pages, Math.max(1, Number.parseInt(typed ?? '', 10) || 1));
  return { items: all.slice((page - 1) * size, page * size), total: all.length, page, pages };
}

/** Whether every word of the search is in the text, whatever its letter case and accents. */
export function matches(text: string, search = ''): boolean {
  const plain = normaliseName(folded(text));
  return folded(search)
    .split(' ')
    .every((word) => plain.includes(normaliseName(word)));
}

export function folded(text: string): string {
  return oneLine(withoutAccents(text.normalize()).toLowerCase());
}

/** `key` is the query's field for this list's page, and `anchor` its section. */
export function pager({ page, pages, total }: Page<unknown>, query: Query, anchor: string, key = 'page'): Content {
  const step = (to: number, label: string): Html => {
    const href = `?${new URLSearchParams({ ...query, [key]: String(to) } as Record<string, string>)}#${anchor}`;
    return to < 1 || to > pages ? html`<span></span>` : html`<a class="button" href="${href}">${label}</a>`;
  };
  return (
    pages > 1 &&
    html`<nav class="pager" aria-label="Pages of ${anchor}">${step(page - 1, 'Previous')}
<span class="muted">Page ${page} of ${pages} · ${number(total)} in all</span>${step(page + 1, 'Next')}</nav>`
  );
}

/** `hidden` holds the fields that a search carries along. */
export function searchForm({ q, status }: Query, anchor: string, hidden?: Html): Html {
  return html`<form class="search" role="search" action="#${anchor}">
<input type="search" name="q" value="${q}" placeholder="Search ${anchor}" aria-label="Search ${anchor}">
<select name="status" aria-label="Status"><option value="">Any status</option>${STATUSES.map(
    (each) => html`<option ${each === status && 'selected'}>${each}</option>`,
  )}</select>${hidden}<button>Filter</button></form>`;
}
