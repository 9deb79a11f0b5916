import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { Registry } from 'prom-client';
import { errorCode, MemdreamError } from '../errors.ts';
import { Heartbeats } from '../store/heartbeat.ts';
import type { JobContext } from './job-type.ts';
import { type Census, readingsOf, takeCensus } from './readings.ts';
import { explain } from './redis.ts';

const CAUSES: Record<string, string> = {
  EADDRINUSE: 'it is in use',
  EACCES: 'this user may not use it',
  EADDRNOTAVAIL: "that is not this machine's address",
};

/** Serves /health and /metrics if the config has a port, and returns the address. It keeps no process alive. */
export async function monitor(current: () => JobContext, stopping: AbortSignal): Promise<AddressInfo | undefined> {
  const { fleet, log, metrics, waits } = current();
  const { host, port } = fleet.config.worker;
  if (port === undefined) return undefined;
  let census: Census | undefined;

  const app = new Hono()
    .get('/health', (c) => {
      const reason = stopping.aborted ? 'The worker is stopping.' : whyUnhealthy(current());
      return c.json({ ok: !reason, reason }, reason ? 503 : 200);
    })
    .get('/metrics', async (c) => {
      const text = await metrics.exposition(await readingsOf(current(), census));
      return c.body(text, 200, { 'Content-Type': Registry.PROMETHEUS_CONTENT_TYPE });
    })
    .onError((error, c) => {
      log.error(`Could not answer ${c.req.path}. ${explain(error)}`);
      return c.json({ ok: false, reason: "The fleet's state cannot be read. See the worker's log." }, 503);
    });

  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false })).unref();
  try {
    await once(server.listen({ host, port }), 'listening');
  } catch (error) {
    const code = errorCode(error) ?? '';
    throw new MemdreamError(
      `Cannot listen on port ${port} of ${host} (${CAUSES[code] ?? code}). Change worker.port or worker.host in ${fleet.config.path}; port 0 takes any free one.`,
    );
  }

  const keepCounting = async (): Promise<void> => {
    while (!stopping.aborted) {
      try {
        census = await takeCensus(current());
      } catch (error) {
        log.error(`Could not count the namespaces. ${explain(error)}`);
      }
      await sleep(waits.census, undefined, { ref: false });
    }
  };
  void keepCounting();
  return server.address() as AddressInfo;
}

/** The reasons are fixed strings, because anyone who can reach the port can read them. */
function whyUnhealthy({ queues, files }: JobContext): string | undefined {
  if (queues.redis.status !== 'ready') return 'Redis is not connected.';
  if (!new Heartbeats(files).isBeating())
    return 'The worker has not completed its checks in the last minute. See its log.';
  return files.stopped() && 'The fleet is stopped. For the cause: memdream status';
}
