import type { Waiting } from '../../actions/waiting.ts';
import {
  type DreamRun,
  type HeldChange,
  hasSomethingToUndo,
  type Remark,
  type Run,
  rejectionsOf,
} from '../../state/runs.ts';
import { count, usd } from '../../text/wording.ts';
import { joined, minute, number } from '../terminal.ts';
import { appliedView, pastView, rejectedView } from './change.ts';
import { type Content, type Html, html } from './markup.ts';
import { type Page, pageOf, pager, type Query } from './paging.ts';
import { badge, button, empty, heading, link, list, problemItem, section, table, tiles } from './parts.ts';
import type { Routes } from './routes.ts';
import { waitingView } from './waiting.ts';

/** `waiting` is what waits in the namespace now. A change that is still held is shown against the present text. */
export function runView(run: Run, waiting: Waiting[], routes: Routes, query: Query): Html {
  const { id, kind, time, changes, problems } = run;
  const rejected = rejectionsOf(run);
  const proposed = heldBy(run).map((change) => {
    const now = waiting.find(({ id }) => id === change.id);
    return now ? waitingView(now, routes) : pastView(change, 'Decided or superseded since.', routes);
  });
  const page = pageOf(changes, query.page, 200);
  return html`${heading(
    `Run ${id}`,
    `${kind} · ${minute(time)}`,
    hasSomethingToUndo(run) && button(routes.action('undo', id ?? 0), 'Undo this run'),
  )}
${run.kind === 'dream' && dreamView(run, routes)}
${problems.length > 0 && section('Problems', list(problems.map(problemItem)))}
${proposed.length > 0 && section('Held', proposed)}
${rejected.length > 0 && section('Rejected', ...rejected.map((change) => rejectedView({ ...change, time }, routes)))}
${section(
  'Changes',
  changes.length > 0 ? page.items.map((change) => appliedView(change, routes)) : empty('This run changed no file.'),
  pager(page, query, 'changes'),
)}`;
}

/** The changes that a run held, for the first time or again. */
export function heldBy(run: Run): HeldChange[] {
  return run.kind === 'dream' ? run.held : (run.heldAgain ?? []);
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
  const [held, rejected] = [heldBy(run).length, rejectionsOf(run).length];
  return joined([
    count(run.changes.length, 'change'),
    undone > 0 && `${undone} undone`,
    held > 0 && `${held} held`,
    rejected > 0 && `${rejected} rejected`,
    run.problems.length > 0 && count(run.problems.length, 'problem'),
    run.kind === 'dream' && run.halt && 'stopped early',
  ]);
}
