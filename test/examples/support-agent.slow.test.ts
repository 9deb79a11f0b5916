import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { shippedFile } from '../../src/package.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { modelServer, rawText, toolUse } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';
import { resultsIn } from '../support/tool-model.ts';

const [OLD, NEW] = ['12 Rue Verte in Lyon', '8 Quai Bleu in Nantes'];
const path = '/memories/address.md';

/** It saves an address that it is asked to use, answers from its note, and overlooks a move. */
function agent(params) {
  const [result] = resultsIn(params);
  if (result) return rawText(result);
  const { content } = params.messages.at(-1);
  const [, address] = /^Please deliver to (.*)\./.exec(content) ?? [];
  if (address) return toolUse('memory', { command: 'create', path, file_text: `Delivers to ${address}.\n` });
  return content.startsWith('Where') ? toolUse('memory', { command: 'view', path }) : rawText('On Monday.');
}

async function installed() {
  const cwd = tempDir({ 'package.json': '{"type":"module"}' });
  for (const name of ['chat.js', 'memdream.yaml']) cpSync(shippedFile('examples/support-agent', name), join(cwd, name));
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(shippedFile(), join(cwd, 'node_modules/memdream'));
  symlinkSync(shippedFile('node_modules/@anthropic-ai'), join(cwd, 'node_modules/@anthropic-ai'));
  const night = scripted({
    corrections: [{ note: 'address.md', quote: `I have moved to ${NEW}`, edits: [{ old: OLD, new: NEW }] }],
  });
  const { env, requests } = await modelServer((request) => (request.prompt ? night(request) : agent(request.params)));
  const chat = async (customer, ...lines) => {
    const run = promisify(execFile)(process.execPath, ['chat.js', customer], { cwd, env: { ...process.env, ...env } });
    run.child.stdin.end(lines.map((line) => `${line}\n`).join(''));
    return (await run).stdout;
  };
  return { chat, requests, command: (...args) => memdream(args, { cwd, env }), data: join(cwd, 'data') };
}

test('it learns a fact, the night corrects it, and the next conversation starts from the right one', async () => {
  const { chat, command, requests, data } = await installed();
  const note = () => readFiles(data)['customers/maria/memories/address.md'];
  expect(await chat('maria', 'yes', `Please deliver to ${OLD}.`)).toContain('May we remember');
  expect(await chat('maria', `I have moved to ${NEW}. When is my next box?`)).not.toContain('May we remember');
  expect(note()).toBe(`Delivers to ${OLD}.\n`);

  expect(await command('run', 'maria')).toMatchObject({ code: 0 });
  expect(note()).toBe(`Delivers to ${NEW}.\n`);

  expect(await chat('maria', 'Where do you deliver?')).toContain(NEW);
  expect(requests.at(-1).params.system).toContain(NEW);
  expect(requests.at(-1).params.system).not.toContain(OLD);
  await command('run', 'maria');
  expect((await command('report', 'maria', '--json')).json().notes).toMatchObject([{ path: 'address.md', reads: 1 }]);
});

test('a customer who declines is served, and nothing that they say is kept', async () => {
  const { chat, data } = await installed();
  expect(await chat('omar', 'no', `Please deliver to ${OLD}.`, '/resume', 'When is my box?')).toContain('On Monday.');
  const kept = JSON.stringify(readFiles(data));
  expect(kept).toContain('When is my box?');
  expect(kept).not.toContain('Lyon');
});

test('a customer who asks is forgotten, and is asked for consent again', async () => {
  const { chat, data } = await installed();
  expect(await chat('ines', 'yes', `Please deliver to ${OLD}.`, '/erase')).toContain('erased');
  expect(JSON.stringify(readFiles(data))).not.toMatch(/Lyon|ines|address/);
  expect(await chat('ines')).toContain('May we remember');
});
