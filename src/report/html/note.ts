import { basename } from 'node:path';
import type { History } from '../../actions/history.ts';
import type { Waiting } from '../../actions/waiting.ts';
import type { NoteStatus } from '../../staleness/status.ts';
import { dateSource } from '../../staleness/written.ts';
import type { Introduction } from '../../state/writes.ts';
import { compareText } from '../../text/lists.ts';
import { droppedText, lineRanges } from '../history-text.ts';
import { minute, number } from '../terminal.ts';
import { appliedView, readView, rejectedView } from './change.ts';
import { findingsView } from './findings.ts';
import { type Content, type Html, html } from './markup.ts';
import { badge, button, card, day, empty, facts, heading, link, linkButton, list, section } from './parts.ts';
import { withoutMarkup } from './prose.ts';
import { quoteView } from './quote.ts';
import type { Routes } from './routes.ts';
import { waitingView } from './waiting.ts';

/** `text` is redacted, and null if the note is gone. `waiting` is what waits for a decision on this note. */
export function noteView(history: History, text: string | null, waiting: Waiting[], routes: Routes): Html {
  const { path, status, formerly, findings, held, changes } = history;
  const reads = [...held, ...changes].flatMap((change) => (change.undoneBy === undefined && change.misled) || []);
  const misled = [...new Map(reads.map((read) => [read.session, read])).values()];
  const noStatus = text === null ? 'This note is gone.' : 'This file is not a note, so it has no status.';
  const own = [path, ...formerly];
  return html`${heading(
    html`<bdi>${path}</bdi>`,
    status ? html`${badge(status.status)} ${status.reason}` : noStatus,
    status && waiting.length === 0 && buttonsView(status, routes),
  )}
${waiting.length > 0 && section('Needs you', ...waiting.map((item) => waitingView(item, routes, { own })))}
${findingsView(
  findings.map((finding) => ({ ...finding, group: undefined })),
  routes,
)}
${text !== null && section('Text', html`<div class="${status && 'grid aside'}">${textView(text)}${status && recordView(status, formerly)}</div>`)}
${status?.verifiedBy && section('Verified by', html`<div class="card">${quoteView(status.verifiedBy)}</div>`)}
${status && status.introduced.length > 0 && section('Written by the agent', list(status.introduced.map(writeView)))}
${misled.length > 0 && section('Who was misled', list(misled.map(readView)))}
${historyView(history, routes)}`;
}

function buttonsView({ path, status }: NoteStatus, routes: Routes): Html {
  const isAging = status === 'stale' || status === 'expired' || status === 'unused';
  return html`<div class="buttons">${[
    isAging && button(routes.action('still-true', path), 'Still true'),
    linkButton(routes.editor(path), 'Edit'),
    isAging && button(routes.action('archive', path), 'Archive'),
  ]}</div>`;
}

/** Each line has an anchor. The stylesheet numbers the lines, and marks the one that the address names. */
function textView(text: string): Html {
  const lines = text.replace(/^\ufeff|\r?\n$/g, '').split(/\r?\n/);
  return html`<div class="card text">${lines.map((line, i) => html`<div id="line-${i + 1}" dir="auto">${line}</div>`)}</div>`;
}

function writeView({ lines, opening, time, file, line }: Introduction): Html {
  return html`<div><p>${link(`#line-${lines[0]}`, lineRanges(lines))}: <bdi>${withoutMarkup(opening)}</bdi></p>
<p class="detail">${minute(time)} · <bdi title="${file}">${basename(file)}:${line}</bdi></p></div>`;
}

function historyView({ path, formerly, changes, rejected, droppedRuns }: History, routes: Routes): Content {
  const own = [path, ...formerly];
  const entries = [
    ...changes.map((change) => ({ time: change.time, view: appliedView(change, routes, { own }) })),
    ...rejected.map((change) => ({ time: change.time, view: rejectedView(change, routes, { own }) })),
  ].sort((a, b) => compareText(b.time, a.time));
  return section(
    'History',
    entries.length > 0 ? entries.map(({ view }) => view) : !droppedRuns && empty('No run has changed this note.'),
    droppedText(droppedRuns).map((line) => empty(line)),
  );
}

function recordView(note: NoteStatus, formerly: string[]): Html {
  return card(
    'Record',
    facts(
      ['Written', [day(note.written, 'unknown'), dateSource(note.writtenFrom)]],
      ['Verified', day(note.lastVerified, note.verifiedBy ? 'date unknown' : 'never')],
      ['Reads', number(note.reads)],
      ['Last read', day(note.lastRead, '–')],
      ['Contradictions', number(note.contradictions)],
      ['Kind', note.volatile === null ? 'not judged' : note.volatile ? 'volatile' : 'lasting'],
      ...formerly.map((name): [string, string] => ['Formerly', name]),
    ),
  );
}
