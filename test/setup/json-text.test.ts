import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonText } from '../../src/setup/json-text.ts';

const objects = fc.dictionary(fc.string(), fc.jsonValue(), { noNullPrototype: true });

test('an addition reads back, changes nothing else, and its removal restores every byte', () => {
  fc.assert(
    fc.property(objects, fc.jsonValue(), fc.constantFrom(0, 2, 4, '\t'), (data, value, indent) => {
      const text = JSON.stringify({ outer: [data] }, null, indent);
      const json = new JsonText(text);
      json.add(['outer', 0, 'a new "key"', 0], value);
      expect(JSON.stringify(JSON.parse(json.text))).toBe(
        JSON.stringify({ outer: [{ ...data, 'a new "key"': [value] }] }),
      );
      json.remove(['outer', 0, 'a new "key"']);
      expect(json.text).toBe(text);
    }),
  );
});

test('of two equal keys, the one that counts is edited', () => {
  const json = new JsonText('{"a": [1], "a": [2]}');
  json.add(['a', 1], 3);
  expect(json.text).toBe('{"a": [1], "a": [2,3]}');
});

test('a string of many megabytes is passed over', () => {
  const json = new JsonText(JSON.stringify({ pasted: 'a\n'.repeat(4_000_000) }));
  json.add(['b'], 1);
  expect(json.get(['b'])).toBe(1);
});
