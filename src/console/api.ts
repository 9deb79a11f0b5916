import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import { draftOf } from '../actions/edit.ts';
import { review } from '../actions/review.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { fleetPage } from '../report/html/fleet.ts';
import { pageOf } from '../report/html/paging.ts';
import { oneLine } from '../text/wording.ts';
import { type ActionResult, act, progressOf, redream, resultOf, VERBS } from './actions.ts';
import { noteOf, runOf, runsOf } from './lookups.ts';
import { fleetQueue, namespaceQueue } from './queue.ts';
import type { Scope } from './scope.ts';

const ids = z.array(z.string()).optional();
const decisionsSchema = z
  .strictObject({ accept: ids, reject: ids, stillTrue: ids, archive: ids })
  .refine((decisions) => Object.values(decisions).flat().length > 0, 'Give an id to decide on.');
const editSchema = z.object({ version: z.string(), text: z.string(), indexLines: z.array(z.string()) });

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
  app.get('/namespaces/:name/note', async (c) => {
    const opened = open(c);
    return c.json(await noteOf(await scope.report(opened), opened, c.req.query('path')));
  });
  app.get('/namespaces/:name/runs', (c) => c.json(runsOf(open(c), c.req.query('page'))));
  app.get('/namespaces/:name/runs/:id', async (c) => c.json(await runOf(open(c), c.req.param('id'))));
  app.get('/queue', async (c) => c.json(await fleetQueue(scope, c.req.query())));
  app.get('/namespaces/:name/queue', async (c) => c.json(await namespaceQueue(scope, open(c), c.req.query())));
  app.get('/namespaces/:name/edit/:id', async (c) => c.json(await draftOf(open(c), c.req.param('id'))));
  app.get('/namespaces/:name/dream', async (c) => c.json({ progress: (await progressOf(scope, open(c))) ?? null }));

  app.post('/namespaces/:name/edit/:id', async (c) => {
    const edited = { ...(await bodyOf(c, editSchema)), id: c.req.param('id') };
    return answer(c, resultOf(await review(open(c), { edit: [edited] })));
  });
  app.post('/namespaces/:name/review', async (c) =>
    answer(c, resultOf(await review(open(c), await bodyOf(c, decisionsSchema)))),
  );
  for (const verb of VERBS)
    app.post(`/namespaces/:name/${verb}/:id`, async (c) => answer(c, await act(open(c), verb, c.req.param('id'))));
  app.post('/namespaces/:name/dream', async (c) => {
    const full = c.req.query('full') ?? 'false';
    if (full !== 'true' && full !== 'false') throw new HTTPException(400, { message: 'Give full as true or false.' });
    return answer(c, await redream(open(c), full === 'true', scope.redisUrl));
  });
  return app;
}

async function bodyOf<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const parsed = schema.safeParse(await c.req.json().catch(() => undefined));
  if (parsed.success) return parsed.data;
  const faults = oneLine(z.prettifyError(parsed.error));
  throw new HTTPException(400, { message: `The body is not the JSON that this route takes. ${faults}` });
}

function answer(c: Context, { ok, message, run }: ActionResult): Response {
  return ok ? c.json({ message, run }) : c.json({ error: message, run }, 409);
}
