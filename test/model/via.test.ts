import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { DEFAULT_MODEL, NO_TOKENS } from '../../src/model/prices.ts';
import { toRequest } from '../../src/model/request.ts';
import { viaTransport } from '../../src/model/via.ts';
import { shellWord } from '../../src/text/wording.ts';
import { readFiles, tempDir } from '../support/files.ts';

const CANARY = 'The vault is at $(hostname).canary';
const DATA = { doubt: 'See\n```sh\nls\n```\n' };
const JSON_TEXT = JSON.stringify(DATA, null, 2);

function ask(command, options = {}, input = CANARY) {
  const question = {
    prompt: 'judge',
    shared: 'Shared notes',
    input,
    reply: z.object({ doubt: z.string() }),
    maxTokens: 800,
  };
  return viaTransport(command, options)(toRequest(question, { model: DEFAULT_MODEL, effort: 'low' }), () => {});
}

const printing = (text) => `printf %s ${shellWord(text)}`;
const envelope = (fields) => JSON.stringify({ type: 'result', subtype: 'success', is_error: false, ...fields });

test('the command gets the prompt, the material and the schema, and is told the model', async () => {
  const dir = tempDir();
  await ask(`cat > ${dir}/stdin; echo "$MEMDREAM_MODEL $MEMDREAM_EFFORT" > ${dir}/env; echo {}`);
  const { stdin, env } = readFiles(dir);
  expect(stdin).toContain(`${readFileSync('prompts/judge.md', 'utf8')}\n\nShared notes\n\n${CANARY}`);
  expect(JSON.parse(stdin.trim().split('\n').at(-1))).toMatchObject({ required: ['doubt'] });
  expect(env).toBe(`${DEFAULT_MODEL} low\n`);
});

test.each([
  ['bare JSON', JSON_TEXT],
  ['a BOM and CRLF', `\ufeff${JSON_TEXT}\n\n`.replaceAll('\n', '\r\n')],
  ['a fence', `\`\`\`\n${JSON_TEXT}\n\`\`\``],
  ['a fence amid prose', `Here it is:\n\n\`\`\`JSON\n${JSON_TEXT}\n\`\`\`\nDone.`.replaceAll('\n', '\r\n')],
  ['an envelope', envelope({ result: JSON_TEXT })],
  ['a fence in an envelope', envelope({ result: `\`\`\`json\n${JSON_TEXT}\n\`\`\`` })],
  ['unreadable usage', envelope({ result: JSON_TEXT, usage: { input_tokens: 'n/a' } })],
  ['structured output', envelope({ result: 'Done.', structured_output: DATA })],
  ['a list of messages', `[{"type":"system"},${envelope({ result: JSON_TEXT })}]`],
])('%s gives the same reply, and is never free', async (_, output) => {
  const { reply } = await ask(printing(output));
  expect(reply.data).toEqual(DATA);
  expect(reply.tokens.input).toBeGreaterThan(300);
  expect(reply.tokens.output).toBeGreaterThan(10);
});

test('reported usage is taken as it is', async () => {
  const usage = { input_tokens: 3, cache_creation_input_tokens: 40, cache_read_input_tokens: 500, output_tokens: 6 };
  const { reply } = await ask(printing(envelope({ result: '{}', usage })));
  expect(reply.tokens).toEqual({ input: 3, cacheWrite: 40, cacheRead: 500, output: 6 });
});

test.each(['I cannot help.', '```\n{}\n```\nor\n```\n{}\n```'])('%j is a failed attempt', async (output) => {
  expect((await ask(printing(output))).reply.failure).toBe('the reply was not JSON');
});

test.each([
  ['cat; exit 3', 'unavailable', /exited with code 3/],
  ['cat >&2; kill -9 $$', 'unavailable', /ended with SIGKILL/],
  ['true', 'unavailable', /printed nothing/],
  ['yes', 'unavailable', /printed more than 4.0 MB/],
  ['./no-such-program', 'refused', /not found.*full path/],
  ['echo "error: unknown option" >&2; exit 1', 'refused', /one of its options/],
  [`${printing(envelope({ is_error: true, result: 'Not logged in' }))}; exit 1`, 'refused', /Log in/],
  [printing(envelope({ is_error: true, result: 'Usage limit reached' })), 'busy', /Run again later/],
  [printing(envelope({ is_error: true, result: CANARY })), 'unavailable', /reported an error/],
])('`%s` halts the dream, and no text of a note is repeated', async (command, kind, message) => {
  const { halt } = await ask(command);
  expect(halt).toEqual({ kind, message: expect.stringMatching(message) });
  expect(halt.message).not.toContain('canary');
});

test('a command may leave a long prompt unread', async () => {
  expect((await ask('echo {}', {}, 'word '.repeat(200_000))).reply.data).toEqual({});
});

test('a command that hangs is cut off, and counted as a whole reply', async () => {
  const { halt, tokens } = await ask('sleep 100', { deadlineMs: 20 });
  expect(halt.message).toMatch(/gave no reply within/);
  expect(tokens).toEqual({ ...NO_TOKENS, input: expect.any(Number), output: 800 });
});

test('stopping kills what the command started, and starts nothing more', async () => {
  const dir = tempDir();
  const controller = new AbortController();
  // The pipe ends only when its writer, a child of the command, is dead.
  execFileSync('mkfifo', [join(dir, 'pipe')]);
  const asking = ask(`sleep 1000 > ${dir}/pipe & wait`, { signal: controller.signal });
  const pipe = await open(join(dir, 'pipe'));
  controller.abort();
  expect((await asking).halt.kind).toBe('interrupted');
  expect(await pipe.readFile('utf8').finally(() => pipe.close())).toBe('');

  await ask(`touch ${join(dir, 'late')}`, { signal: controller.signal });
  expect(Object.keys(readFiles(dir))).toEqual([]);
});
