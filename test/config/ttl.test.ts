import { expect, test } from 'vitest';
import { configured, SHOP } from './configured.ts';

const daysIn = (yaml) =>
  configured(yaml)
    .load()
    .entries.map(({ settings }) => settings.ttlDays);

test.each([
  ['180d', 180],
  ['90 Days', 90],
  ['26w', 182],
  ['6 months', 180],
  ['1y', 365],
])('ttl: %s is %i days', (typed, days) => {
  expect(daysIn(`${SHOP}ttl: ${typed}`)).toEqual([days]);
});

test('a namespace inherits the ttl, has its own, or turns it off', () => {
  const yaml =
    'ttl: 180d\nnamespaces:\n  a: { memory: a }\n  b: { memory: b, ttl: 7d }\n  c: { memory: c, ttl: false }';
  expect(daysIn(yaml)).toEqual([180, 7, undefined]);
});

test.each(['180', '6m', '0d', 'soon'])('ttl: %s is refused with the forms that work', (typed) => {
  expect(() => daysIn(`${SHOP}ttl: ${typed}`)).toThrow(/ttl.*such as 180d/);
});
