import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseYaml } from '../../src/memory/header.ts';
import { plainFields } from '../../src/memory/plain-fields.ts';

test.each(['\n', '\r\n'])("Claude Code's headers need no parser, with the line end %j", (end) => {
  const lines = ['name: café', 'description: "Use: pnpm #1"', 'metadata: ', '  type: user', '  seen: 1.10', ''];
  expect(plainFields(lines.join(end))).toEqual({
    name: 'café',
    description: 'Use: pnpm #1',
    metadata: { type: 'user', seen: '1.10' },
  });
});

const mostly = (usual, odd) =>
  fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...usual) }, { weight: 1, arbitrary: fc.constantFrom(...odd) });
const piece = mostly(
  ['a', 'b c', 'é', '漢', '😀', '1.10', '~', 'null'],
  [...' :#"\'\\-?,[]{}&*!|>%@`\t\r\u00a0\u2028\ufeff\x85', '---'],
);
const value = fc
  .tuple(mostly(['', '', '"'], ["'"]), fc.array(piece, { maxLength: 4 }))
  .map(([quote, pieces]) => quote + pieces.join('') + quote);
const line = fc
  .tuple(
    mostly([''], [' ', '  ', '\t', '- ', '#']),
    mostly([...'abcdefgh', 'Name', 'a-b'], ['', '1', '__proto__', 'constructor', 'a b', '<<']),
    mostly([': '], [':', ':  ', ' : ']),
    value,
    mostly(['\n'], ['\r\n', ' \n', '\n\n', '']),
  )
  .map((parts) => parts.join(''));
const nested = fc
  .array(line, { maxLength: 3 })
  .map((lines) => `metadata:\n${lines.map((each) => `  ${each}`).join('')}`);

test('whatever it reads, the YAML parser reads in the same way', () => {
  const sources = fc.sample(fc.array(fc.oneof(line, line, nested), { maxLength: 3 }), 5000);
  const read = sources.map((lines) => lines.join('')).filter((source) => plainFields(source));
  for (const source of read) expect([source, plainFields(source)]).toEqual([source, parseYaml(source)]);
  expect(read.length).toBeGreaterThan(1000);
});
