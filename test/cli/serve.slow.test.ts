import { expect, onTestFinished, test, vi } from 'vitest';
import { memdream, start } from '../support/cli.ts';
import { TOKEN } from '../support/console.ts';
import { tempDir } from '../support/files.ts';
import { silentServer } from '../support/redis.ts';

const FILES = {
  'memdream.yaml': 'state: ./state\nnamespaces:\n  shop: { memory: ./a }\n  mill: { memory: ./b }\n',
  'a/note.md': 'A note.\n',
  'b/note.md': 'Another note.\n',
};

test.each([
  [[], ['mill', 'shop'], 200],
  [['shop'], ['shop'], 404],
])('serve %j shows %j', async (target, names, millStatus) => {
  const serve = start(['serve', ...target, '--port', '0', '--json'], {
    cwd: tempDir(FILES),
    env: { MEMDREAM_TOKEN: TOKEN },
  });
  onTestFinished(() => void serve.child.kill('SIGKILL'));
  await vi.waitUntil(() => serve.output.stdout.endsWith('}\n'), { timeout: 60_000 });
  const { url } = JSON.parse(serve.output.stdout);
  const get = (path) => fetch(`${url}/api${path}`, { headers: { authorization: `Bearer ${TOKEN}` } });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await (await get('/namespaces')).json()).items.map(({ name }) => name)).toEqual(names);
  expect((await get('/namespaces/mill')).status).toBe(millStatus);
  serve.child.kill('SIGTERM');
  expect((await serve.done).code).toBe(0);
});

test('a port that is taken or is no port is refused with a next step', async () => {
  const { port } = await silentServer();
  for (const [typed, words] of [
    [String(port), 'Give another --port'],
    ['70000', 'Give 0 to 65535'],
  ]) {
    const result = await memdream(['serve', '--port', typed], { cwd: tempDir(FILES) });
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
  }
});
