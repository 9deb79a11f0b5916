import fc from 'fast-check';
import { expect, test } from 'vitest';
import { terms, Vocabulary } from '../../src/text/terms.ts';

test.each([
  ['The builds → 3 Hosts — ok', ['build', '3', 'host', 'ok']],
  ['The builds → Café', ['build', 'café']],
  ['snake_case 😀 gas', ['snake', 'case', 'gas']],
])('the terms of %j', (text, expected) => {
  expect(terms(text)).toEqual(expected);
});

test('a vocabulary finds exactly the terms that a text shares with it', () => {
  const word = fc.constantFrom(
    ...'this thi does doe gas gass ga Hosts host hostss its it café cafés → 東京 😀 𝐀 a𝐀 host→gas gas😀doe \ud83d K2 k2'.split(
      ' ',
    ),
  );
  const text = fc.array(word, { maxLength: 6 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(text, text, (known, other) => {
      const shared = terms(other).filter((term) => terms(known).includes(term));
      expect(new Vocabulary([known]).mentions(other)).toEqual([...new Set(shared)]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
