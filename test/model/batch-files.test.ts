import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readResultFiles, requestLine } from '../../src/model/batch-files.ts';
import { tempDir } from '../support/files.ts';

const result = (id, text, fields) =>
  JSON.stringify({
    custom_id: id,
    result: { type: 'succeeded', message: { content: [{ type: 'text', text }], ...fields } },
  });

function read(...contents) {
  const dir = tempDir({ ...contents });
  return readResultFiles(contents.map((_, i) => join(dir, String(i))));
}

test('a request is one line of a batch', () => {
  expect(requestLine({ id: 'a', params: { system: 'x\ny' } })).toBe('{"custom_id":"a","params":{"system":"x\\ny"}}\n');
});

test('a BOM, CRLF and blank lines make no difference', async () => {
  const lines = [result('a', '{"n":1}', { usage: { output_tokens: 5 } }), result('b', '{"n":2}')];
  const clean = await read(`${lines.join('\n')}\n`);
  expect(clean.replies.get('a')).toMatchObject({ data: { n: 1 }, tokens: { input: 0, output: 5 } });
  expect(await read(`\ufeff${lines.join('\r\n\r\n  ')}`)).toEqual({ ...clean, warnings: [] });
});

test('a later file wins, secrets are redacted, and a cut-off reply is a failure', async () => {
  const { replies } = await read(
    `${result('a', '1')}\n${result('b', '{}', { stop_reason: 'max_tokens' })}`,
    result('a', '"DB_PASSWORD=hunter22"'),
  );
  expect(Object.fromEntries(replies)).toMatchObject({
    a: { data: 'DB_PASSWORD=‹redacted›' },
    b: { failure: expect.stringContaining('cut off') },
  });
});

test('a bad line is named, and the others are read', async () => {
  const { replies, warnings } = await read(
    ['{"custom_id":', '{"custom_id":"b","result":{"type":"expired"}}', result('c', '1')].join('\n'),
  );
  expect([...replies.keys()]).toEqual(['c']);
  expect(warnings).toEqual([
    expect.stringContaining('0:1 is not a batch result'),
    expect.stringContaining('0:2 is expired'),
  ]);
});

test('the wrong file does not flood the terminal', async () => {
  const { warnings } = await read('words\n'.repeat(1000));
  expect(warnings).toHaveLength(6);
  expect(warnings.at(-1)).toContain('995 more lines');
});

test('a missing file is an error with a next step', async () => {
  await expect(readResultFiles([join(tempDir(), 'none')])).rejects.toThrow(/ENOENT.*--replies/);
});
