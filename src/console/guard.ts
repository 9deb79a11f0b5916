import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import { HTTPException } from 'hono/http-exception';
import { MemdreamError } from '../errors.ts';
import { POLICY } from '../report/html/document.ts';
import { addressOf } from './address.ts';

/** Any port is allowed, because a tunnel may forward from a different one. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

const HEADERS = {
  'Content-Security-Policy': `${POLICY}; frame-ancestors 'none'`,
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // Under no-referrer, a browser posts our own forms with the origin "null".
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export function tokenFrom(env: NodeJS.ProcessEnv): string {
  const token = env.MEMDREAM_TOKEN?.trim() || randomSecret();
  if (/^[!-~]{16,}$/.test(token)) return token;
  throw new MemdreamError(
    'MEMDREAM_TOKEN needs at least 16 ASCII characters and no space. Make one with `openssl rand -hex 24`, or unset it to get a random one.',
  );
}

export function isApi(c: Context): boolean {
  return c.req.path.startsWith('/api/');
}

/** Requires the token on every request: as a bearer token for the API, or exchanged for a cookie for pages. */
export function guard(token: string): MiddlewareHandler {
  // Browsers send a cookie to every port of a host, so the cookie holds a per-process secret and not the token.
  const session = randomSecret();
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const { host = '', origin, authorization = '' } = c.req.header();
    if (!LOOPBACK_HOST.test(host)) refuse(403, 'The console answers only to 127.0.0.1 and localhost.');
    const isForeign = origin !== `http://${host}`;
    if (origin !== undefined && isForeign) refuse(403, 'This request came from another site, so nothing was done.');

    if (isApi(c)) {
      if (isSame(/^Bearer +(.*)$/i.exec(authorization)?.[1], token)) return next();
      c.header('WWW-Authenticate', 'Bearer');
      refuse(401, 'The token is wrong or missing. Send it as "Authorization: Bearer TOKEN".');
    }
    const cookie = `memdream-${host.match(/:(\d+)$/)?.[1] ?? 80}`;
    const offered = c.req.query('token');
    if (offered === undefined ? !isSame(getCookie(c, cookie), session) : !isSame(offered, token))
      refuse(401, 'Open the link that `memdream serve` printed when it last started. It carries the token.');
    if (offered !== undefined) {
      setCookie(c, cookie, session, { httpOnly: true, sameSite: 'Lax' });
      return c.redirect(c.req.method === 'GET' ? addressOf(c.req, 'token') : '/', 303);
    }
    if (isForeign && !['GET', 'HEAD'].includes(c.req.method))
      refuse(403, "Only the console's own pages may post a form. A script can use the routes under /api/.");
    return next();
  };
}

function refuse(status: 401 | 403, message: string): never {
  throw new HTTPException(status, { message });
}

/** Compares digests, which have equal lengths, so that the timing reveals nothing about the secret. */
function isSame(offered: string | undefined, secret: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(offered ?? ''), hash(secret));
}

function randomSecret(): string {
  return randomBytes(24).toString('base64url');
}
