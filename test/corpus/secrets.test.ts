import { join } from 'node:path';
import { expect, test } from 'vitest';
import { redact } from '../../src/model/redact.ts';
import { readFiles } from '../support/files.ts';

const CORPUS = join(import.meta.dirname, '../../../shared/corpus');
const KINDS = {
  hashes: /(?<![\w-])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,64}(?![\w-])/g,
  ids: /\b(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?:toolu|msg|req|call)_\w{16,}|(?:[a-z]+-){2,8}[\da-f]{8})\b/g,
  paths: /(?<![\w./:-])[~.]{0,2}\/?(?:[\w.-]{1,80}\/){1,20}[\w-]{1,80}\.[a-z]{1,5}\b/g,
};

/** Each note, and each distinct string in the transcripts' records. */
function corpusTexts() {
  const texts = new Set(Object.values(readFiles(join(CORPUS, 'memory'))));
  const logs = Object.entries(readFiles(join(CORPUS, 'transcripts'))).filter(([path]) => path.endsWith('.jsonl'));
  for (const line of logs.flatMap(([, log]) => log.split('\n').filter((line) => line.trim()))) {
    JSON.parse(line, (_, value) => typeof value === 'string' && texts.add(value));
  }
  return [...texts];
}

test('hashes, ids and paths are left alone, and a second redaction changes nothing', async ({ annotate }) => {
  const before = corpusTexts();
  const after = await redact(before);
  for (const [kind, pattern] of Object.entries(KINDS)) {
    const [found, kept] = [before, after].map((texts) => texts.flatMap((text) => text.match(pattern) ?? []).length);
    await annotate(`${kind}: ${kept} of ${found} left alone`);
    expect(found).toBeGreaterThan(1000);
    expect(kept).toBe(found);
  }
  const changed = after.filter((text, i) => text !== before[i]);
  await annotate(`${changed.length} of ${before.length} texts changed`);
  expect(await redact(changed)).toEqual(changed);
});
