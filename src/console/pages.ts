import { type Context, Hono } from 'hono';
import { documentOf } from '../report/html/document.ts';
import { fleetView } from '../report/html/fleet.ts';
import type { Content } from '../report/html/markup.ts';
import { namespaceView } from '../report/html/namespace.ts';
import { noteView } from '../report/html/note.ts';
import { link } from '../report/html/parts.ts';
import { Routes } from '../report/html/routes.ts';
import { runsView, runView } from '../report/html/run.ts';
import { troubleOf } from '../report/html/upkeep.ts';
import { act, type Result, redream, VERBS } from './actions.ts';
import { noteOf, runOf, runsOf } from './lookups.ts';
import { Notices } from './notices.ts';
import { refusalOf } from './refusal.ts';
import type { Scope, Served } from './scope.ts';

/** The pages, and the forms on them. */
export function pages(scope: Scope): Hono {
  const app = new Hono();
  const notices = new Notices();
  const home = 'summaries' in scope ? [link('/', 'Fleet')] : [];
  const open = (c: Context): Served & { routes: Routes; trail: Content[] } => {
    const served = scope.open(c.req.param('name') ?? '');
    const routes = new Routes(served.name);
    return { ...served, routes, trail: [...home, link(routes.namespace, served.name)] };
  };

  app.get('/', async (c) => {
    if ('only' in scope) return c.redirect(new Routes(scope.only).namespace, 303);
    return c.html(documentOf('Fleet', fleetView(await scope.summaries.report(), c.req.query()), home));
  });

  app.get('/namespaces/:name', async (c) => {
    const served = open(c);
    const { name, store, routes, trail } = served;
    const { notice = '', ...query } = c.req.query();
    const report = await served.report();
    const trouble = troubleOf(store.lastAttempt());
    const runs = runsView(runsOf(served, query.runs), routes, query);
    const view = namespaceView(report, { routes, query, trouble, runs });
    return c.html(documentOf(name, [notices.take(notice, routes), view], trail));
  });

  app.get('/namespaces/:name/note', async (c) => {
    const served = open(c);
    const note = await noteOf(served, c.req.query('path'));
    return c.html(documentOf(note.path, noteView(note, note.text, served.routes), [...served.trail, 'Note']));
  });

  app.get('/namespaces/:name/runs/:id', async (c) => {
    const served = open(c);
    const run = await runOf(served, c.req.param('id'));
    const held = served.store.state().held.map(({ change }) => change);
    const title = `Run ${run.id}`;
    return c.html(documentOf(title, runView(run, held, served.routes, c.req.query()), [...served.trail, title]));
  });

  const submit = async (c: Context, action: (served: Served) => Promise<Result>): Promise<Response> => {
    const served = open(c);
    const result = await action(served).catch((error) => ({ ok: false, message: refusalOf(error).message }));
    return c.redirect(`${served.routes.namespace}?notice=${notices.add(result)}`, 303);
  };
  for (const verb of VERBS)
    app.post(`/namespaces/:name/${verb}/:id`, (c) => submit(c, (served) => act(served, verb, c.req.param('id'))));
  app.post('/namespaces/:name/dream', (c) =>
    submit(c, async (served) => redream(served, 'full' in (await c.req.parseBody()))),
  );
  return app;
}
