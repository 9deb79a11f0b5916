import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { tokenFrom } from '../../src/console/guard.ts';
import { TOKEN, tempConsole } from '../support/console.ts';

/** `fetch` would not send another Host. */
async function statusOf(url, method, headers) {
  const [response] = await once(request(url, { method, headers }).end(), 'response');
  return response.resume().statusCode;
}

test('the link is exchanged for a cookie that does not hold the token', async () => {
  const { link } = await tempConsole();
  const { status, headers } = await fetch(link, { redirect: 'manual' });
  expect([status, headers.get('location')]).toEqual([303, '/']);
  expect(headers.get('set-cookie')).toMatch(/; HttpOnly; SameSite=Lax$/);
  expect(headers.get('set-cookie')).not.toContain(TOKEN);
});

test('a request with a wrong token, host or origin is refused, and changes nothing', async () => {
  const { url, cookie, held, files } = await tempConsole();
  const [form, json] = [`/namespaces/shop/accept/${held}`, `/api/namespaces/shop/accept/${held}`];
  const authorization = `Bearer ${TOKEN}`;
  const before = files();
  for (const [status, method, path, headers] of [
    [401, 'GET', '/', {}],
    [401, 'GET', '/?token=wrong', { cookie }],
    [401, 'GET', '/?token=', {}],
    [401, 'GET', '/api/namespaces', {}],
    [401, 'POST', form, { origin: url, cookie: `${cookie}x` }],
    [401, 'POST', json, { authorization: `${authorization}x` }],
    [401, 'POST', json, { origin: url, cookie }],
    [403, 'POST', form, { cookie }],
    [403, 'POST', form, { cookie, origin: 'null' }],
    [403, 'POST', form, { cookie, origin: 'http://127.0.0.1' }],
    [403, 'POST', json, { authorization, origin: 'https://other.example' }],
    [403, 'POST', json, { authorization, host: 'localhost.other.example' }],
    [404, 'GET', form, { cookie }],
  ]) {
    expect(await statusOf(url + path, method, headers), `${path} ${JSON.stringify(headers)}`).toBe(status);
  }
  expect(files()).toEqual(before);
});

test('every answer has a policy that allows no script and no framing', async () => {
  const { url, cookie } = await tempConsole();
  for (const [path, headers] of [
    ['/', { cookie }],
    ['/', {}],
    ['/nowhere', { cookie }],
    ['/api/namespaces', {}],
  ]) {
    const policy = (await fetch(url + path, { headers })).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none';.*frame-ancestors 'none'$/);
    expect(policy).not.toMatch(/script|unsafe/);
  }
});

test('the token is the one given, or random, and never short', () => {
  expect(tokenFrom({ MEMDREAM_TOKEN: ` ${TOKEN}\r\n` })).toBe(TOKEN);
  expect(tokenFrom({ MEMDREAM_TOKEN: '' })).not.toBe(tokenFrom({}));
  expect(() => tokenFrom({ MEMDREAM_TOKEN: 'secret' })).toThrow('at least 16');
});
