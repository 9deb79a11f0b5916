import type { History } from '../../actions/history.ts';
import type { NoteStatus } from '../../staleness/status.ts';
import { dateSource } from '../../staleness/written.ts';
import { droppedText } from '../history-text.ts';
import { number } from '../terminal.ts';
import { appliedView, heldView, quoteView, readView } from './change.ts';
import { findingsView } from './findings.ts';
import { type Html, html } from './markup.ts';
import { badge, card, day, empty, facts, heading, list, section } from './parts.ts';
import type { Routes } from './routes.ts';

/** `text` is redacted, and null if the note is gone. */
export function noteView(
  { path, status, formerly, findings, held, changes, droppedRuns }: History,
  text: string | null,
  routes: Routes,
): Html {
  const reads = [...held, ...changes].flatMap((change) => (change.undoneBy === undefined && change.misled) || []);
  const misled = [...new Map(reads.map((read) => [read.session, read])).values()];
  const shown = text?.replace(/^\ufeff|\r(?=\n)/g, '');
  return html`${heading(html`<bdi>${path}</bdi>`, status ? html`${badge(status.status)} ${status.reason}` : 'This note is gone.')}
${held.length > 0 && section('Needs you', ...held.map((change) => heldView(change, routes)))}
${findingsView(findings.map((finding) => ({ ...finding, group: undefined })))}
${status && section('Text', html`<div class="grid aside"><div class="card text">${shown}</div>${recordView(status, formerly)}</div>`)}
${status?.verifiedBy && section('Verified by', html`<div class="card">${quoteView(status.verifiedBy)}</div>`)}
${misled.length > 0 && section('Who was misled', list(misled.map(readView)))}
${section(
  'History',
  changes.length > 0
    ? changes.map((change) => appliedView(change, routes))
    : !droppedRuns && empty('No run has changed this note.'),
  droppedText(droppedRuns).map((line) => empty(line)),
)}`;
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
