import { expect, test } from 'vitest';
import { isPlainlyIn, isRepeatedAt } from '../../src/verify/repeats.ts';

const repeats = (statement, text) => isRepeatedAt(statement, text, text.split('\n')[0]);

test.each([
  ['Run the tests with pnpm.', 'Tests are run through pnpm, never npm.'],
  ['Never deploy on Friday.', 'Do not deploy on a Friday.'],
  ['The limit is 1,000 rows.', 'Exports stop at a limit of 1000 rows.'],
  ['Ne jamais déployer le vendredi.', 'Pas de déploiement le vendredi.'],
])('"%s" is repeated by "%s"', (statement, text) => expect(repeats(statement, text)).toBe(true));

test.each([
  ['Invoice 7781 is disputed.', 'Invoice 7782 is disputed.'],
  ['Invoice 7781 is disputed.', 'Invoice 7782 is disputed.\nInvoice 7781 is paid.'],
  ['Never deploy on Friday.', 'We deploy on Friday.'],
  ['We deploy on Friday.', 'Never deploy on Friday.'],
  ['Send reports to Dana.', 'Send reports to Priya.'],
  ['Build with `make all`.', 'Build with make.'],
  ['Sign every release tag.', 'The office closes early.'],
])('"%s" is not repeated by %j', (statement, text) => expect(repeats(statement, text)).toBe(false));

test('the quote must be in the note', () => {
  expect(isRepeatedAt('Use pnpm here.', 'Use pnpm here.', 'pnpm is what we use')).toBe(false);
});

test('a description that denies is not found in a text that affirms', () => {
  const text = 'The nightly export job is safe to restart.';
  expect(isPlainlyIn('Nightly export job is safe to restart', text)).toBe(true);
  expect(isPlainlyIn('Nightly export job is not safe to restart', text)).toBe(false);
});
