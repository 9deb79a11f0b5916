import { type Context, Hono } from 'hono';
import type { OpenNamespace } from '../namespace/open.ts';
import { documentOf } from '../report/html/document.ts';
import { fleetView } from '../report/html/fleet.ts';
import type { Content } from '../report/html/markup.ts';
import { namespaceView } from '../report/html/namespace.ts';
import { noteView } from '../report/html/note.ts';
import { link } from '../report/html/parts.ts';
import { Routes } from '../report/html/routes.ts';
import { runsView, runView } from '../report/html/run.ts';
import { troubleOf } from '../report/html/upkeep.ts';
import { type ActionResult, act, redream, VERBS } from './actions.ts';
import { noteOf, runOf, runsOf } from './lookups.ts';
import { Notices } from './notices.ts';
import { refusalOf } from './refusal.ts';
import type { Scope } from './scope.ts';

export function pages(scope: Scope): Hono {
  const app = new Hono();
  const notices = new Notices();
  const home = 'summaries' in scope ? [link('/', 'Fleet')] : [];
  const open = (c: Context): { opened: OpenNamespace; routes: Routes; trail: Content[] } => {
    const opened = scope.open(c.req.param('name') ?? '');
    const routes = new Routes(opened.namespace.name);
    return { opened, routes, trail: [...home, link(routes.namespace, opened.namespace.name)] };
  };

  app.get('/', async (c) => {
    if ('only' in scope) return c.redirect(new Routes(scope.only).namespace, 303);
    return c.html(documentOf('Fleet', fleetView(await scope.summaries.report(), c.req.query()), home));
  });

  app.get('/namespaces/:name', async (c) => {
    const { opened, routes, trail } = open(c);
    const { notice = '', ...query } = c.req.query();
    const report = await scope.report(opened);
    const trouble = troubleOf(opened.store.lastAttempt());
    const runs = runsView(runsOf(opened, query.runs), routes, query);
    const view = namespaceView(report, { routes, query, trouble, runs });
    return c.html(documentOf(opened.namespace.name, [notices.take(notice, routes), view], trail));
  });

  app.get('/namespaces/:name/note', async (c) => {
    const { opened, routes, trail } = open(c);
    const note = await noteOf(scope, opened, c.req.query('path'));
    return c.html(documentOf(note.path, noteView(note, note.text, routes), [...trail, 'Note']));
  });

  app.get('/namespaces/:name/runs/:id', async (c) => {
    const { opened, routes, trail } = open(c);
    const run = await runOf(opened, c.req.param('id'));
    const held = opened.store.state().held.map(({ change }) => change);
    const title = `Run ${run.id}`;
    return c.html(documentOf(title, runView(run, held, routes, c.req.query()), [...trail, title]));
  });

  const submit = async (c: Context, action: (opened: OpenNamespace) => Promise<ActionResult>): Promise<Response> => {
    const { opened, routes } = open(c);
    const result = await action(opened).catch((error) => ({ ok: false, message: refusalOf(error).message }));
    return c.redirect(`${routes.namespace}?notice=${notices.add(result)}`, 303);
  };
  for (const verb of VERBS)
    app.post(`/namespaces/:name/${verb}/:id`, (c) => submit(c, (opened) => act(opened, verb, c.req.param('id'))));
  app.post('/namespaces/:name/dream', (c) =>
    submit(c, async (opened) => redream(opened, 'full' in (await c.req.parseBody()), scope.redisUrl)),
  );
  return app;
}
