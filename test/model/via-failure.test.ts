import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { checkState } from '../../src/doctor/state.ts';
import { checkVia } from '../../src/doctor/via.ts';
import { DEFAULT_MODEL } from '../../src/model/prices.ts';
import { toRequest } from '../../src/model/request.ts';
import { viaTransport } from '../../src/model/via.ts';
import { shellWord } from '../../src/text/wording.ts';
import { said } from '../doctor/said.ts';
import { chatter, SHOP } from '../dream/shop.ts';
import { tempDir } from '../support/files.ts';
import { stopsWith } from '../support/model-server.ts';
import { tempNamespace } from '../support/namespace.ts';
import { pretendWindows } from '../support/windows.ts';

function ask(command, options = {}, input = 'Some dialogue') {
  const question = { prompt: 'judge', input, reply: z.object({}), maxTokens: 800 };
  return viaTransport(command, options)(toRequest(question, { model: DEFAULT_MODEL, effort: 'low' }), () => {});
}

const envelope = (fields) => JSON.stringify({ type: 'result', subtype: 'success', is_error: true, ...fields });
const failing = (text, code = 1) => `printf %s ${shellWord(text)}; exit ${code}`;
const REFUSAL = envelope({ stop_reason: 'refusal', result: 'Flagged.', usage: { input_tokens: 70 } });

test.each([
  [failing(REFUSAL), 'declined'],
  [failing(REFUSAL, 0), 'declined'],
  [failing(`[{"type":"system"},${REFUSAL}]`), 'declined'],
  [failing(`{"type":"system"}\r\n${REFUSAL}\r\n`), 'declined'],
  [failing(`Loading\n${REFUSAL}\n[wrapper] done\n`), 'declined'],
  [failing(`${REFUSAL}\n{"type":"system","subtype":"hook_response"}\n`), 'declined'],
  [failing(`[{"type":"system"},${REFUSAL},{"type":"rate_limit_event"}]`), 'declined'],
  [failing(`Warning: slow start\r\n${JSON.stringify(JSON.parse(REFUSAL), null, 2)}\r\nBye`), 'declined'],
  [failing('API Error: This message was flagged (https://www.anthropic.com/legal/aup).'), 'declined'],
  [failing('API Error: Claude Code is unable to respond to this request, which appears to violate…'), 'declined'],
  [failing('An update is ready.\n\u001b[31mAPI Error: Claude Code is unable to respond to this request'), 'declined'],
  [failing(envelope({ stop_reason: 'refusal', is_error: null }), 0), 'declined'],
  [failing(envelope({ stop_reason: 'stop_sequence', result: 'Prompt is too long' })), 'context window'],
  [failing(envelope({ stop_reason: 'max_tokens', is_error: false, result: '{}' }), 0), 'cut off'],
  [failing(envelope({ subtype: 'error_max_structured_output_retries' })), 'schema'],
])('%s is a failed reply that is paid for', async (command, words) => {
  const { reply } = await ask(command);
  expect(reply.failure).toContain(words);
  expect(reply.tokens.input).toBeGreaterThan(0);
});

test('a refused window is split, as with the API', async () => {
  const sessions = { long: ['a', 'b'].flatMap(chatter) };
  const live = await tempNamespace(SHOP, sessions).dream(() => stopsWith('refusal'));
  const modelAccess = { kind: 'live', transport: viaTransport(failing(REFUSAL)) };
  const via = await tempNamespace(SHOP, sessions).dream({}, { modelAccess });
  expect(via.halt).toBeUndefined();
  expect(via.spend.requests).toBeGreaterThan(2);
  expect(via.spend.requests).toBe(live.spend.requests);
});

test.each([
  ['Claude Code 2.1.9 does not support this model; version 2.1.280 or newer is required', /2\.1\.280.*claude update/],
  ['Not logged in · Please run /login', /not logged in.*setup-token.*CLAUDE_CODE_OAUTH_TOKEN/],
  ['OAuth token revoked', /not logged in/],
  ['OAuth token does not meet scope requirement user:profile', /not logged in/],
  ['Your organization has disabled Claude subscription access', /administrator/],
  ['You cannot use --strict-mcp-config when an enterprise MCP config is present', /managed-mcp\.json/],
  ['API Error: 400 You have reached your specified API usage limits.', /Raise the limit/],
  ['API Error: 429 {"type":"rate_limit_error","error_code":"enforced_spend_limit_reached"}', /monthly spend cap/],
  ["'claude' is not recognized as an internal or external command,", /not found/],
])('"%s" stops the dream with its cause', async (words, message) => {
  const text = `${words} canary`;
  for (const command of [failing(text), failing(envelope({ result: text })), `(${failing(text)}) >&2`]) {
    const { halt } = await ask(command);
    expect(halt).toEqual({ kind: 'refused', message: expect.stringMatching(message) });
    expect(halt.message).not.toContain('canary');
  }
});

test.each([
  ["You're out of extra usage · resets 4pm", 'busy', /usage limit/],
  ['API Error: Request rejected (429)', 'busy', /usage limit/],
  ['API Error: 529 Overloaded', 'busy', /overloaded/],
  ['API Error: Unable to connect to API (ENOTFOUND)', 'unavailable', /Check the network/],
  ['Request timed out', 'unavailable', /Check the network/],
  ['API Error: 500 Internal server error', 'unavailable', /fault of its own/],
])('"%s" is named as a failure that passes', async (result, kind, message) => {
  expect((await ask(failing(envelope({ result })))).halt).toEqual({ kind, message: expect.stringMatching(message) });
});

test('a reply is found among the messages that follow it', async () => {
  const reply = envelope({ is_error: false, result: '{"a":1}' });
  expect((await ask(failing(`${reply}\n{"type":"rate_limit_event"}\n`, 0))).reply.data).toEqual({ a: 1 });
});

test('a prompt that the command repeats is not taken for its error', async () => {
  const { halt } = await ask('cat; exit 1', {}, 'Prompt is too long\nNot logged in');
  expect(halt.message).toContain('exited with code 1');
});

test("on Windows the line goes to ComSpec, and taskkill ends the command's tree", async () => {
  const dir = tempDir({
    shell: '#!/bin/sh\necho "$2" > "$0.line"\necho $$ > "$0.pid"\nexec /bin/sleep 60\n',
    taskkill: '#!/bin/sh\necho "$@" > "$0.args"\n',
  });
  for (const name of ['shell', 'taskkill']) chmodSync(join(dir, name), 0o755);
  const read = (name) => readFileSync(join(dir, name), 'utf8').trim();
  vi.stubEnv('comspec', join(dir, 'shell'));
  vi.stubEnv('PATH', dir);
  onTestFinished(() => vi.unstubAllEnvs());
  pretendWindows();

  const stop = new AbortController();
  const asked = ask('claude --model "$MEMDREAM_MODEL"', { signal: stop.signal });
  await vi.waitFor(() => expect(read('shell.pid')).not.toBe(''), 10_000);
  stop.abort();
  expect((await asked).halt.kind).toBe('interrupted');
  expect(read('shell.line')).toBe('claude --model "%MEMDREAM_MODEL%"');
  expect(read('taskkill.args')).toBe(`/pid ${read('shell.pid')} /t /f`);

  vi.stubEnv('comspec', join(dir, 'missing'));
  expect((await ask('claude')).halt.message).toContain('needs a shell');
});

test('on Windows the doctor finds a program by PATHEXT, and ignores modes', async () => {
  const dir = tempDir({ 'Program Files/claude.cmd': '' });
  const env = { Path: `${dir};${dir}/Program Files` };
  const { store } = tempNamespace();
  store.create();
  chmodSync(store.dir, 0o777);
  pretendWindows();
  expect(await said(checkVia, "claude -p it's", env)).toMatch(/^ok/);
  expect(await said(checkVia, `"${dir}/Program Files/claude.cmd" -p`, {})).toMatch(/^ok/);
  expect(await said(checkVia, 'codex exec', env)).toMatch(/^wrong: .*codex/);
  expect(await said(checkVia, '%TOOLS%\\claude', env)).toMatch(/^skipped/);
  expect(await said(checkState, store, 'shop')).toBe('');
});
