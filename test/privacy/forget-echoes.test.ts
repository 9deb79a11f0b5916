import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportMemory } from '../../src/actions/export.ts';
import { forget } from '../../src/actions/forget.ts';
import { review } from '../../src/actions/review.ts';
import { Recorder } from '../../src/agent/recorder.ts';
import { search } from '../../src/agent/search.ts';
import { correction, SHOP, UPGRADE, WE_UPGRADED } from '../dream/shop.ts';
import { agent, human, tool } from '../support/logs.ts';
import { indexed, opened, tempNamespace } from '../support/namespace.ts';
import { filesWith, sent } from './person.ts';

const HOME = 'The user lives at 14 Rue des Lilas, 69003 Lyon.';
const NOTED = 'Noted, you live at 14 Rue des Lilas.';
const withHome = (text, chats = {}) =>
  tempNamespace(indexed({ 'staging.md': SHOP['staging.md'], 'home.md': `${text}\n` }), chats);
const forgetHome = (shop) => forget(opened(shop), 'home');

async function expectGone(shop, word) {
  expect(filesWith(word, shop.memory, shop.stateRoot)).toEqual([]);
  expect(JSON.stringify(await exportMemory(opened(shop)))).not.toContain(word);
  expect((await search(opened(shop), 'mcp', word, 5)).turns).toEqual([]);
  const requests = sent(await shop.dream({}, { full: true, apply: 'none' }));
  expect(requests).not.toContain(word);
  return requests;
}

test.each([
  [HOME, 'Sending it to rue des lilas then.', 'lilas', 'The user lives at the terminal, and the log lives at /var.'],
  ['Address: 5 Elm St', 'Noted, you live at 5 Elm St.', 'Elm', 'The address bar shows 5 tabs.'],
  ['Wohnt in der Lindenstraße 7 in Köln.', 'Also zur Lindenstraße.', 'Lindenstraße', 'Er wohnt in der Nähe.'],
  ['Живёт по адресу: улица Тверская, 12.', 'Вы живёте на Тверской улице.', 'Тверской', 'Ошибка по адресу ноль.'],
  ['用户住在北京市朝阳区建国路88号。', '好的,寄到建国路88号。', '建国路', '用户想要新的按钮。'],
  ['住所は東京都渋谷区神南1丁目です。', '渋谷区神南にお送りします。', '神南', 'これはテストです。'],
  ['사용자는 강남구 테헤란로 152에 산다.', '테헤란로 152로 보낼게요.', '테헤란로', '사용자 화면을 고쳤어요.'],
  ['يسكن في شارع الزمالك رقم 9.', 'سأرسله إلى شارع الزمالك.', 'الزمالك', 'الخطأ في السطر الأول.'],
  ['ผู้ใช้อาศัยอยู่ที่ถนนสุขุมวิท 55', 'จะส่งไปถนนสุขุมวิทครับ', 'สุขุมวิท', 'ไฟล์อยู่ที่นี่'],
])('an echo of "%s" goes, and the held change beside it stays', async (note, echo, word, unrelated) => {
  const shop = withHome(note, { chat: [human(unrelated), agent(`${WE_UPGRADED}.`), agent(echo)] });
  const { held } = await shop.dream(UPGRADE, { apply: 'none' });
  expect(filesWith(word, shop.stateRoot)).not.toEqual([]);
  const { id } = held.find((change) => change.note === 'staging.md');
  expect(await forgetHome(shop)).toMatchObject({ turns: 1, remaining: [], affected: [{ id, outcome: 'held' }] });
  expect(await expectGone(shop, word)).toContain(unrelated);
  await review(opened(shop), { accept: [id] });
  expect(shop.notes()['staging.md']).toContain('Postgres 17');
});

test('the reply to a turn behind the note goes, in any words, and the rest of the work stays', async () => {
  const chat = [
    human('I am at 14 Rue des Lilas'),
    agent('So, near the Rhone.'),
    agent('Tests pass.'),
    agent('Bye, Lyon!'),
  ];
  const shop = withHome(HOME, { chat });
  await forgetHome(shop);
  const requests = await expectGone(shop, 'Rhone');
  expect(requests).toContain('Tests pass.');
  expect(requests).not.toContain('Lyon');
});

test('a held change that was quoted from the same turn keeps its own quote', async () => {
  const shop = withHome(HOME, { chat: [human('News?'), agent(`${NOTED} ${WE_UPGRADED}.`)] });
  await shop.dream(UPGRADE, { apply: 'none' });
  await forgetHome(shop);
  await expectGone(shop, 'Lilas');
  expect(shop.store.state().held).toMatchObject([{ change: { evidence: [{ text: WE_UPGRADED }] } }]);
});

test('a held change that would write the text is dropped, and reported', async () => {
  const said = 'Staging moved to 14 Rue des Lilas';
  const shop = withHome(HOME, { chat: [human(said)] });
  const corrections = [correction('staging.md', said, 'runs Postgres 15', 'moved to 14 Rue des Lilas')];
  await shop.dream({ corrections }, { apply: 'none' });
  expect((await forgetHome(shop)).affected).toMatchObject([{ note: 'staging.md', outcome: 'dropped' }]);
  await expectGone(shop, 'Lilas');
});

test('the result of reading the note, and a call that has no result yet, go too', async () => {
  const shop = withHome(HOME);
  const [unanswered] = tool('Bash', { command: 'ship --to "14 Rue des Lilas"' }, '');
  shop.log('chat', human('Hello'), tool('Read', { file_path: join(shop.memory, 'home.md') }, HOME), unanswered);
  await shop.dream({});
  await forgetHome(shop);
  await expectGone(shop, 'Lilas');
});

test('a phrase that is common in the transcripts stays, and an address that is often said does not', async () => {
  const chat = Array.from({ length: 40 }, (_, i) => [
    human(`Check the delivery schedule of batch x${i}`),
    agent(`Parcel x${i} goes to 14 Rue des Lilas, 69003.`),
  ]);
  const shop = withHome('Her delivery schedule: 14 Rue des Lilas, 69003 Lyon.', { chat });
  expect(await forgetHome(shop)).toMatchObject({ turns: 40 });
  expect(await expectGone(shop, 'Lilas')).toContain('delivery schedule of batch x39');
});

test('a recording loses the messages, is not read again, and goes on', async () => {
  const shop = withHome(HOME);
  const history = ['I am at 14 Rue des Lilas', NOTED, 'Tea is at four.', 'Good.'].map((content, i) => ({
    role: i % 2 ? 'assistant' : 'user',
    content,
  }));
  const recorder = new Recorder(opened(shop), 'call');
  await recorder.record(history);
  await shop.dream({});
  expect(await forgetHome(shop)).toMatchObject({ recordings: ['recordings/call.jsonl'], remaining: [] });
  expect(await shop.dream({})).toMatchObject({ requests: [], problems: [] });
  await recorder.record([...history, { role: 'user', content: 'Lunch is at noon.' }]);
  expect(await expectGone(shop, 'Lilas')).toMatch(/Tea is at four.*Lunch is at noon/s);
});

test('the receipt names a note that has the text in other words, and any file of the state that has it', async () => {
  const shop = withHome(HOME);
  await shop.dream({});
  shop.write({ 'parcels.md': 'Parcels go to 14 Rue des Lilas, 69003.\n' });
  const backup = join(shop.store.dir, 'state.json.bak');
  writeFileSync(backup, readFileSync(join(shop.memory, 'home.md')));
  const { remaining, survivors } = await forgetHome(shop);
  expect(remaining).toEqual([join(shop.memory, 'parcels.md'), backup]);
  expect(survivors.map(({ place }) => place)).toEqual(expect.arrayContaining(remaining));
});
