import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';

/** Runs a private Redis server on the loopback while `work` runs. */
export async function withRedis<T>(dir: string, work: (url: string) => Promise<T>): Promise<T> {
  const port = await freePort();
  const settings = ['--port', String(port), '--bind', '127.0.0.1', '--dir', dir, '--save', ''];
  const server = spawn('redis-server', settings, { stdio: ['ignore', 'pipe', 'ignore'] });
  try {
    await new Promise<void>((resolve, reject) => {
      const fail = (): void => reject(new Error('redis-server did not start. Install it, and put it on the PATH.'));
      server.on('error', fail).on('close', fail);
      server.stdout.on('data', (text) => String(text).includes('Ready to accept') && resolve());
    });
    return await work(`redis://127.0.0.1:${port}`);
  } finally {
    server.kill('SIGKILL');
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
