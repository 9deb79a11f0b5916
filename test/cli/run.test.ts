import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../support/files.ts';
import { describeRequest, modelServer, rawText, stopsWith, toMessage } from '../support/model-server.ts';
import { project, UPGRADE, upgrade } from './project.ts';

const CORRECTED = 'Staging runs Postgres 17.\n';

test('a dream shows its change and the cause, is logged, and is undone', async () => {
  const { run, memory } = project();
  const { env, requests } = await modelServer(upgrade);
  const before = memory();

  const estimate = await run('run memory --estimate --json', { env });
  expect(estimate.json()).toMatchObject({ requests: 1, maxCost: 2 });
  expect(requests).toEqual([]);

  const dry = await run('run memory --dry-run', { env });
  expect(dry.stderr).toMatch(/^Estimate: about \$/);
  expect(dry.stdout).toMatch(/Model +\$[\d.]+ for 2 requests: [\d,]+ tokens in/);
  expect(memory()).toEqual(before);

  const real = await run('run memory', { env });
  expect(real.code).toBe(0);
  expect(real.stdout).toContain('  - Staging runs Postgres 15.\n  + Staging runs Postgres 17.\n');
  expect(real.stdout).toContain('human, 2026-11-10 12:00 UTC, transcripts/one.jsonl:1');
  expect(real.stdout).toContain('memdream undo memory 1');
  expect(requests).toHaveLength(2);
  expect(memory()['staging.md']).toBe(CORRECTED);

  expect(await run('undo memory')).toMatchObject({ code: 0, stdout: expect.stringContaining('1 change of run 1') });
  expect(memory()).toEqual(before);
  const [list, change] = await Promise.all([run('log memory --json'), run('log memory 1.1')]);
  expect(list.json().runs.map(({ kind }) => kind)).toEqual(['undo', 'dream']);
  expect(change.stdout).toContain('undone by run 2');
});

test('a held change is shown with its reason, and a higher level applies it at no cost', async () => {
  const { run, memory } = project();
  const { env, requests } = await modelServer(upgrade);
  const { stdout } = await run('run memory --apply structure', { env });
  expect(stdout).toMatch(/^Held: correction .*Not applied: .*stated.*memdream review memory/s);
  expect(memory()['staging.md']).toBe(UPGRADE['memory/staging.md']);

  await run('run memory --apply stated', { env });
  expect(memory()['staging.md']).toBe(CORRECTED);
  expect(requests).toHaveLength(2);
});

test('a key that is only in ./.env sends nothing, and the output says what was not checked', async () => {
  const { env, url, requests, refused } = await modelServer(upgrade);
  const { run } = project({ ...UPGRADE, '.env': `ANTHROPIC_API_KEY=${env.ANTHROPIC_API_KEY}\n` });
  const { code, stdout } = await run('run memory', { env: { ANTHROPIC_BASE_URL: url } });
  expect([...requests, ...refused]).toEqual([]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/1 not checked.*set ANTHROPIC_API_KEY/s);
});

test('a refused key is tried once and never shown, and the repairs are still made', async () => {
  const { env, refused } = await modelServer(upgrade);
  const { run, memory } = project({ ...UPGRADE, 'memory/lost.md': 'Backups run at night.\n' });
  const { code, stdout, stderr } = await run('run memory', { env: { ...env, ANTHROPIC_API_KEY: 'a-wrong-key' } });
  expect(code).toBe(1);
  expect(refused).toHaveLength(1);
  expect(stderr).toMatch(/refused the key.*Check ANTHROPIC_API_KEY/);
  expect(stdout + stderr).not.toContain('a-wrong-key');
  expect(memory()['MEMORY.md']).toContain('(lost.md)');
});

test.each([
  ['cut off', stopsWith('max_tokens')],
  ['invalid', rawText('Certainly!')],
])('a reply that is %s names the transcript and the next step', async (_, reply) => {
  const { env } = await modelServer(() => reply);
  const { run, memory } = project();
  const before = memory();
  const { code, stderr } = await run('run memory', { env });
  expect(code).toBe(1);
  expect(stderr).toMatch(/one\.jsonl:1: .*--full/);
  expect(memory()).toEqual(before);
});

test('each bad file is named and left alone, and the rest of the work goes on', async () => {
  const { env } = await modelServer(upgrade);
  const { dir, run, memory } = project({
    ...UPGRADE,
    'memory/binary.md': Buffer.from([0, 255, 254]),
    'memory/open.md': '---\nname: open\nNo end.\n',
    'outside.md': 'Not for the model.\n',
    'transcripts/one.jsonl': `${UPGRADE['transcripts/one.jsonl']}not json\n`,
  });
  symlinkSync('../outside.md', join(dir, 'memory/out.md'));
  const before = memory();
  const { code, stderr } = await run('run memory', { env });
  expect(code).toBe(1);
  for (const place of ['binary.md', 'open.md', 'out.md', 'one.jsonl:2']) expect(stderr).toContain(place);
  expect(memory()).toEqual({ ...before, 'staging.md': CORRECTED });
});

test('rounds of --save-requests and --replies change nothing until the last, with their files beside the memory', async () => {
  const { env, requests } = await modelServer(upgrade);
  const { 'transcripts/one.jsonl': log, ...notes } = UPGRADE;
  const { dir, run, memory } = project({ ...notes, 'one.jsonl': log, 'replies.jsonl': '' });
  const before = memory();
  const round = () => run('run memory --save-requests requests.jsonl --replies replies.jsonl --json', { env });
  const result = (id, params) => {
    const message = toMessage(params, upgrade(describeRequest(params)));
    return `${JSON.stringify({ custom_id: id, result: { type: 'succeeded', message } })}\n`;
  };

  let replies = '';
  for (const prompt of ['screen', 'judge']) {
    const { code, json } = await round();
    expect({ code, ...json() }).toEqual({ code: 1, requests: 1, file: 'requests.jsonl' });
    expect(memory()).toEqual(before);
    const { custom_id: id, params } = JSON.parse(readFileSync(join(dir, 'requests.jsonl'), 'utf8'));
    expect(describeRequest(params).prompt).toBe(prompt);
    replies += result(id, params);
    writeFiles(dir, { 'replies.jsonl': replies + result('stray', params) });
  }
  const { code, stderr } = await round();
  expect(stderr).toMatch(/^Warning: 1 reply matches no request \(stray\)[^\n]*\n$/);
  expect(code).toBe(0);
  expect(memory()['staging.md']).toBe(CORRECTED);
  expect(requests).toEqual([]);
});

test.each(['transcripts/one.jsonl', 'memory/new.md'])('--save-requests %s is refused', async (path) => {
  const { dir, run } = project();
  const { code, stderr } = await run(`run memory --save-requests ${path}`);
  expect(code).toBe(2);
  expect(stderr).toContain(path);
  expect(readFiles(dir)).toEqual(UPGRADE);
});
