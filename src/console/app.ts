import { Hono, type MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { documentOf } from '../report/html/document.ts';
import { html } from '../report/html/markup.ts';
import { heading, link, withCommands } from '../report/html/parts.ts';
import { api } from './api.ts';
import { guard, isApi } from './guard.ts';
import { pages } from './pages.ts';
import { refusalOf } from './refusal.ts';
import type { Scope } from './scope.ts';

const TAKES_A_BODY = /^\/review$|\/namespaces\/[^/]+\/(?:edit\/[^/]+|review)$/;
const BODIES = {
  // This is far over the limit for a note, so that an edit which is too large is still read and shown again.
  typed: {
    largest: 16_000_000,
    message:
      'The text is far over the 1 MB limit for a note, or has no Content-Length. Nothing was saved. Go back and shorten it.',
  },
  other: { largest: 1024, message: 'This route takes no body of this size. Send it without one.' },
};
const TITLES: Record<number, string> = { 401: 'Sign in', 403: 'Refused', 404: 'Not found', 413: 'Too large' };

export function consoleApp(scope: Scope, token: string): Hono {
  const smallBodies: MiddlewareHandler = ({ req }, next) => {
    const { largest, message } = TAKES_A_BODY.test(req.path) ? BODIES.typed : BODIES.other;
    if (req.header('transfer-encoding') || Number(req.header('content-length')) > largest)
      throw new HTTPException(413, { message });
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
      const body = html`${heading(title, '')}<p class="notice failed">${withCommands(message)}</p>${back}`;
      return c.html(documentOf(title, body), status);
    });
}
