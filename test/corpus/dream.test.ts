import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { modelServer } from '../support/model-server.ts';
import { scripted, turnsIn } from '../support/scripted-model.ts';

const CORPUS = fileURLToPath(new URL('../../../shared/corpus', import.meta.url));

function copyOf(name) {
  const [memory, state] = [tempDir(), tempDir()];
  writeFiles(memory, readFiles(join(CORPUS, 'memory', name), null));
  const run = (command, args, options) => memdream([command, memory, '--state', state, '--json', ...args], options);
  return { memory, run };
}

const linesOf = (text = '') => text.split(/\r?\n/).filter((line) => line.trim() !== '');
const squeezed = (text) => text.replace(/\s+/g, ' ').trim();

test.each(readdirSync(join(CORPUS, 'memory')))('an offline dream of %s loses nothing and is undone', async (name) => {
  const { memory, run } = copyOf(name);
  const [before, bytesBefore] = [readFiles(memory), readFiles(memory, 'hex')];

  const first = await run('run', ['--offline']);
  expect(first.code).toBe(0);
  const after = readFiles(memory);
  const index = after['MEMORY.md'];
  expect(index.trimEnd().split('\n').length).toBeLessThanOrEqual(200);
  expect(Buffer.byteLength(index)).toBeLessThanOrEqual(25_000);
  const { findings } = (await run('check', [])).json();
  expect(findings.filter(({ rule }) => rule !== 'broken-link')).toEqual([]);
  const kept = new Set(Object.values(after).flatMap((text) => linesOf(text)));
  const lost = Object.values(before).flatMap((text) => linesOf(text).filter((line) => !kept.has(line)));
  expect(lost).toEqual([]);

  expect((await run('run', ['--offline'])).json()).toMatchObject({ id: null, changes: [] });
  expect(readFiles(memory)).toEqual(after);

  if (first.json().changes.length > 0) expect((await run('undo', [])).code).toBe(0);
  expect(readFiles(memory, 'hex')).toEqual(bytesBefore);
});

/** Written apart from the product's reader, so that a turn which that drops is still looked for. */
function typedByHuman(log) {
  const injected = /^(?:<[a-z-]+[ >]|\[Request interrupted|Implement the following plan)/;
  return linesOf(log)
    .map((line) => JSON.parse(line))
    .filter((record) => !record.isMeta && !record.isSidechain && !record.isCompactSummary)
    .flatMap(({ type, message, attachment, toolUseResult }) => {
      if (attachment?.commandMode === 'prompt') return attachment.prompt;
      if (type !== 'user') return [];
      const blocks = typeof message.content === 'string' ? [{ text: message.content }] : message.content;
      return [
        ...blocks.flatMap(({ text, content }) => text ?? /the user said:(.*)$/s.exec(content)?.[1] ?? []),
        ...Object.values(toolUseResult?.answers ?? {}),
      ];
    })
    .map((text) => squeezed(/<command-args>(.*)<\/command-args>/s.exec(text)?.[1] ?? text))
    .filter((text) => text !== '' && !injected.test(text));
}

test('every human turn of tidyup-tango is screened, once, in at most 6% of the bytes', async ({ annotate }) => {
  const transcripts = join(CORPUS, 'transcripts/claude-code/tidyup-tango');
  const logs = Object.entries(readFiles(transcripts)).flatMap(([path, text]) => (path.endsWith('.jsonl') ? text : []));
  const { env, requests } = await modelServer(scripted());
  const { run } = copyOf('tidyup-tango');

  expect((await run('run', ['--transcripts', transcripts], { env })).code).toBe(0);
  const screening = requests.filter(({ prompt }) => prompt === 'screen');
  const heard = screening.flatMap(({ text }) => turnsIn(text)).filter(({ label }) => label === 'human');
  const typed = logs.flatMap(typedByHuman);
  expect(typed.length).toBeGreaterThan(10);
  expect(typed.filter((said) => !heard.some(({ text }) => squeezed(text).includes(said)))).toEqual([]);

  const sent = Buffer.byteLength(screening.map(({ params }) => JSON.stringify(params)).join(''));
  const logged = Buffer.byteLength(logs.join(''));
  await annotate(`${typed.length} human turns; ${screening.length} requests of ${sent} bytes for ${logged} logged`);
  expect(sent / logged).toBeLessThanOrEqual(0.06);

  requests.length = 0;
  expect((await run('run', ['--transcripts', transcripts], { env })).json()).toMatchObject({ id: null, changes: [] });
  expect(requests).toEqual([]);
});
