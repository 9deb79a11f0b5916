import { connect } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { TOKEN, tempConsole } from '../support/console.ts';
import { writeFiles } from '../support/files.ts';

test("accepting and undoing change the note, and the fleet's totals follow", async () => {
  const { api, held, text } = await tempConsole();
  expect((await api('/namespaces')).totals.held).toBe(1);
  expect((await api('/namespaces/shop')).held).toMatchObject([{ id: held }]);

  expect(await api(`/namespaces/shop/accept/${held}`, 'POST')).toMatchObject({ status: 200, run: { id: 2 } });
  expect(text()).toContain('Postgres 17');
  expect((await api('/namespaces')).totals.held).toBe(0);
  expect(await api('/namespaces/shop/note?path=staging.md')).toMatchObject({ text: text(), held: [] });

  expect(await api('/namespaces/shop/undo/2.1', 'POST')).toMatchObject({ status: 200, run: { kind: 'undo' } });
  expect(text()).toContain('Postgres 15');
  expect((await api('/namespaces/shop/runs')).items.map(({ kind }) => kind)).toEqual(['undo', 'review', 'dream']);
  expect((await api('/namespaces/shop/runs/2')).changes[0].undoneBy).toBe(3);
});

test('a rejected change leaves the note, and cannot be decided twice', async () => {
  const { api, held, text } = await tempConsole();
  expect((await api(`/namespaces/shop/reject/${held}`, 'POST')).run.dismissed).toMatchObject([{ id: held }]);
  const again = await api(`/namespaces/shop/accept/${held}`, 'POST');
  expect(again).toEqual({ status: 409, error: expect.stringContaining('it was decided') });
  expect(text()).toContain('Postgres 15');
});

test('a change whose text is gone is no success', async () => {
  const { api, held, store } = await tempConsole();
  writeFiles(store.memory, { 'staging.md': 'Rewritten by hand.\n' });
  const answer = await api(`/namespaces/shop/accept/${held}`, 'POST');
  expect(answer).toMatchObject({ status: 409, error: expect.stringMatching(/^\w+ was not applied/) });
});

test('what does not exist is 404, and a path is never opened as typed', async () => {
  const { api } = await tempConsole();
  for (const path of [
    '/nowhere',
    '/namespaces/other',
    '/namespaces/%E0%A4',
    '/namespaces/shop/runs/9',
    '/namespaces/shop/runs/x',
    '/namespaces/shop/note',
    '/namespaces/shop/note?path=../chats/one.jsonl',
  ])
    expect(await api(path), path).toEqual({ status: 404, error: expect.any(String) });
});

test("a note's text is redacted", async () => {
  const { api, store } = await tempConsole();
  writeFiles(store.memory, { 'keys.md': 'DB_PASSWORD=correct-horse-9\n' });
  expect((await api('/namespaces/shop/note?path=keys.md')).text).toMatch(/^DB_PASSWORD=(?!.*horse)/);
});

test('a re-dream is queued; without Redis it says so, and the rest works', async () => {
  const { api, page, redis, held } = await tempConsole();
  expect((await api('/namespaces/shop/dream?full=maybe', 'POST')).status).toBe(400);
  expect((await api('/namespaces/shop/dream?full=true', 'POST')).message).toMatch(/is queued.*No worker is running/);
  expect(await redis.call('keys', '*dream*')).not.toEqual([]);
  await redis.stop();
  expect((await page('/namespaces/shop/dream', 'POST')).text).toMatch(/Not done.*Cannot use Redis/);
  expect((await api(`/namespaces/shop/accept/${held}`, 'POST')).status).toBe(200);
});

test('a POST with no length, as curl sends it, is carried out', async () => {
  const { url, held, text } = await tempConsole();
  const { host, hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname);
  const head = [`POST /api/namespaces/shop/accept/${held} HTTP/1.1`, `Host: ${host}`, `Authorization: Bearer ${TOKEN}`];
  socket.write([...head, 'Connection: close', '', ''].join('\r\n'));
  expect(await textOf(socket)).toMatch(/^HTTP\/1.1 200/);
  expect(text()).toContain('Postgres 17');
});
