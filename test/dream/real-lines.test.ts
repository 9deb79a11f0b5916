import { expect, test } from 'vitest';
import { textOfNote } from '../../src/actions/history.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { NOTES, replacing, withHeld } from '../actions/deciding.ts';
import { opened } from '../support/namespace.ts';
import { UPGRADE } from './shop.ts';

const KEY = ['-----BEGIN RSA PRIVATE KEY-----', 'QUJD'.repeat(16), 'REVG'.repeat(16), '-----END RSA PRIVATE KEY-----'];
const LINES = ['See [[before]].', ...KEY, 'And:', ...KEY, 'See [[after]].', 'Fine.', 'Staging runs Postgres 15.', ''];

test.each(['\n', '\r\n'])('lines after a secret of several lines keep their numbers, with %j', async (end) => {
  const shop = await withHeld({ ...NOTES, 'staging.md': LINES.join(end) });
  await shop.dream(UPGRADE);
  const { deadLinks, held } = await staleness(opened(shop));
  expect(deadLinks.map(({ line }) => line)).toEqual([1, 11]);
  expect(held).toMatchObject([{ line: 13, diffs: [{ hunks: [{ line: 12 }] }] }]);
  const shown = (await textOfNote(opened(shop), 'staging.md')).split(end);
  expect(shown).toEqual(LINES.map((line) => (KEY.includes(line) ? '‹redacted›' : line)));

  expect((await shop.decide({ accept: [shop.id] })).changes).toMatchObject([{ line: 13 }]);
  expect((await shop.edit(replacing('Fine.', 'Good.'), 'staging.md')).changes).toMatchObject([{ line: 12 }]);
});
