import { expect, test } from 'vitest';
import { maskAccountNumbers } from '../../src/agent/account-numbers.ts';
import { digest } from '../../src/text/digest.ts';

test.each([
  ['Pays with 4111111111111111.', 'Pays with #.'],
  ['Visa 4242 4242 4242 4242 12/29 123', 'Visa # 12/29 123'],
  ['card-5555-5555-5555-4444', 'card-#'],
  ['Amex 3782 822463 10005', 'Amex #'],
  ['For order 12, card 4111 1111 1111 1111', 'For order 12, card #'],
  ['IBAN DE89370400440532013000.', 'IBAN #.'],
  ['de89370400440532013000', '#'],
  ['Refund to BE68 5390 0754 7034 as of now', 'Refund to # as of now'],
  ['gb82 west 1234 5698 7654 32', '#'],
  ['FR14 2004 1010 0505 0001 3M02 606', '#'],
  ['**Account number:** 12345678', '**Account number:** #'],
  ['Sort code 20-00-00, routing number is 021000021', 'Sort code #, routing number is #'],
  ['{"bank_account": "000123456789"}', '{"bank_account": "#"}'],
])('%s is masked', (text, masked) => {
  expect(maskAccountNumbers(text)).toBe(masked.replaceAll('#', '‹redacted›'));
});

test.each([
  'Order number: 4111111111111111',
  'Order 112-3456789-1234567, ref 4111111111111112',
  'https://shop.example/orders/4111111111111111',
  'Tracking 9400111899223197428490',
  'ratio 0.4111111111111111',
  'Card ending in 4242, account number ending 5678',
  'Customer account number 12345678',
  'Opened a bank account 2026-11-10',
  'Call +33 6 12 34 56 78',
  'DE89370400440532013001',
])('%s is left alone', (text) => {
  expect(maskAccountNumbers(text)).toBe(text);
});

test('no timestamp, hash or UUID is taken for an account', () => {
  const lines = Array.from({ length: 20_000 }, (_, i) => {
    const [time, hash] = [1_790_000_000_000 + i * 7919, digest(String(i))];
    const uuid = hash.slice(0, 32).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    return [time, time * 1000 + i, new Date(time).toISOString().replace(/\D/g, ''), hash.slice(32), uuid].join(' and ');
  });
  expect(lines.filter((line) => maskAccountNumbers(line) !== line)).toEqual([]);
});
