import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shippedFile } from '../../src/package.ts';
import { project } from '../cli/project.ts';
import { tenants } from '../cli/tenants.ts';
import { writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { machine } from './machine.ts';

test('with no model and no transcripts, doctor says what works, what does not, and one next step', async () => {
  const { run, shop } = machine();
  rmSync(join(shop.folder, 'one.jsonl'));
  const { code, stdout } = await run(['doctor'], { cwd: shop.cwd });
  expect([code, stdout.includes('Nothing is wrong')]).toEqual([0, false]);
  expect(stdout).toMatch(
    /Here it can +find and repair.*It cannot .*it has no model and no transcripts\nNext step .*: memdream setup\n$/s,
  );
});

test.each([
  ['no memory', () => project({}).run('doctor --json'), 'memdream doctor FOLDER'],
  ['a folder, to which setup gives no model', () => project().run('doctor memory --json'), 'add --via claude-login'],
  ['a config of its own', () => tenants(['a']).run('doctor --json'), 'Put "via: claude-login" in memdream.yaml'],
])('the next step fits %s', async (_, doctor, step) => {
  expect((await doctor()).json().next).toContain(step);
});

test('run --all does not call unread transcripts nothing new', async () => {
  const { run, setup } = machine();
  await setup();
  await run(['run', '--all']);
  const { code, stdout, stderr } = await run(['run', '--all']);
  expect([code, stdout]).toEqual([1, expect.stringContaining(': 0 namespaces dreamed, 1 waiting for a model. ')]);
  expect(stderr).toMatch(/repairs links and the index.*cannot correct.*: memdream setup\n$/);
});

test('with no transcripts either, run --all names the next step each time, and has left nothing unread', async () => {
  const { run, setup, shop } = machine();
  rmSync(join(shop.folder, 'one.jsonl'));
  cpSync(shippedFile('fixtures/sample/memory'), join(shop.folder, 'memory'), { recursive: true });
  await setup();
  for (const tally of ['1 namespace dreamed', '1 waiting for a model']) {
    const { code, stdout, stderr } = await run(['run', '--all']);
    expect([code, stdout]).toEqual([0, expect.stringContaining(tally)]);
    expect(stderr).toMatch(/No model was asked for 1 namespace.*: memdream setup\n$/);
  }
  writeFiles(shop.folder, { 'two.jsonl': session('two', { ...human('Staging has moved.'), cwd: shop.cwd }) });
  expect([(await run(['run', '--all'])).code, (await run(['run', '--all'])).code]).toEqual([1, 1]);
});
