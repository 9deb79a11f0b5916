import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { OpenNamespace } from '../namespace/open.ts';
import { fleetPage } from '../report/html/fleet.ts';
import { pageOf } from '../report/html/paging.ts';
import { type ActionResult, act, redream, VERBS } from './actions.ts';
import { noteOf, runOf, runsOf } from './lookups.ts';
import type { Scope } from './scope.ts';

/** The JSON equivalent of the pages. docs/console.md lists the routes. */
export function api(scope: Scope): Hono {
  const app = new Hono();
  const open = (c: Context): OpenNamespace => scope.open(c.req.param('name') ?? '');

  app.get('/namespaces', async (c) => {
    if ('only' in scope) {
      const { summary } = await scope.report(scope.open(scope.only));
      return c.json(pageOf([{ name: scope.only, summary }], undefined));
    }
    const report = await scope.summaries.report();
    return c.json({ ...fleetPage(report, c.req.query()), totals: report.totals, nights: report.nights });
  });
  app.get('/namespaces/:name', async (c) => c.json(await scope.report(open(c))));
  app.get('/namespaces/:name/note', async (c) => c.json(await noteOf(scope, open(c), c.req.query('path'))));
  app.get('/namespaces/:name/runs', (c) => c.json(runsOf(open(c), c.req.query('page'))));
  app.get('/namespaces/:name/runs/:id', async (c) => c.json(await runOf(open(c), c.req.param('id'))));

  for (const verb of VERBS)
    app.post(`/namespaces/:name/${verb}/:id`, async (c) => answer(c, await act(open(c), verb, c.req.param('id'))));
  app.post('/namespaces/:name/dream', async (c) => {
    const full = c.req.query('full') ?? 'false';
    if (full !== 'true' && full !== 'false') throw new HTTPException(400, { message: 'Give full as true or false.' });
    return answer(c, await redream(open(c), full === 'true', scope.redisUrl));
  });
  return app;
}

function answer(c: Context, { ok, message, run }: ActionResult): Response {
  return ok ? c.json({ message, run }) : c.json({ error: message, run }, 409);
}
