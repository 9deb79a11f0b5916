import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseOutline } from '../../src/memory/outline.ts';
import { plainOutline } from '../../src/memory/plain-outline.ts';
import { textOf } from '../../src/text/spans.ts';

test.each(['\n', '\r\n'])('an ordinary note needs no parser, with the line end %j', (end) => {
  const fence = ['```sh', '# No heading', '```'].join(end);
  const text = ['## Steps', '', '- Run `a <b>`.', '**Why:** [[c]]', fence, '<!-- d -->', ''].join(end);
  const { literals, headings } = plainOutline(text, 0);
  expect(literals.map((span) => textOf(text, span))).toEqual(['`a <b>`', fence, '<!-- d -->']);
  expect(headings).toEqual([{ start: 0, end: 8, depth: 2, text: 'Steps' }]);
});

const mostly = (usual, odd) =>
  fc.oneof({ weight: 10, arbitrary: fc.constantFrom(...usual) }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
const start = mostly(
  ['', '', '- ', '* ', '1. ', '2) ', '# ', '### ', '  ', '  - ', '   1. '],
  ['    ', '> ', '-', '-  ', '- - ', '#', ' # ', '\t', '\ufeff', '####### '],
);
const piece = mostly(
  ['a', 'b c', '`d`', '[e](f)', 'é', '12', ' ', '**g**'],
  [...'`<>\\*_#=-+~&[]:|.)!\r\u00a0\u2028\f', '``', '` `', '`<`', '`\\`', '&amp;', '-->', '<!--', '<pre>', '\n'],
);
const prose = fc
  .tuple(start, fc.array(piece, { minLength: 1, maxLength: 3 }))
  .map(([first, rest]) => first + rest.join(''));
const whole = mostly(
  ['', '```\n# a\n```', '```js\n\n`\n```', '<!-- a -->'],
  ['```', '````', ' ```', '``` ', '~~~', '---', '===', '***', ' ', '<!-->', '<!---->', '<!-- a --> b'],
);
const texts = fc
  .tuple(fc.array(fc.oneof(prose, prose, whole), { maxLength: 6 }), fc.constantFrom('\n', '\r\n'))
  .map(([lines, end]) => lines.join('\n').replaceAll('\n', end));

test('whatever it outlines, remark outlines in the same way', () => {
  const outlined = fc.sample(texts, 8000).filter((text) => plainOutline(text, 2));
  for (const text of outlined) expect([text, plainOutline(text, 2)]).toEqual([text, parseOutline(`  ${text}`, 2)]);
  expect(outlined.length).toBeGreaterThan(1000);
});
