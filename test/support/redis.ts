import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { tempDir } from './files.ts';
import { onlyInSlowTests } from './slow.ts';

const NOT_INSTALLED =
  'These tests need redis-server on the PATH. Install it with `sudo apt-get install redis-server` (Debian, Ubuntu) or `brew install redis` (macOS).';

/** Starts a loopback server that accepts connections and never replies, until it is closed or the test ends. */
export async function silentServer() {
  const server = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { port: server.address().port, close: () => once(server.close(), 'close') };
}

/** Starts a real Redis for this test alone. Redis saves nothing unless told to, so a restart empties it. */
export async function redisServer({ password = '' } = {}) {
  onlyInSlowTests('Redis');
  const dir = tempDir();
  let port = 0;
  let child = null;

  async function launch() {
    const settings = ['--port', port, '--bind', '127.0.0.1', '--dir', dir, '--save', '', '--requirepass', password];
    child = spawn('redis-server', settings.map(String), { stdio: ['ignore', 'pipe', 'ignore'] });
    let output = '';
    await new Promise((resolve, reject) => {
      child.on('error', () => reject(new Error(NOT_INSTALLED)));
      child.on('close', () => reject(new Error(`redis-server did not start:\n${output}`)));
      child.stdout.on('data', (text) => {
        output += text;
        if (output.includes('Ready to accept')) resolve();
      });
    });
  }

  async function stop() {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  }

  // Retry, because another test may take the free port before Redis binds it.
  for (let tries = 1; ; tries++) {
    const probe = await silentServer();
    port = probe.port;
    await probe.close();
    try {
      await launch();
      break;
    } catch (error) {
      if (tries === 3 || !error.message.includes('already in use')) throw error;
    }
  }
  onTestFinished(stop);
  const url = `redis://${password && `:${encodeURIComponent(password)}@`}127.0.0.1:${port}`;

  function client() {
    const redis = new Redis(url, { retryStrategy: () => null }).on('error', () => {});
    onTestFinished(() => redis.disconnect());
    return redis;
  }

  /** Returns a live list of the commands that Redis receives from now on, with their arguments. */
  async function watch() {
    const commands = [];
    const monitor = await client().monitor();
    monitor.on('error', () => {}).on('monitor', (_time, args) => commands.push(args.join(' ')));
    onTestFinished(() => monitor.disconnect());
    return commands;
  }

  return { url, port, stop, start: launch, client, watch, call: (...command) => client().call(...command) };
}
