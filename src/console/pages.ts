import { type Context, Hono } from 'hono';
import { waitingIn } from '../actions/waiting.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { documentOf } from '../report/html/document.ts';
import { fleetView } from '../report/html/fleet.ts';
import type { Content } from '../report/html/markup.ts';
import { namespaceView } from '../report/html/namespace.ts';
import { noteView } from '../report/html/note.ts';
import { followView, isOpen } from '../report/html/progress.ts';
import { type Queue, queueView } from '../report/html/queue.ts';
import { Routes } from '../report/html/routes.ts';
import { heldBy, runsView, runView } from '../report/html/run.ts';
import type { PlacedNotice } from '../report/html/waiting.ts';
import { progressOf, whyNoRedream } from './actions.ts';
import { editing } from './editing.ts';
import { forms } from './forms.ts';
import { lastTrouble, noteOf, runOf, runsOf } from './lookups.ts';
import { searchNotes } from './note-search.ts';
import { fleetQueue, namespaceQueue } from './queue.ts';
import type { Scope } from './scope.ts';
import { trailTo } from './trail.ts';
import { type Visit, Visits } from './visits.ts';

const REFRESH_SECONDS = '3';

export function pages(scope: Scope): Hono {
  const app = new Hono();
  const visits = new Visits();
  const open = (c: Context): Visit & { opened: OpenNamespace; routes: Routes } => {
    const opened = scope.open(c.req.param('name') ?? '');
    const visit = visits.begin(c);
    return { ...visit, opened, routes: new Routes(opened.namespace.name, visit.origin) };
  };
  const queuePage = (queue: Queue, { query, origin, notice: take }: Visit, routes?: Routes): string => {
    const notice = take();
    const view = queueView(queue, { query, origin, notice, isFleet: !routes && 'summaries' in scope });
    return documentOf('Queue', [unplaced(notice), view], trailTo(scope, routes, 'Queue'));
  };

  app.get('/', async (c) => {
    if ('only' in scope) return c.redirect(new Routes(scope.only).namespace, 303);
    const view = fleetView(await scope.summaries.report(), c.req.query());
    return c.html(documentOf('Fleet', view, trailTo(scope, undefined)));
  });

  app.get('/queue', async (c) => {
    if ('only' in scope) return c.redirect(new Routes(scope.only).queue + new URL(c.req.url).search, 303);
    const visit = visits.begin(c);
    return c.html(queuePage(await fleetQueue(scope, visit.query), visit));
  });

  app.get('/namespaces/:name/queue', async (c) => {
    const { opened, routes, ...visit } = open(c);
    return c.html(queuePage(await namespaceQueue(scope, opened, visit.query), visit, routes));
  });

  app.get('/namespaces/:name', async (c) => {
    const { opened, routes, query, notice: take } = open(c);
    // The progress comes first, so that a dream which it calls finished is in the report too.
    const redream = { progress: await progressOf(scope, opened), obstacle: whyNoRedream(opened) };
    const report = await scope.report(opened);
    const notes = report.notes.filter(({ status }) => !query.status || status === query.status);
    const found = query.q?.trim() ? await searchNotes(opened.readFolder().folder, notes, query.q) : notes;
    const runs = runsView(runsOf(opened, query.runs), routes, query);
    const queue = await namespaceQueue(scope, opened, { page: query.held }, report);
    const [trouble, notice] = [lastTrouble(opened), take()];
    const view = namespaceView(report, { routes, query, queue, found, trouble, redream, notice, runs });
    return c.html(documentOf(routes.name, [unplaced(notice), view], trailTo(scope, routes)));
  });

  app.get('/namespaces/:name/dream', async (c) => {
    const { opened, routes } = open(c);
    const progress = await progressOf(scope, opened);
    if (isOpen(progress)) c.header('Refresh', REFRESH_SECONDS);
    return c.html(documentOf('Re-dream', followView(progress, routes), trailTo(scope, routes, 'Re-dream')));
  });

  app.get('/namespaces/:name/note', async (c) => {
    const { opened, routes, query, notice } = open(c);
    const report = await scope.report(opened);
    const note = await noteOf(report, opened, query.path);
    const waiting = waitingIn({ held: note.held, doubts: report.doubts.filter((doubt) => doubt.note === note.path) });
    const view = noteView(note, note.text, waiting, routes);
    return c.html(documentOf(note.path, [notice()?.view, view], trailTo(scope, routes, 'Note')));
  });

  app.get('/namespaces/:name/runs/:id', async (c) => {
    const { opened, routes, query, notice } = open(c);
    const run = await runOf(opened, c.req.param('id'));
    const waiting = heldBy(run).length > 0 ? waitingIn(await scope.report(opened)) : [];
    const title = `Run ${run.id}`;
    return c.html(
      documentOf(title, [notice()?.view, runView(run, waiting, routes, query)], trailTo(scope, routes, title)),
    );
  });

  return app.route('/', forms(scope, visits)).route('/', editing(scope, visits));
}

/** A notice that is about no item of a queue goes at the top of the page. */
function unplaced(notice: PlacedNotice | undefined): Content {
  return notice?.at === undefined && notice?.view;
}
