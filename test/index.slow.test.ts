import { execFile } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as memdream from 'memdream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { shippedFile } from '../src/package.ts';
import { project, UPGRADE, upgrade } from './cli/project.ts';
import { CORRECTED, STALE, tenants } from './cli/tenants.ts';
import { tempDir } from './support/files.ts';
import { modelServer } from './support/model-server.ts';
import { redisServer } from './support/redis.ts';

const { check, dream, enqueue, MemdreamError } = memdream;

async function withModel() {
  const server = await modelServer(upgrade);
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return server;
}

/** Runs Node in a project that has memdream installed. */
function inApplication(files, args) {
  const cwd = tempDir({ 'package.json': '{"type":"module"}', ...files });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(shippedFile(), join(cwd, 'node_modules/memdream'));
  return promisify(execFile)(process.execPath, args, { cwd });
}

test('the package exports these and no more', () => {
  expect(Object.keys(memdream).sort()).toEqual([
    'MemdreamError',
    'check',
    'createMemoryTool',
    'createRecorder',
    'dream',
    'enqueue',
    'erase',
    'isPaused',
    'pause',
    'readIndex',
    'resume',
  ]);
});

test('importing it loads neither the queue nor the SDK', async () => {
  const files = {
    'hooks.js': `export const resolve = (name, context, next) => next(/bullmq|ioredis|anthropic/.test(name) ? 'forbidden' : name, context);`,
    'main.js': `(await import('node:module')).register('./hooks.js', import.meta.url); console.log(typeof (await import('memdream')).dream);`,
  };
  expect((await inApplication(files, ['main.js'])).stdout).toBe('function\n');
});

test('its types reach an application', async () => {
  const main = `import { dream, type DreamResult } from 'memdream';
    const result: DreamResult = await dream('memory', { apply: 'stated' });
    // @ts-expect-error
    await dream('memory', { apply: result.cost });`;
  const tsc = [shippedFile('node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'main.ts'];
  expect((await inApplication({ 'main.ts': main }, tsc)).stdout).toBe('');
});

test("the memory tool and the recorder fit the SDK's types", async () => {
  const main = `import Anthropic from '${shippedFile('node_modules/@anthropic-ai/sdk/index.mjs')}';
    import { createMemoryTool, createRecorder } from 'memdream';
    const tools = [createMemoryTool('memory')];
    const runner = new Anthropic().beta.messages.toolRunner({ model: 'm', max_tokens: 1, messages: [], tools });
    await createRecorder('memory', 'c1').record(runner.params.messages);`;
  const tsc = [shippedFile('node_modules/.bin/tsc'), '--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext'];
  expect((await inApplication({ 'main.ts': main }, [...tsc, 'main.ts'])).stdout).toBe('');
});

test('a folder is checked and dreamed', async () => {
  const { dir, memory } = project({ ...UPGRADE, 'memory/staging.md': `${STALE}See [[nowhere]].\n` });
  const [folder, state] = [join(dir, 'memory'), join(dir, 'state')];
  expect(await check(folder, { state })).toEqual({
    findings: [{ rule: 'broken-link', note: 'staging.md', line: 2, message: expect.stringContaining('nowhere') }],
  });
  expect(await dream(folder, { state, dryRun: true })).toMatchObject({
    complete: false,
    warnings: [expect.stringContaining('ANTHROPIC_API_KEY')],
  });

  await withModel();
  expect(await dream(folder, { state })).toEqual({
    run: 1,
    complete: true,
    changes: [{ rule: 'contradiction', note: 'staging.md', message: expect.any(String) }],
    held: 0,
    cost: expect.any(Number),
    warnings: [],
  });
  expect(memory()['staging.md']).toContain(CORRECTED);
});

test('with a config, its settings hold unless an option beats them, and nothing outside it is reached', async () => {
  const { dir, staging } = tenants(['a', 'b'], 'apply: structure');
  const config = join(dir, 'memdream.yaml');
  await withModel();
  expect(await dream('a', { config })).toMatchObject({ held: 1, changes: [] });
  await dream(join(dir, 'tenants/b/memory'), { config, apply: 'stated' });
  expect(staging()).toEqual([STALE, CORRECTED]);
  await expect(check(join(project().dir, 'memory'), { config })).rejects.toThrow('There is no namespace');
});

test.each([{ dryrun: true }, { maxCost: Number.NaN }, { apply: 'all' }, { via: '' }])(
  '%o is refused',
  async (options) => {
    await expect(dream(join(project().dir, 'memory'), options)).rejects.toThrow(MemdreamError);
  },
);

test('a dream is enqueued, and a worker answers one that waits', async () => {
  const { dir, start, staging } = tenants(['a']);
  const [{ url }, { env }] = await Promise.all([redisServer(), modelServer(upgrade)]);
  const options = { config: join(dir, 'memdream.yaml'), redisUrl: url };
  expect(await enqueue('a', options)).toEqual({ warnings: [expect.stringContaining('No worker is running')] });

  const waiting = enqueue('a', { ...options, wait: true });
  const worker = start('worker', { env: { ...env, REDIS_URL: url } });
  onTestFinished(async () => {
    worker.child.kill('SIGKILL');
    await worker.done;
  });
  expect((await waiting).dream).toMatchObject({ complete: true });
  expect(staging()).toEqual([CORRECTED]);
});
