import { expect, test } from 'vitest';
import { claimKey } from '../../src/memory/claims.ts';
import { Folder } from '../../src/memory/folder.ts';
import { Note } from '../../src/memory/note.ts';
import { facts, steps } from '../../src/report/staleness-facts.ts';
import { datesOf, LoggedWrites } from '../../src/state/claim-dates.ts';
import { emptyState } from '../../src/state/state.ts';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { day, reportOn, statusOf, wrote } from './assess.ts';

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

test('with no transcripts, `modified:` dates a note, and the report says so', async () => {
  const dated = (days) => `---\nmodified: ${day(days)}\n---\nText of day ${days}.\n`;
  const shop = tempNamespace(indexed({ 'old.md': dated(-120), 'new.md': dated(-5) }));
  const report = await reportOn(shop, 0);
  expect(report.notes).toMatchObject([
    {
      path: 'old.md',
      status: 'stale',
      written: day(-120),
      writtenFrom: 'modified',
      reason: expect.stringContaining('"modified:" field'),
    },
    { path: 'new.md', status: 'unverified', writtenFrom: 'modified' },
  ]);
  expect((await reportOn(shop, 0, { ttlDays: 90 })).notes.map(({ status }) => status)).toEqual([
    'expired',
    'unverified',
  ]);
  expect(facts(report)).toContainEqual(['Checked', "links, the index, identical notes, the notes' dates"]);
  expect(steps(report, { target: 'memory' }, '').join()).not.toContain('--transcripts');
});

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
