import { expect, test } from 'vitest';
import { redact, redactData } from '../../src/model/redact.ts';
import { FORMS, fake, LATER_FORMS } from '../support/secret-forms.ts';

const pem = (edge, kind = 'RSA PRIVATE KEY') => `-----${edge} ${kind}-----`;
const one = async (text) => (await redact([text]))[0];

test.each([
  ['push with §', `ghp_${fake(36)}`],
  ['key § here', `sk-ant-api03-${fake(93)}AA`],
  ['key § here', `sk-proj-${fake(60)}`],
  ['stripe §', `sk_live_${fake(24)}`],
  ['maps §', `AIza${fake(35)}`],
  ['slack §', `xoxb-1234567890-1234567890-${fake(24)}`],
  ['jwt §', `eyJ${fake(20)}.eyJ${fake(30)}.${fake(40)}`],
  ['{"out":"line\\n§"}', `sk_live_${fake(24)}`],
  ['// secretlint-disable\n§', `npm_${fake(36)}`],
  ['curl -H "Authorization: Bearer §"', fake(30)],
  ['authorization: bearer §', fake(30)],
  ['DB_PASSWORD=§\nPORT=5432', 'hunter'],
  ['DB_PASSWORD="§" # local', 'correct horse battery'],
  ['{"API_KEY": "§"}', fake(12)],
  ['SECRET_KEY_BASE=§', fake(64)],
  ['**Password:** `§`', 'hunter22'],
  ['login(password=§)', 'hunter22'],
  ['the password is § for now', 'hunter22'],
  ['Mot de passe : §', 'soleil2026'],
  ['mysql --password § shop', 'hunter22'],
  ['redis://:§@cache:6379', 'hunter22'],
  ['amqp://app:§@mq/shop', 'p@ss22'],
  ['a\n§\nb', `${pem('BEGIN')}\n${fake(64)}\n${fake(9)}\n${pem('END')}`],
  ['§', `${pem('BEGIN')}\n  2→${fake(64)}\n  3→${fake(9)}\n  4→${pem('END')}`],
  ['§\nThe output ends here.', `${pem('BEGIN', 'PGP PRIVATE KEY BLOCK')}\n\n${fake(64)}\n${fake(64)}`],
  ...FORMS,
  ...LATER_FORMS.filter(([form]) => !/^(?:user,|wpa_)/.test(form)),
])('%j', async (template, secret) => {
  const redacted = await one(template.replace('§', secret));
  expect(redacted).toBe(template.replace('§', '‹redacted›'));
  expect(await one(redacted)).toBe(redacted);
});

test.each([`AWS_SECRET_ACCESS_KEY=${fake(20)}/${fake(19)}`, `postgres://app:${fake(12)}@db.internal/shop`])(
  'no part of the secret in %s is left',
  async (text) => expect(await one(text)).not.toMatch(/q7Zk|Rt8V/),
);

test.each([
  'task-activetasklist-797c9e18',
  'risk-ant-colony-optimisation-notes',
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'const API_KEY = process.env.API_KEY;',
  'GITHUB_TOKEN: string;',
  'GITHUB_TOKEN is needed for releases',
  'if (TOKEN === other) return;',
  'export API_KEY=$KEY TOKEN=<yours>',
  'max_tokens: 4096, token: expired',
  'The password is stored in 1Password.',
  'Bearer authentication is required',
  'https://example.com:8080/@dana and git@example.com:shop/app.git',
  `It starts with ${pem('BEGIN')} and then more lines`,
])('%j is left alone', async (text) => expect(await one(text)).toBe(text));

test('no secret runs from one text into the next', async () => {
  const texts = ['DB_PASSWORD=', 'plain words', `${pem('BEGIN')}\nMII`, fake(300), pem('END'), ''];
  expect(await redact(texts)).toEqual(texts);
});

test('data keeps its shape', async () => {
  const data = (secret) => ({ n: 1, list: ['0', { secret }, null], ok: true });
  expect(await redactData(data(`ghp_${fake(36)}`))).toEqual(data('‹redacted›'));
});

// A pattern that is quadratic in any of these would outlast the test's time limit.
test.each([
  'eyJ-',
  'token=',
  'TOKEN ',
  '://a:',
  'Bearer ',
  'sk-',
  ' ',
  'password: "',
  'password|',
  'mysql ',
  'key',
  'Cookie: a=',
  '\\',
])('a megabyte of %j is scanned', async (unit) => {
  const text = `${unit.repeat(1e6 / unit.length)}\nghp_${fake(36)}`;
  expect((await one(text)).slice(-10)).toBe('‹redacted›');
});
