import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { dreamProgress } from '../../src/queue/dream-progress.ts';
import { gated, tempFleet, until } from '../support/fleet.ts';
import { silentServer } from '../support/redis.ts';

async function requested(options = {}) {
  const site = await tempFleet(['a'], options);
  const progress = (url = site.redis.url) =>
    dreamProgress(site.fleet.open(namespaceNamed(site.fleet.config, 'a')), url);
  const reaches = (state) => until(() => progress().then((now) => now?.state === state && now));
  expect(await progress()).toBeUndefined();
  await site.run('enqueue a');
  return { ...site, progress, reaches };
}

test('a requested dream is queued, then running, then finished with its run, and the next finds nothing new', async () => {
  const { open, answer } = gated();
  const { progress, reaches, worker, run, redis } = await requested({ answer });
  expect(await progress()).toMatchObject({
    state: 'queued',
    ok: false,
    workers: 0,
    message: expect.stringContaining('no worker'),
  });

  await worker();
  expect(await reaches('running')).toMatchObject({ ok: true, workers: 1 });
  open();
  expect(await reaches('finished')).toMatchObject({
    ok: true,
    run: 1,
    message: 'The dream finished. It made 1 change and held 0 for review.',
  });

  await run('enqueue a --wait');
  await redis.stop();
  expect(await reaches('finished')).toMatchObject({
    ok: true,
    run: undefined,
    message: 'The dream finished. It found nothing new.',
  });
});

test('the dream of a killed worker is not called running', async () => {
  const { reaches, worker } = await requested({ answer: gated().answer });
  const { kill } = await worker();
  await reaches('running');
  await kill();
  expect((await reaches('queued')).message).toContain('no worker is running');
});

test('a dream that a worker has put off says why', async () => {
  const { reaches, worker, store } = await requested();
  await store('a').withRunLock(async () => {
    await worker();
    expect((await reaches('waiting')).message).toBe('A dream is under way. Waiting for another dream to end.');
  });
  expect((await reaches('finished')).run).toBe(1);
});

test('a stopped fleet is named', async () => {
  const { progress, files } = await requested();
  files.stop('The API refused the key.');
  expect(await progress()).toMatchObject({ state: 'queued', ok: false, stopped: 'The API refused the key.' });
});

test('a dream that fails, or meets a cap, ends with the reason', async () => {
  const { progress, reaches, worker, store, run } = await requested({ config: { budget: { night: 0.000001 } } });
  await worker();
  expect(await reaches('finished')).toMatchObject({
    ok: false,
    message: expect.stringMatching(/stopped early.*budget.night/),
  });

  writeFileSync(join(store('a').dir, 'state.json'), '{');
  await run('enqueue a --wait');
  expect(await reaches('finished')).toMatchObject({ ok: false, message: expect.stringMatching(/failed.*damaged/) });

  writeFileSync(join(store('a').dir, 'inbox/latest.json'), '{');
  expect(await progress()).toBeUndefined();
});

test('with Redis down or silent, an open request is unknown', async () => {
  const { progress, redis } = await requested();
  await redis.stop();
  expect(await progress()).toMatchObject({ state: 'unknown', message: expect.stringContaining('ECONNREFUSED') });
  const { port } = await silentServer();
  expect((await progress(`redis://127.0.0.1:${port}`)).message).toContain('no answer in 1 s');
});
