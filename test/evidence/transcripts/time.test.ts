import { afterAll, expect, test, vi } from 'vitest';
import { parseTime } from '../../../src/evidence/transcripts/time.ts';

vi.stubEnv('TZ', 'Asia/Tokyo');
afterAll(() => vi.unstubAllEnvs());

test.each([
  ...['2026-11-10T15:00:00.000Z', '2026-11-10t15:00:00z', ' 2026-11-10 15:00 ', '2026/11/10 3:00 PM'],
  ...['2026-11-10T16:00:00+01:00', '2026-11-10 16:00:00+01', '2026-11-10 10:00:00 -0500', '2026.11.10 16:00 GMT+01:00'],
  ...['2026-11-10 15:00:00,000000 UTC', '20261110T150000Z', 'Tue, 10 Nov 2026 15:00:00 GMT', '10-Nov-2026 15:00'],
  ...['November 10th, 2026 at 3:00 PM', 'Nov 10, 2026 10:00 AM EST', 'Tue Nov 10 2026 16:00:00 GMT+0100 (CET)'],
  ...[1794322800, '1794322800.0', 1794322800000, 1794322800000000, '1794322800000000000'],
])('%j is 15:00 UTC', (value) => {
  expect(parseTime(value)).toBe('2026-11-10T15:00:00.000Z');
});

test.each(['2026-11-10', '10-Nov-2026', '10 November 2026', '2026-11-10 12:00 AM'])('%j is midnight UTC', (value) => {
  expect(parseTime(value)).toBe('2026-11-10T00:00:00.000Z');
});

test.each(['01/02/2026', '2026-13-45T00:00:00.000Z', '20261110150000', 'yesterday', '', 0, null])(
  '%j is unknown',
  (value) => expect(parseTime(value)).toBeUndefined(),
);
