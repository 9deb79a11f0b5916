import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Inbox } from '../../src/store/inbox.ts';
import { memdream } from '../support/cli.ts';
import { busyConsole, dreamed, TOKEN, tempConsole } from '../support/console.ts';
import { writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';

const placesIn = ({ items }) => items.map(({ namespace, note }) => `${namespace}/${note}`);
const noticeIn = ({ text }) => /<div id="notice">.*?<\/p>/s.exec(text)?.[0].replace(/<.*?>/g, '').trim();

test("the fleet's queue opens only the namespaces that its page needs", async () => {
  const { api, scope } = await busyConsole({ a: { held: 9 }, b: {}, c: { held: 1, doubts: 2 }, d: { doubts: 1 } });
  const { report } = scope;
  const opened = [];
  scope.report = (each) => opened.push(each.namespace.name) && report(each);
  expect(await api('/queue')).toMatchObject({ total: 13, pages: 2 });
  expect(opened.splice(0)).toEqual(['a', 'c']);
  expect(placesIn(await api('/queue?page=2'))).toEqual(['c/vendor-10.md', 'c/vendor-11.md', 'd/vendor-10.md']);
  expect(opened.splice(0)).toEqual(['c', 'd']);
  expect(placesIn(await api('/queue?kind=change&q=C'))).toEqual(['c/service-10.md']);
  expect(opened).toEqual(['c']);
});

test('a namespace whose summary is outdated, or that cannot be read, costs the queue no other item', async () => {
  const { api, page, write, scope } = await busyConsole({ a: { held: 1 }, b: { held: 1 }, c: { held: 1 } });
  write('a', { 'service-10.md': 'Service 10 is gone.\n' });
  writeFiles(scope.open('b').store.dir, { 'state.json': '{' });
  const queue = await api('/queue');
  expect(placesIn(queue)).toEqual(['c/service-10.md']);
  expect(queue.unread).toEqual([{ namespace: 'b', error: expect.stringContaining('is damaged') }]);
  expect((await page('/queue')).text).toContain('is damaged');
});

test('neither a form nor the link with the token leads away from the console', async () => {
  const { url, cookie } = await busyConsole({ shop: {} });
  const locationOf = async (path, method) =>
    (await fetch(url + path, { method, redirect: 'manual', headers: { cookie, origin: url } })).headers.get('location');
  for (const back of [
    'https://other.example/',
    '//other.example',
    '/\\other.example',
    '/.//other.example',
    '/\t/x.example',
  ])
    expect(await locationOf(`/namespaces/shop/undo/9?${new URLSearchParams({ back })}`, 'POST'), back).toMatch(
      /^\/namespaces\/shop\?notice=/,
    );
  expect(await locationOf(`//other.example/?token=${TOKEN}`, 'GET')).toBe('/');
  expect(await locationOf(`/queue?token=${TOKEN}&kind=doubt`, 'GET')).toBe('/queue?kind=doubt');
});

test('a decision that another tab has made reads as done, and a different one names the note', async () => {
  const { api, page, notes } = await busyConsole({ shop: { held: 2 } });
  const [first, second] = (await api('/queue')).items.map(({ id }) => id);
  await api(`/namespaces/shop/accept/${first}`, 'POST');
  expect((await api(`/namespaces/shop/accept/${first}`, 'POST')).status).toBe(409);
  expect(noticeIn(await page(`/namespaces/shop/accept/${first}`, 'POST'))).toBe(
    'Done. Accepted the change to service-10.md. See run 2',
  );
  expect(noticeIn(await page(`/namespaces/shop/reject/${first}`, 'POST'))).toMatch(
    /^Not done. This no longer waits on service-10.md: it was decided/,
  );
  const both = [...[first, second].map((id) => ['change', `${id} shop`]), ['decision', 'accept']];
  expect(noticeIn(await page('/review', 'POST', both))).toContain('Done. shop: Accepted the change to service-11.md.');
  expect(notes('shop')['service-11.md']).toContain('9011');
});

test('a change that no longer fits its note is not done, and the notice names the note', async () => {
  const { api, page, write } = await busyConsole({ shop: { held: 1 } });
  const [{ id }] = (await api('/queue')).items;
  write('shop', { 'service-10.md': 'Rewritten.\n' });
  expect(noticeIn(await page(`/namespaces/shop/accept/${id}`, 'POST'))).toMatch(
    /^Not done. The change to service-10.md was not applied/,
  );
});

test('an edit of a change that was decided meanwhile is shown again, and can be saved to the note', async () => {
  const { api, page, notes } = await busyConsole({ shop: { held: 1 } });
  const [{ id }] = (await api('/queue')).items;
  const { version, note, indexLines } = await api(`/namespaces/shop/edit/${id}`);
  await api(`/namespaces/shop/reject/${id}`, 'POST');
  const typed = { version, note, text: 'Port 9443.', indexLine: indexLines[0] };
  const { status, text } = await page(`/namespaces/shop/edit/${id}`, 'POST', typed);
  expect([status, text]).toEqual([409, expect.stringContaining('\nPort 9443.</textarea>')]);
  const [, action, present] = /action="(.*?)".*?name="version" value="(.*?)"/s.exec(text);
  await page(action.replaceAll('&amp;', '&'), 'POST', { ...typed, version: present });
  expect(notes('shop')['service-10.md']).toBe('Port 9443.\n');
});

test('an edit reads as done after another only if it is the same, and an editor that is too late leads back', async () => {
  const { api, page, notes } = await busyConsole({ shop: { held: 1, doubts: 1 } });
  for (const { id } of (await api('/queue')).items) {
    const path = `/namespaces/shop/edit/${id}`;
    const { version, note, indexLines } = await api(path);
    const save = (text) => page(path, 'POST', { version, note, text, indexLine: indexLines[0] });
    await save('First.');
    expect(noticeIn(await save('First.'))).toContain(`Done. Saved your edit of ${note}.`);
    expect((await save('Second.')).text).toMatch(/Not saved.*Another edit.*\nSecond.<\/textarea>.*First\./s);
    expect(notes('shop')[note]).toBe('First.\n');
    expect(noticeIn(await page(path))).toContain(`Not done. This no longer waits on ${note}:`);
  }
});

test('the API edits, settles, decides several and takes a rejection back', async () => {
  const { api, notes } = await busyConsole({ shop: { held: 3, doubts: 2 } });
  const post = (path, json) => api(`/namespaces/shop/${path}`, 'POST', json);
  const [edited, accepted, rejected, confirmed, archived] = (await api('/namespaces/shop/queue')).items.map(
    ({ id }) => id,
  );
  const draft = await api(`/namespaces/shop/edit/${edited}`);
  expect(await post(`edit/${edited}`, { ...draft, text: '' })).toEqual({
    status: 409,
    error: expect.stringContaining('empty'),
  });
  for (const json of [undefined, { text: 1 }]) expect((await post(`edit/${edited}`, json)).status).toBe(400);
  for (const json of [{}, { acept: [accepted] }]) expect((await post('review', json)).status).toBe(400);

  expect((await post(`edit/${edited}`, { ...draft, text: 'Port 9443.' })).message).toBe(
    'Saved your edit of service-10.md.',
  );
  expect((await post('review', { accept: [accepted], reject: [rejected] })).status).toBe(200);
  expect((await post(`still-true/${confirmed}`)).status).toBe(200);
  expect((await post(`still-true/${confirmed}`)).status).toBe(409);
  expect((await post(`archive/${archived}`)).status).toBe(200);
  expect((await post(`undo/${rejected}`)).message).toBe('You can decide again on the change to service-12.md.');
  expect(placesIn(await api('/queue'))).toEqual(['shop/service-12.md']);
  expect(notes('shop')).toMatchObject({
    'service-10.md': 'Port 9443.\n',
    'service-11.md': expect.stringContaining('9011'),
  });
  expect(notes('shop')['vendor-11.md']).toBeUndefined();
});

test('a note in a folder is edited from its page, and its secret is neither shown nor lost', async () => {
  const { api, page, write, notes } = await busyConsole({ shop: {} });
  write('shop', { 'ops/keys.md': '\ufeffDB_PASSWORD=correct-horse-9\r\nRotate it weekly.\r\n' });
  const path = '/namespaces/shop/edit/ops%2Fkeys.md';
  expect((await page('/namespaces/shop/note?path=ops/keys.md')).text).toContain(`href="${path}?`);
  expect((await page(path)).text).not.toContain('horse');
  const { version, note, text } = await api(path);
  await page(path, 'POST', { version, note, text: text.replace('weekly', 'daily') });
  expect(notes('shop')['ops/keys.md']).toBe('\ufeffDB_PASSWORD=correct-horse-9\r\nRotate it daily.\r\n');
});

test('a re-dream that is asked for twice is queued once, and a paused memory refuses it', async () => {
  const { page, api, store, dir } = await tempConsole();
  expect(await api('/namespaces/shop/dream')).toEqual({ status: 200, progress: null });
  for (const _ of [1, 2]) expect((await page('/namespaces/shop/dream', 'POST')).text).toContain('Re-dream: queued');
  expect(new Inbox(store.dir).tickets()).toHaveLength(1);
  expect((await api('/namespaces/shop/dream')).progress).toMatchObject({ state: 'queued', workers: 0 });
  await memdream(['pause', 'shop'], { cwd: dir });
  expect(noticeIn(await page('/namespaces/shop/dream', 'POST'))).toMatch(/^Not done. This memory is paused/);
});

/** Follows every link from the fleet's page, and returns all the text that it saw. Each link must lead to a page. */
async function crawl(page) {
  const paths = new Set(['/', '/queue']);
  let seen = '';
  for (const path of paths) {
    const { status, text } = await page(path);
    expect([status, noticeIn({ text })], path).toEqual([200, undefined]);
    seen += text;
    for (const [, href] of text.matchAll(/href="(\/[^"#]*)/g))
      paths.add(href.replaceAll('&amp;', '&').replace(/\?back=.*/, ''));
  }
  return seen;
}

test('a held new note has no page yet, and can be edited into being', async () => {
  const { api, page, fleet, dir, notes } = await busyConsole({ shop: { held: 1 } });
  const quote = 'The oven needs forty minutes to heat up';
  writeFiles(dir, {
    'tenants/shop/chats/two.jsonl': session('two', human(`${quote}.`, '2026-11-12T09:00:00Z')),
  });
  await dreamed(fleet, 'shop', {
    lessons: [{ note: 'oven.md', quote, text: `${quote}.`, asked: true, basis: 'implied' }],
  });
  await crawl(page);
  const { id } = (await api('/queue')).items.find(({ change }) => change.diffs[0].kind === 'created');
  const { version, note, text, indexLines } = await api(`/namespaces/shop/edit/${id}`);
  const typed = { version, note, text: text.replace('forty', 'thirty'), indexLine: indexLines[0] };
  expect(noticeIn(await page(`/namespaces/shop/edit/${id}`, 'POST', typed))).toContain(`Saved your edit of ${note}.`);
  expect(notes('shop')[note]).toContain('thirty minutes');
  expect(notes('shop')['MEMORY.md']).toContain(`(${note})`);
});

test('every link leads to a page after a rename, an archiving and a forgetting, and none shows what was forgotten', async () => {
  const { api, page, dir } = await busyConsole({ shop: { held: 3, doubts: 2 } });
  const [rejected, , accepted, archived] = (await api('/queue')).items.map(({ id }) => id);
  await api('/namespaces/shop/review', 'POST', { reject: [rejected], accept: [accepted], archive: [archived] });
  const memory = join(dir, 'tenants/shop/memory');
  renameSync(join(memory, 'service-11.md'), join(memory, 'billing.md'));
  expect(await crawl(page)).toContain('port 9010');
  expect(placesIn(await api('/queue'))).toEqual(['shop/billing.md', 'shop/vendor-11.md']);

  expect((await memdream(['forget', 'shop', 'service-10.md'], { cwd: dir })).code).toBe(0);
  expect(await crawl(page)).not.toContain('port 9010');
});
