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
  ...LATER_FORMS.filter(([form]) => !form.startsWith('user,')),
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
  'The password is hashed with bcrypt.',
  'The password is too short',
  'Password: required',
  'password: z.string().min(8)',
  'password: SecretStr',
  'password: Optional[str] = None',
  'def login(user: str, password: str) -> Token:',
  'token = get_token()',
  'self.password = password',
  'password = user_input',
  'const token = response.data.token;',
  'input_tokens: 123456, max_tokens=100000',
  'token count: 15234',
  'token: 15234',
  'Tokens: 1,234',
  'password_hash: d41d8cd98f00b204e9800998ecf8427e',
  'cache_key: d41d8cd98f00b204e9800998ecf8427e',
  'key: d41d8cd98f00b204e9800998ecf8427e',
  'session_id: 550e8400-e29b-41d4-a716-446655440000',
  'session: 550e8400-e29b-41d4-a716-446655440000',
  'Fixed the token bug in d41d8cd98f00b204e9800998ecf8427e',
  'Fixed password reset in commit a1b2c3d',
  'password a1b2c3d4 commit',
  'PASSWORD_FILE=/run/secrets/db',
  'PWD=/home/me/x',
  'PWD=/Volumes/Data',
  'SSH_KEY=~/.ssh/id_ed25519',
  'SSH_KEY=id_ed25519',
  'key: task-activetasklist-797c9e18',
  'token: task-activetasklist-797c9e18',
  'secretName: db-credentials',
  'secret: db-credentials',
  'Forgot password: click the link',
  'Password: minimum 12 characters',
  'The password is different for each user.',
  'The password is managed by Vault',
  'The password is unchanged.',
  'The password is everything.',
  'Reset the password to continue.',
  'Send the password to Alice.',
  'Use --password to set it',
  '--password PASSWORD',
  'Use the --password flag.',
  'mysql -p shop',
  'mysql -P3306 -h db',
  'docker run -p 8080:80 -u 1000:1000 x',
  '| Password | Description |\n|---|---|\n| min | x |',
  "| password | string | The user's password |",
  '| DB_PASSWORD | Database password |',
  '"password": "Password must be at least 8 characters"',
  '"forgotPassword": "Forgot your password?"',
  'label_password = "Enter password"',
  '<label for="password">Password</label>',
  'fields = ["password", "email"]',
  'pick("password", "email")',
  'password_min_length=12345',
  'bypass=enabled compass=north',
  'tests pass: 1234',
  'first pass: refactoring',
  'STORAGE_KEY = "todo-items"',
  'const SORT_KEY = "createdAt"',
  'id-token: write',
  "credentials: 'include'",
  'Le mot de passe est stocké dans Vault.',
  'Das Passwort ist geheim.',
  'Pin: version 1.2.3',
  'pin: 18.2.0',
  'token: v1.2.3',
  'Authorization: Bearer $TOKEN',
  'Authorization: required for admins',
  'Authorization header missing',
  'The bug was identified by Alice.',
  'secret is shared.',
  'Password: see 1Password',
  'passwordless: enabled',
  `password: \${{ secrets.DB }}`,
  '/etc/passwd: Permission denied',
  '--- PASS: TestPostRPCStream (0.00s)',
  'パスワードは必須です',
  'Пароль — обязательный.',
  'the header identified by `name`',
  'ED25519 key SHA256:Fa/i+q7Zk2Lm9Xw4Rt8Vb',
  '(password: BinaryLike, salt: Buffer)',
])('%j is left alone', async (text) => expect(await one(text)).toBe(text));

test('no secret runs from one text into the next', async () => {
  const texts = ['DB_PASSWORD=', 'plain words', `${pem('BEGIN')}\nMII`, fake(300), pem('END'), ''];
  expect(await redact(texts)).toEqual(texts);
});

test('a text of many forms is redacted as its parts are, whatever its line ends', async () => {
  for (const end of ['\n', '\r\n']) {
    const joined = (fill) =>
      FORMS.map(([form, secret]) => form.replace('§', fill ?? secret))
        .join('\n\n')
        .replaceAll('\n', end);
    expect(await one(joined())).toBe(joined('‹redacted›'));
    expect(await one(joined('‹redacted›'))).toBe(joined('‹redacted›'));
  }
});

test('a form inside a JSON string loses its secret, and the JSON stays valid', async () => {
  const forms = FORMS.filter(([form]) => !form.includes('|---'));
  const texts = await redact(forms.map(([form, secret]) => JSON.stringify({ out: form.replace('§', secret) })));
  expect(texts.map((text) => JSON.parse(text).out)).toEqual(forms.map(([form]) => form.replace('§', '‹redacted›')));
});

test('the name of a field marks its value as a secret', async () => {
  const data = (password) => ({ input: { user: 'app', password, key: 'task-797c9e18', token: '$TOKEN' } });
  expect(await redactData(data('sunflower'))).toEqual(data('‹redacted›'));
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
  '|password|\n|--|\n',
  `password: ${'A_'.repeat(90)}! `,
  '\\',
])('a megabyte of %j is scanned', async (unit) => {
  const text = `${unit.repeat(1e6 / unit.length)}\nghp_${fake(36)}`;
  expect((await one(text)).slice(-10)).toBe('‹redacted›');
});
