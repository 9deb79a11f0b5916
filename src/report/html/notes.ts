import type { Staleness } from '../../actions/staleness.ts';
import type { NoteStatus } from '../../staleness/status.ts';
import { number } from '../terminal.ts';
import { type Html, html } from './markup.ts';
import { pageOf, pager, type Query, searchForm } from './paging.ts';
import { badge, day, empty, link, section, table } from './parts.ts';
import { withoutMarkup } from './prose.ts';
import type { Routes } from './routes.ts';

/** A note that matches the search and the filter. `hit` is the passage of its text that matches best. */
export type FoundNote = NoteStatus & { hit?: Hit | undefined };

export interface Hit {
  line: number;
  before: string;
  word: string;
  after: string;
}

export function notesView(
  { notes, usageUnknown }: Staleness,
  live?: { routes: Routes; query: Query; found: FoundNote[] },
): Html {
  const wanted: FoundNote[] = live?.found ?? notes;
  const page = live && pageOf(wanted, live.query.page);
  return section(
    'Notes',
    live && searchForm(live.query, 'notes'),
    wanted.length === 0
      ? empty(notes.length === 0 ? 'There are no notes yet.' : 'No note matches.')
      : table(
          page?.items ?? wanted,
          ['Note', (note) => nameView(note, live?.routes), 'wide'],
          ['Status', (note) => html`${badge(note.status)}<p class="detail">${note.reason}</p>`, 'wide'],
          ['Reads', ({ reads }) => number(reads), 'figure'],
          ['Last read', ({ lastRead }) => day(lastRead, '–'), 'figure'],
          ['Verified', ({ lastVerified }) => day(lastVerified, '–'), 'figure'],
        ),
    page && pager(page, live.query, 'notes'),
    usageUnknown && html`<p class="detail">Which notes are unused is unknown: ${usageUnknown}.</p>`,
  );
}

function nameView({ path, description, hit }: FoundNote, routes: Routes | undefined): Html {
  return html`<b>${link(routes?.note(path), path)}</b><p class="detail" dir="auto">${withoutMarkup(description)}</p>${
    hit &&
    html`<p class="detail hit">${link(routes?.note(path, hit.line), `Line ${hit.line}`)} <bdi>${hit.before}<mark>${hit.word}</mark>${hit.after}</bdi></p>`
  }`;
}
