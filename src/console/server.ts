import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { errorCode, MemdreamError } from '../errors.ts';
import { consoleApp } from './app.ts';
import type { Scope } from './scope.ts';

const LOOPBACK = '127.0.0.1';

export interface Listening {
  url: string;
  /** The URL with the token, which signs a browser in. */
  link: string;
  /** Resolves once the server has stopped. */
  ended: Promise<unknown>;
}

/** Serves until `signal` aborts. Port 0 takes any that is free. */
export async function listen(
  scope: Scope,
  { port, token, signal }: { port: number; token: string; signal: AbortSignal },
): Promise<Listening> {
  const server = createServer(getRequestListener(consoleApp(scope, token).fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen({ host: LOOPBACK, port, signal }), 'listening');
  } catch (error) {
    const cause = errorCode(error) === 'EADDRINUSE' ? 'it is in use' : errorCode(error);
    throw new MemdreamError(`Cannot listen on port ${port} (${cause}). Give another --port, or 0 for any free one.`);
  }
  // A browser keeps spare connections open. An action that is under way still runs to its end.
  signal.addEventListener('abort', () => server.closeAllConnections());
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  const ended = Promise.all([once(server, 'close'), 'summaries' in scope && scope.summaries.keepFresh(signal)]);
  return { url, link: `${url}/?${new URLSearchParams({ token })}`, ended };
}
