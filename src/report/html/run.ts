import type { DreamRun, HeldChange, Remark, Run } from '../../state/runs.ts';
import { count, usd } from '../../text/wording.ts';
import { joined, minute, number } from '../terminal.ts';
import { appliedView, heldView, pastView } from './change.ts';
import { type Content, type Html, html } from './markup.ts';
import { type Page, pageOf, pager, type Query } from './paging.ts';
import { badge, button, empty, heading, link, list, problemItem, section, table, tiles } from './parts.ts';
import type { Routes } from './routes.ts';

/** `stillHeld` is what the namespace holds now. */
export function runView(run: Run, stillHeld: HeldChange[], routes: Routes, query: Query): Html {
  const { id, kind, time, changes, problems } = run;
  const canUndo = changes.some((change) => change.undoneBy === undefined && !change.restoredBy);
  const proposed = (run.kind === 'dream' ? run.held : []).map((change) =>
    stillHeld.some((held) => held.id === change.id)
      ? heldView(change, routes)
      : pastView(change, 'Decided or superseded since.', routes),
  );
  const rejected = run.kind === 'dream' ? [] : (run.dismissed ?? []);
  const page = pageOf(changes, query.page, 200);
  return html`${heading(
    `Run ${id}`,
    `${kind} · ${minute(time)}`,
    canUndo && button(routes.action('undo', id ?? 0), 'Undo this run'),
  )}
${run.kind === 'dream' && dreamView(run, routes)}
${problems.length > 0 && section('Problems', list(problems.map(problemItem)))}
${proposed.length > 0 && section('Held', proposed)}
${rejected.length > 0 && section('Rejected', ...rejected.map((change) => pastView(change, 'It is not proposed again.', routes)))}
${section(
  'Changes',
  changes.length > 0 ? page.items.map((change) => appliedView(change, routes)) : empty('This run changed no file.'),
  pager(page, query, 'changes'),
)}`;
}

function dreamView({ changes, held, spend, halt, doubts, rejected: failedChecks }: DreamRun, routes: Routes): Content {
  const remark = (label: Html, { note, reason }: Remark): Html =>
    html`${label}<span>${link(routes.note(note), note)}: ${reason}</span>`;
  const remarks = [
    ...(halt ? [html`${badge('failed', 'stopped')}<span>${halt.message}</span>`] : []),
    ...doubts.map((each) => remark(badge('doubtful'), each)),
    ...failedChecks.map((each) => remark(badge('failed', 'failed a check'), each)),
  ];
  return [
    tiles(
      ['Changes', number(changes.length)],
      ['Held', number(held.length)],
      ['Requests', number(spend.requests)],
      ['Cost', usd(spend.cost)],
    ),
    remarks.length > 0 && section('Remarks', list(remarks)),
  ];
}

export function runsView(page: Page<Run>, routes: Routes, query: Query): Html {
  return section(
    'Runs',
    page.total === 0
      ? empty('There are no runs yet.')
      : table(
          page.items,
          ['Run', ({ id, kind }) => html`<b>${link(routes.run(id ?? 0), `Run ${id}`)}</b> · ${kind}`, 'wide'],
          ['Result', resultOf, 'wide'],
          ['Time', ({ time }) => minute(time), 'figure'],
          ['Cost', (run) => usd(run.kind === 'dream' ? run.spend.cost : 0), 'figure'],
        ),
    pager(page, query, 'runs', 'runs'),
  );
}

function resultOf(run: Run): string {
  const undone = run.changes.filter((change) => change.undoneBy !== undefined).length;
  const [aside, outcome] = run.kind === 'dream' ? [run.held.length, 'held'] : [run.dismissed?.length ?? 0, 'rejected'];
  return joined([
    count(run.changes.length, 'change'),
    undone > 0 && `${undone} undone`,
    aside > 0 && `${aside} ${outcome}`,
    run.problems.length > 0 && count(run.problems.length, 'problem'),
    run.kind === 'dream' && run.halt && 'stopped early',
  ]);
}
