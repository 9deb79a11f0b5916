import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { writeFiles } from '../support/files.ts';
import { modelServer } from '../support/model-server.ts';
import { upgrade } from './project.ts';
import { STALE, tenants } from './tenants.ts';

/** Tenants, and a way to have one's index gain an entry in a run of some night. */
function withNights(ids) {
  const made = tenants(ids);
  const fleet = new Fleet(loadConfig('memdream.yaml', made.dir));
  const storeOf = (id) => fleet.store(namespaceNamed(fleet.config, id));
  const list = (id, note, night) => {
    writeFiles(made.dir, { [`tenants/${id}/memory/${note}.md`]: `All about ${note}.\n` });
    return dream(fleet.open(namespaceNamed(fleet.config, id)), { modelAccess: { kind: 'offline' }, night });
  };
  const listed = (id) => made.notesOf(id)['MEMORY.md'].match(/(?<=\()\w+(?=\.md\))/g);
  return { ...made, storeOf, list, listed };
}

test('a night is taken back everywhere, and a change that was rewritten since is named and left', async () => {
  const { run, dir, staging } = tenants(['a', 'b', 'c']);
  await run('run --all', await modelServer(upgrade));
  writeFiles(dir, { 'tenants/b/memory/staging.md': 'Staging is gone.\n' });
  const { code, stdout } = await run('undo --night last');
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^a .*took back 1 change\nb .*Change 1.1 was not undone.*\nc .*\n.*2 changes taken back, 1 left/,
  );
  expect(staging()).toEqual([STALE, 'Staging is gone.\n', STALE]);
});

test('the last night is all of its runs and no others, however often it is undone', async () => {
  const { run, list, listed } = withNights(['a', 'b']);
  await list('a', 'ants', '2026-11-01');
  await list('b', 'bees', '2026-11-01');
  await list('a', 'cats', '2026-11-02');
  await list('a', 'dogs', '2026-11-02');
  await list('b', 'eels', undefined);

  const { code, json } = await run('undo --night last --json');
  expect([code, json().night]).toEqual([0, '2026-11-02']);
  expect(json().undone.map((each) => each.run.changes[0].undoes)).toEqual(['3.1', '2.1']);
  expect(await run('undo --night LAST')).toMatchObject({ code: 0, stdout: 'Night of 2026-11-02: already undone.\n' });
  expect(listed('a')).toEqual(['staging', 'ants']);

  await run('undo --night 2026/11/1');
  expect([listed('a'), listed('b')]).toEqual([['staging'], ['staging', 'eels']]);
});

test('a namespace that cannot be undone, or that still waits for a batch, is named and stops no other', async () => {
  const { run, list, listed, storeOf } = withNights(['a', 'b', 'c']);
  for (const id of ['a', 'b']) await list(id, 'ants', '2026-11-01');
  await list('c', 'ants', '2026-10-31');
  rmSync(join(storeOf('a').dir, 'undo'), { recursive: true });
  storeOf('c').noteAttempt({ ...storeOf('c').lastAttempt(), result: 'waiting', day: '2026-11-01' });
  const { code, stdout } = await run('undo --night 2026-11-01');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^a {2}failed: Run 1 can no longer be undone.*\nb .*\nc {2}failed: It still waits/);
  expect(listed('b')).toEqual(['staging']);
});

test.each([
  ['undo', 'Name one thing'],
  ['undo a --night last', 'Name one thing'],
  ['undo --night 01/02/2026', 'year first'],
  ['undo --night 2026-01-02', 'No run of the night of 2026-01-02'],
  ['undo --night last', 'No run of any night'],
])('%s is refused', async (line, message) => {
  expect(await tenants(['a']).run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
