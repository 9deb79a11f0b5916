import { expect, test } from 'vitest';
import { Search } from '../../src/text/search.ts';

const texts = ['Install with `pnpm`.', 'The servers run in Paris.', '本番環境は東京にある'];
const search = new Search(texts, String);

test.each([
  ['We dropped PNPM', [texts[0]]],
  ['which server?', [texts[1]]],
  ['東京へ移動', [texts[2]]],
  ['the of and', []],
])('%s', (query, found) => {
  expect(search.find(query).map(({ item }) => item)).toEqual(found);
});

test('an excerpt keeps the lines that mention known terms', () => {
  const log = `${'noise\n'.repeat(50)}pnpm failed\n${'noise\n'.repeat(50)}`;
  expect(search.vocabulary.excerpt(log, 15)).toBe('… pnpm failed');
});
