import { expect, test, vi } from 'vitest';
import { killedAtWrite } from '../support/faults.ts';
import { modelServer, stall } from '../support/model-server.ts';
import { project, upgrade } from './project.ts';
import { CORRECTED, tenants } from './tenants.ts';

test('a reader that closes the pipe is no failure', async () => {
  const { child, done } = project().start('check memory');
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});

test('Ctrl-C keeps the replies that were paid for, and the next run goes on', async () => {
  let stalls = true;
  const { env, requests } = await modelServer((request) =>
    stalls && request.prompt === 'judge' ? stall() : upgrade(request),
  );
  const { run, start, memory } = project();
  const { child, done } = start('run memory --json', { env });
  await vi.waitFor(() => expect(requests).toHaveLength(2), 60_000);
  child.kill('SIGINT');
  const { code, json } = await done;
  expect({ code, kind: json().halt.kind }).toEqual({ code: 1, kind: 'interrupted' });

  stalls = false;
  expect((await run('run memory', { env })).code).toBe(0);
  expect(requests.map(({ prompt }) => prompt)).toEqual(['screen', 'judge', 'judge']);
  expect(memory()['staging.md']).toBe(CORRECTED);
});

test('an interrupted night starts no more namespaces', async () => {
  const { env, requests } = await modelServer(() => stall());
  const { child, done } = tenants(['a', 'b', 'c', 'd', 'e', 'f']).start('run --all --json', { env });
  await vi.waitFor(() => expect(requests).toHaveLength(3), 60_000);
  child.kill('SIGTERM');
  const { code, json } = await done;
  expect([code, json().notReached]).toEqual([1, ['d', 'e', 'f']]);
});

test('after SIGKILL between two notes of a commit, a command that only reads recovers', async () => {
  const files = {
    'memory/MEMORY.md': '[[deploy-notse]] [[other]]\n',
    'memory/other.md': 'See [[deploy-notse]].\n',
    'memory/deploy-notes.md': 'Deploy with make.\n',
  };
  const broken = (memory) => ['MEMORY.md', 'other.md'].filter((path) => memory()[path]?.includes('notse')).length;

  // The number of broken links only falls as the kill comes later, so halving finds the middle of the commit.
  const tear = async (early, late) => {
    expect(late - early).toBeGreaterThan(1);
    const [write, attempt] = [(early + late) >> 1, project(files)];
    await attempt.run('run memory --offline', { nodeArgs: killedAtWrite(write) });
    if (broken(attempt.memory) === 1) return attempt;
    return broken(attempt.memory) === 2 ? tear(write, late) : tear(early, write);
  };
  const torn = await tear(0, 128);

  const { code, json } = await torn.run('log memory --json');
  expect(code).toBe(0);
  expect(broken(torn.memory)).toBe(json().runs.length === 1 ? 0 : 2);
  expect(Object.keys(torn.memory())).toHaveLength(3);
  expect((await torn.run('run memory --offline')).code).toBe(0);
  expect(broken(torn.memory)).toBe(0);
});
