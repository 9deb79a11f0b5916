import { Hono, type MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { documentOf } from '../report/html/document.ts';
import { html } from '../report/html/markup.ts';
import { heading, link } from '../report/html/parts.ts';
import { api } from './api.ts';
import { guard, isApi } from './guard.ts';
import { pages } from './pages.ts';
import { refusalOf } from './refusal.ts';
import type { Scope } from './scope.ts';

const LARGEST_BODY = 1024;
const TITLES: Record<number, string> = { 401: 'Sign in', 403: 'Refused', 404: 'Not found' };

export function consoleApp(scope: Scope, token: string): Hono {
  const smallBodies: MiddlewareHandler = ({ req }, next) => {
    if (req.header('transfer-encoding') || Number(req.header('content-length')) > LARGEST_BODY)
      throw new HTTPException(413, { message: 'No route takes a body of this size. Send it without one.' });
    return next();
  };
  return new Hono()
    .use(guard(token), smallBodies)
    .route('/api', api(scope))
    .route('/', pages(scope))
    .notFound(() => {
      throw new HTTPException(404, { message: 'The console has nothing at this address.' });
    })
    .onError((error, c) => {
      const { status, message } = refusalOf(error);
      if (isApi(c)) return c.json({ error: message }, status);
      const title = TITLES[status] ?? 'This cannot be shown';
      const back = status !== 401 && status !== 403 && link('/', 'Back to the first page');
      const body = html`${heading(title, '')}<p class="notice failed">${message}</p>${back}`;
      return c.html(documentOf(title, body), status);
    });
}
