import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pause, resume } from '../../src/actions/pause.ts';
import { search } from '../../src/agent/search.ts';
import { AGENT_SAYS, SHOP, UPGRADE } from '../dream/shop.ts';
import { writeFiles } from '../support/files.ts';
import { agent, human, tool } from '../support/logs.ts';
import { opened, tempNamespace } from '../support/namespace.ts';

const find = (shop, query, limit = 5) => search(opened(shop), 'person', query, limit);
const excerpts = ({ turns }) => turns.map(({ excerpt }) => excerpt);
const said = (...records) => tempNamespace({}, { one: records });

test('a hit has its file, line, speaker and date, and human turns come first', async () => {
  const shop = said(
    tool('Bash', { command: 'psql -V' }, 'postgres 17, postgres 17'),
    agent('Nothing to see.'),
    human('We left the old machine for Postgres last week'),
  );
  const file = join(shop.logs, 'one.jsonl');
  expect((await find(shop, 'postgres')).turns).toMatchObject([
    { file, line: 4, speaker: 'human', date: '2026-11-10T12:03:00.000Z' },
    { file, line: 2, speaker: 'tool', date: '2026-11-10T12:01:00.000Z', excerpt: 'postgres 17, postgres 17' },
  ]);
});

test('a note comes with its line and status, and is found by its name too', async () => {
  const shop = tempNamespace(SHOP, AGENT_SAYS);
  await shop.dream(UPGRADE);
  shop.write({ 'vpn.md': '\ufeff---\r\ntype: reference\r\n---\r\n\r\nThe tunnel needs port 4443.\r\n' });
  expect((await find(shop, 'runs postgres')).notes[0]).toMatchObject({ file: 'staging.md', status: 'contradicted' });
  expect((await find(shop, 'tunnel')).notes).toMatchObject([{ file: 'vpn.md', line: 5, status: 'unverified' }]);
  expect((await find(shop, 'VPN')).notes).toMatchObject([{ file: 'vpn.md', line: 1 }]);
});

test('the note that is about the query beats one that mentions it, and the index', async () => {
  const shop = tempNamespace({
    'MEMORY.md': '- [No mmap](no-mmap.md)\n',
    'bench.md': 'Compare with mmap.\n',
    'no-mmap.md': 'Read with io_uring on the hot path, since mmap inflates the resident size that we report.\n',
  });
  expect((await find(shop, 'why not mmap')).notes[0].file).toBe('no-mmap.md');
});

test.each([
  ['pnpm', 'Use `pnpm` here'],
  ['DB_POOL_SIZE', 'export DB_POOL_SIZE=4'],
  ['auth token', 'call refreshAuthToken() first'],
  ['refreshAuthToken', 'call refreshAuthToken() first'],
  ['src/pay.ts', 'see /app/src/pay.ts:12'],
  ['migrations', 'We migrated it'],
  ['データベース', '本番のデータベースサーバーを更新した'],
  ['数据库', '我们升级了数据库版本'],
  ['배포', '금요일에는 배포하지 마세요'],
  ['Postgres', '本番はPostgresです'],
  ['КАНАЛ', 'Открой канал'],
  ['déploiement', 'Le Déploiement est bloqué'],
])('%s finds "%s"', async (query, text) => {
  expect(excerpts(await find(said(human('Something else'), human(text)), query))).toEqual([text]);
});

test.each([
  ['port', 'the important portfolio report'],
  ['8081', 'ports 18081 and 80810'],
  ['go', 'a good goal'],
  ['go.mod', 'dark mode'],
  ["why don't we commit", "why don't we rest"],
])('%s does not find "%s"', async (query, text) => {
  expect((await find(said(human(text)), query)).turns).toEqual([]);
});

test('the phrase beats its scattered words, and of equals the newest is shown once', async () => {
  const shop = said(
    human('Raise the pool size today'),
    human('size, pool'),
    human('Raise the pool size today', '2026-11-20T12:00:00Z'),
  );
  expect((await find(shop, 'pool size')).turns).toMatchObject([{ line: 3 }, { line: 2 }]);
});

test('an old turn with the rare word outlasts thousands with the common one', async () => {
  const noise = Array.from({ length: 2500 }, (_, i) => agent(`deploy number ${i}`));
  const result = await find(said(agent('The deploy to Reykjavik is manual'), noise), 'deploy reykjavik');
  expect(excerpts(result)).toEqual(['The deploy to Reykjavik is manual']);
  expect(result.matches.other).toBe(2501);
});

test('the excerpt of a long result is the part that matches', async () => {
  const filler = 'ok 😀 passed\n'.repeat(20_000);
  const shop = said(tool('Bash', { command: 'make' }, `${filler}ECONNRESET from the cache\n${filler}`));
  const [excerpt] = excerpts(await find(shop, 'ECONNRESET'));
  expect(excerpt).toMatch(/^….{20,200}ECONNRESET from the cache.{20,200}…$/);
  expect(excerpt.isWellFormed()).toBe(true);
});

test('secrets are redacted, even far from their start, and cannot be searched for', async () => {
  const secret = 'a1B2c3'.repeat(6);
  const key = `-----BEGIN RSA PRIVATE KEY-----\n${`${'QUJD'.repeat(16)}\n`.repeat(25)}-----END RSA PRIVATE KEY-----`;
  const shop = said(human(`The bastion takes ghp_${secret}`), human(`${key}\nis for the bastion`));
  shop.write({ 'ssh.md': `The bastion has DB_PASSWORD=${secret}\n` });
  const { notes, turns } = await find(shop, 'bastion');
  expect(notes.length + turns.length).toBe(3);
  expect(JSON.stringify([notes, turns])).not.toMatch(/a1B2c3|QUJD/);
  expect(await find(shop, secret)).toMatchObject({ notes: [], turns: [] });
});

test('nothing is served while paused, nor afterwards what was said meanwhile', async () => {
  const before = human('The walrus is fine');
  const shop = said(before);
  await pause(opened(shop));
  shop.log('one', before, human('The walrus is private'));
  await expect(find(shop, 'walrus')).rejects.toThrow('paused');
  await resume(opened(shop));
  expect(excerpts(await find(shop, 'walrus'))).toEqual(['The walrus is fine']);
});

test('a search is audited, without its words', async () => {
  const shop = said(human('walrus'));
  await find(shop, 'walrus');
  expect(await shop.store.auditLog.entries([])).toMatchObject([{ actor: 'person', action: 'search', size: 6 }]);
  expect(JSON.stringify(shop.stateFiles())).not.toContain('walrus');
});

test('a log that cannot be used is named, and the others are searched', async () => {
  const shop = said(human('walrus'));
  writeFiles(shop.logs, { 'odd.jsonl': '{"speaker":"Ann","text":"walrus"}\n' });
  expect(await find(shop, 'walrus')).toMatchObject({ turns: [{ line: 1 }], problems: [{ rule: 'unknown-format' }] });
});

test.each([
  ['the (.*)', 'no word to search for'],
  ['walrus '.repeat(50), 'over 300 characters'],
])('a useless query is refused (%#)', async (query, cause) => {
  await expect(find(said(human('walrus')), query)).rejects.toThrow(cause);
});
