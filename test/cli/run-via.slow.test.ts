import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { shellWord } from '../../src/text/wording.ts';
import { modelServer } from '../support/model-server.ts';
import { project, upgrade } from './project.ts';
import { CORRECTED, STALE, tenants } from './tenants.ts';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const STAND_IN = [process.execPath, '--import', createRequire(import.meta.url).resolve('tsx'), here('stand-in.ts')]
  .map(shellWord)
  .join(' ');

test('a command corrects a note at its reported cost, and the key beside it is not used', async () => {
  const { run, memory } = project();
  const { env, requests } = await modelServer(upgrade);
  const { code, json } = await run(['run', 'memory', '--json', '--via', STAND_IN], { env });
  expect(code).toBe(0);
  expect(memory()['staging.md']).toBe(CORRECTED);
  expect(json().spend).toMatchObject({ requests: 2, cost: expect.closeTo(0.006, 6) });
  expect(requests).toEqual([]);
});

test('what a command invents is rejected', async () => {
  const { run, memory } = project();
  const { json } = await run(['run', 'memory', '--json', '--via', `${STAND_IN} --invent`]);
  expect(json().rejected[0].reason).toContain('19');
  expect(memory()['staging.md']).toBe(STALE);
});

test('the cap is met before the command is started', async () => {
  const { json } = await project().run(['run', 'memory', '--json', '--max-cost', '0.001', '--via', 'exit 9']);
  expect(json().halt.kind).toBe('cost-cap');
});

test('the setting names the command, and the flag beats it', async () => {
  const { run } = tenants(['a'], 'via: exit 7');
  expect(await run('run a')).toMatchObject({ code: 1, stdout: expect.stringContaining('exited with code 7') });
  expect((await run(['run', 'a', '--via', 'exit 8'])).stdout).toContain('exited with code 8');
});

test('an empty command is refused, and does not fall back on the key', async () => {
  const { env, requests } = await modelServer(upgrade);
  expect((await project().run(['run', 'memory', '--via', ''], { env })).code).toBe(2);
  expect(requests).toEqual([]);
});
