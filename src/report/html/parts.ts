import type { Problem } from '../../problem.ts';
import type { Status } from '../../state/statuses.ts';
import { minute, number, problemLine } from '../terminal.ts';
import { type Content, type Html, html } from './markup.ts';

export function link(href: string | undefined, label: Content): Html {
  return href === undefined ? html`<bdi>${label}</bdi>` : html`<a href="${href}"><bdi>${label}</bdi></a>`;
}

export function button(action: string, label: string, kind: 'primary' | 'plain' = 'plain'): Html {
  return html`<form method="post" action="${action}"><button class="${kind}">${label}</button></form>`;
}

export function linkButton(href: string, label: string): Html {
  return html`<a class="button" href="${href}">${label}</a>`;
}

export function heading(title: Content, subtitle: Content, actions?: Content): Html {
  return html`<div class="heading"><div><h1>${title}</h1><p class="muted">${subtitle}</p></div>${actions}</div>`;
}

export function anchorOf(title: string): string {
  return title.toLowerCase().replaceAll(' ', '-');
}

export function section(title: string, ...content: Content[]): Html {
  return html`<section id="${anchorOf(title)}"><h2>${title}</h2>${content}</section>`;
}

export function card(title: string, ...content: Content[]): Html {
  return html`<div class="card"><h3>${title}</h3>${content}</div>`;
}

/** A message, with what it has between backticks set as code. */
export function withCommands(message: string): Content {
  return message.split(/`([^`]+)`/).map((part, i) => (i % 2 === 1 ? html`<code>${part}</code>` : part));
}

export function empty(text: string): Html {
  return html`<p class="empty">${text}</p>`;
}

/** The stylesheet gives each status a shape as well as a colour. */
export function badge(status: Status | 'failed', label: string = status): Html {
  return html`<span class="badge ${status}">${label}</span>`;
}

export function day(time: string | null | undefined, otherwise = 'never'): Html {
  return time
    ? html`<time datetime="${time}" title="${minute(time)}">${time.slice(0, 10)}</time>`
    : html`<span class="muted">${otherwise}</span>`;
}

export function tiles(...figures: [label: string, value: Content, isAlarming?: boolean][]): Html {
  return html`<dl class="tiles">${figures.map(
    ([label, value, isAlarming]) =>
      html`<div class="${isAlarming && 'alarming'}"><dt>${label}</dt><dd>${value}</dd></div>`,
  )}</dl>`;
}

export function facts(...pairs: [label: string, value: Content][]): Html {
  return html`<dl class="facts">${pairs.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>`;
}

const OPEN_ITEMS = 10;

/** The end of a long list starts collapsed, so that it does not bury the rest of the page. */
export function list(items: Content[]): Content {
  const rows = (some: Content[]): Html =>
    html`<ul class="card rows">${some.map((item) => html`<li>${item}</li>`)}</ul>`;
  const rest = items.slice(OPEN_ITEMS);
  return [
    items.length > 0 && rows(items.slice(0, OPEN_ITEMS)),
    rest.length > 0 && html`<details><summary>${number(rest.length)} more</summary>${rows(rest)}</details>`,
  ];
}

export function problemItem(problem: Problem): Html {
  return html`${badge('failed', 'problem')}<span>${problemLine(problem)}</span>`;
}

export type Column<Row> = [title: string, cell: (row: Row) => Content, kind?: 'figure' | 'wide'];

/**
 * On a narrow screen the head is hidden, and each cell shows its `data-label`.
 * A row's last cell with content takes the room of the undefined ones after it.
 */
export function table<Row>(rows: Row[], ...columns: Column<Row>[]): Html {
  const cells = (row: Row): Html[] => {
    const contents = columns.map(([, cell]) => cell(row));
    const last = contents.findLastIndex((content) => content !== undefined);
    return columns.slice(0, last + 1).map(([title, , kind], i) => {
      const span = i === last && html` colspan="${columns.length - i}"`;
      return html`<td class="${kind}" data-label="${title}"${span}>${contents[i]}</td>`;
    });
  };
  return html`<div class="card flush"><table>
<thead><tr>${columns.map(([title, , kind]) => html`<th scope="col" class="${kind}">${title}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody></table></div>`;
}
