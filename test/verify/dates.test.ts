import { expect, test } from 'vitest';
import { correct, human } from '../support/correction.ts';

const dated = (said, date) => correct('Migration: planned. 9, 10 or 11 hosts in 2026.', said, [['planned', date]]);

test.each([
  ['We migrated yesterday', '2026-11-09'],
  ['We migrated yesterday', 'November 9, 2026'],
  ['We migrated yesterday', '9th of November'],
  ['We migrated yesterday', '11/9/2026'],
  ['We migrated yesterday', 'November 2026'],
  ['We migrated', 'done as of 2026-11-10'],
  ['It is due tomorrow', '2026-11-11'],
  ['We migrated last Friday', '2026-11-06'],
  ['We migrated three weeks ago', '2026-10-20'],
  ['We migrated two months ago', '2026-09'],
  ['We migrated in March', 'March 2026'],
  ['It is due on Jan 15', '2027-01-15'],
  ['finished at 2026-08-03T10:00:00Z', '3 August 2026'],
  ['On a migré hier', '09/11/2026'],
  ['On a migré avant-hier', '8 novembre 2026'],
  ['On migre jeudi', '12 novembre 2026'],
  ['On migre le 1er décembre', '2026-12-01'],
  ['On migre le 03/12/2026', '2026-12-03'],
])('"%s", said on Tuesday 2026-11-10, gives %s', (said, date) => {
  expect(dated(said, date).text).toContain(`Migration: ${date}.`);
});

test.each([
  ['We migrated yesterday', '2026-11-10'],
  ['We migrated yesterday after lunch', '2026-11-11'],
  ['We migrated yesterday', '2025-11-09'],
  ['We migrated last Friday', '2026-11-05'],
  ['We migrated', '2026-11-09'],
  ['We migrated', 'March 2026'],
  ['We migrated two weeks ago', '2026-11-31'],
  ['On a migré avant-hier', '9 novembre 2026'],
])('"%s" does not give %s', (said, date) => {
  expect(() => dated(said, date)).toThrow(`the date ${date} follows from none`);
});

test('nothing is computed from a turn with no time', () => {
  expect(() => dated(human('We migrated yesterday', { time: undefined }), '2026-11-09')).toThrow('the date');
});

test('the year turns', () => {
  const said = human('We migrated yesterday', { time: '2027-01-01T12:00:00.000Z' });
  expect(dated(said, '2026-12-31').text).toContain('2026-12-31');
  expect(dated(said, 'December 31').text).toContain('December 31');
});

test.each([
  ['We migrated yesterday', 'done yesterday'],
  ['On migre demain', 'demain'],
])('"%s" cannot be copied into a note', (said, text) => {
  expect(() => dated(said, text)).toThrow('give the date');
});

test('a date that the note already has may stay', () => {
  const { text } = correct('Since 2025-02-03 it is Redis.', 'we use Valkey', [['Redis', 'Valkey']]);
  expect(text).toBe('Since 2025-02-03 it is Valkey.');
});

test('one part of a date can be corrected, from the evidence alone', () => {
  const { text } = correct('Founded on March 3, 2018.', 'no, it was 2019', [['2018', '2019']]);
  expect(text).toBe('Founded on March 3, 2019.');
  expect(() => correct('Due 2025-04-01.', 'it slipped', [['04-01', '04-04']])).toThrow('the date 2025-04-04');
});
