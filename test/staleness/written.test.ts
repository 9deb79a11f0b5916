import { expect, test } from 'vitest';
import { claimKey } from '../../src/memory/claims.ts';
import { Folder } from '../../src/memory/folder.ts';
import { Note } from '../../src/memory/note.ts';
import { datesOf, LoggedWrites } from '../../src/state/claim-dates.ts';
import { emptyState } from '../../src/state/state.ts';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { day, statusOf, wrote } from './assess.ts';

test.each(['---\ntype: project\n---\n', 'Ask Ann first.\n'])(
  'notes that share %j do not share a date',
  async (shared) => {
    const notes = { 'a.md': `${shared}Alpha.\n`, 'b.md': `${shared}Beta.\n`, 'c.md': shared };
    const chat = [wrote('a.md', notes['a.md'], day(-200)), wrote('c.md', shared, day(-3))];
    const shop = tempNamespace(indexed(notes), { chat });
    await shop.dream({}, OFFLINE);
    const written = await Promise.all(Object.keys(notes).map(async (path) => (await statusOf(shop, path)).written));
    expect(written).toEqual([day(-200), null, day(-3)]);
  },
);

test('pooled dates stay with the notes that can be shown to own them', () => {
  const notes = [new Note('a.md', 'Shared.\nAlpha.\n'), new Note('b.md', 'Shared.\nBeta.\n')];
  const state = {
    ...emptyState(),
    ledger: { 'a.md': { hash: 'a' }, 'b.md': { hash: 'b' } },
    claims: { [claimKey('Shared.')]: day(0), [claimKey('Alpha.')]: day(0), [claimKey('Beta.')]: '' },
  };
  const claims = new LoggedWrites(new Folder(notes)).claims(state, (path) => path);
  expect(notes.map(({ path, text }) => datesOf(claims, path, text))).toEqual([[day(0), day(0)], []]);
});
