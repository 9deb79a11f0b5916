import { type Context, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { undo } from '../actions/undo.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { Routes } from '../report/html/routes.ts';
import { Inbox, wantsFull } from '../store/inbox.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { progressOf, redream, whyNoRedream } from './actions.ts';
import { DECISIONS, type Decision, decide, failureOf, type Outcome, outcomeOf } from './outcomes.ts';
import { refusalOf } from './refusal.ts';
import type { Scope } from './scope.ts';
import { fieldsOf, type Visits } from './visits.ts';

/** What the pages' buttons post to. */
export function forms(scope: Scope, visits: Visits): Hono {
  const app = new Hono();
  const submit = async (
    c: Context,
    action: (opened: OpenNamespace) => Promise<Outcome | undefined>,
  ): Promise<Response> => {
    const opened = scope.open(c.req.param('name') ?? '');
    const outcome = await visits.once(c, () => action(opened));
    return visits.goBack(c, visits.originOf(c, new Routes(opened.namespace.name).namespace), outcome ? [outcome] : []);
  };

  for (const decision of Object.keys(DECISIONS) as Decision[])
    app.post(`/namespaces/:name/${decision}/:id`, (c) =>
      submit(c, (opened) => decide(opened, decision, [c.req.param('id')])),
    );
  app.post('/namespaces/:name/undo/:id', (c) =>
    submit(c, (opened) => outcomeOf(opened, undo(opened, c.req.param('id')))),
  );
  app.post('/namespaces/:name/dream', (c) =>
    submit(c, async (opened) => requestDream(scope, opened, 'full' in (await c.req.parseBody()))),
  );
  app.post('/review', async (c) => {
    const outcomes = await visits.once(c, async () => decideSelected(scope, await fieldsOf(c)));
    return visits.goBack(c, visits.originOf(c, '/queue'), outcomes);
  });
  return app;
}

/** A request that is queued has no outcome yet: the page shows its progress. One that is open already is not made again. */
async function requestDream(scope: Scope, opened: OpenNamespace, full: boolean): Promise<Outcome | undefined> {
  try {
    const isAsked =
      !whyNoRedream(opened) && new Inbox(opened.store.dir).tickets().some((ticket) => !full || wantsFull(ticket));
    if (!isAsked || (await progressOf(scope, opened))?.state === 'unknown') await redream(opened, full, scope.redisUrl);
    return undefined;
  } catch (error) {
    return failureOf(opened, error);
  }
}

/** Makes one run in each namespace. A decision on changes leaves the selected doubts, and the other way round. */
async function decideSelected(scope: Scope, fields: URLSearchParams): Promise<Outcome[]> {
  const decision = fields.get('decision') ?? '';
  if (!isDecision(decision)) throw new HTTPException(400, { message: 'The form names no decision. Use its buttons.' });
  const [kind, otherKind] = decision === 'accept' || decision === 'reject' ? ['change', 'doubt'] : ['doubt', 'change'];
  const selected = fields.getAll(kind).map((value) => value.split(' '));
  if (selected.length === 0) return [failure('', `No ${kind} was selected. Tick the box of each one first.`)];

  const outcomes: Outcome[] = [];
  for (const [encoded, own] of groupBy(selected, ([, name = '']) => name)) {
    const name = new URLSearchParams(`name=${encoded}`).get('name') ?? '';
    const ids = own.map(([id = '']) => id);
    try {
      outcomes.push(await decide(scope.open(name), decision, ids));
    } catch (error) {
      outcomes.push(failure(name, refusalOf(error).message));
    }
  }
  const left = fields.getAll(otherKind).length;
  const rest = `That decision does not fit a ${otherKind}, so it left ${count(left, `selected ${otherKind}`)} waiting.`;
  return left > 0 ? [...outcomes, failure('', rest)] : outcomes;
}

function isDecision(typed: string): typed is Decision {
  return Object.hasOwn(DECISIONS, typed);
}

function failure(namespace: string, message: string): Outcome {
  return { namespace, result: 'failed', message };
}
