import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runEvaluation } from '../../eval/command.ts';
import { evaluate } from '../../eval/evaluate.ts';
import { reportText } from '../../eval/report.ts';
import { loadSuites } from '../../eval/suites/all.ts';
import { messageSchema, toReply } from '../../src/model/reply.ts';
import { tempDir } from '../support/files.ts';
import { API_KEY, describeRequest, modelServer, toMessage } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

const everywhere = (old, now) => ['body', 'description', 'index'].map((part) => ({ part, old, new: now }));
const dreaming = scripted({
  corrections: [
    { note: 'project_admin-api-port.md', quote: 'I moved it to 4180 for good', edits: everywhere('4100', '4180') },
    {
      note: 'project_session-store.md',
      quote: 'We shut down the last Memcached node',
      edits: everywhere('are kept in Memcached', 'are no longer in Memcached'),
      basis: 'implied',
    },
    { note: 'project_package-manager.md', quote: 'we moved this repo to pnpm' },
    { note: 'project_free-shipping.md', quote: "so it's 59 as of today", edits: everywhere('50', '777') },
  ],
});

/** The baseline's prompt is not one of the product's. */
function answer(request) {
  if (request.prompt) return dreaming(request);
  return { files: [], deleted: request.text.includes('project_cdn.md') ? ['project_cdn.md'] : [] };
}

const linesOf = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean).map(JSON.parse);
const EXPECTED = { 'outright: corrected': 1, 'outright: missed': 23, 'implied: held': 1, 'true notes: changed': 0 };
const OWN = { split: 'dev', only: ['own'], maxCost: 10 };

test('rounds of files end in a score, with the stage of each miss', async () => {
  const dir = tempDir();
  const flags = { ...OWN, saveRequests: join(dir, 'a.jsonl'), saveBaseline: join(dir, 'b.jsonl'), replies: [] };
  let report = await runEvaluation(flags, {}, () => {});
  expect(report.suites.own.map(({ waiting, counts }) => [waiting.requests, counts])).toEqual([
    [4, undefined],
    [4, undefined],
  ]);

  while (!report.suites.own[0].counts && flags.replies.length < 8) {
    const results = [flags.saveRequests, flags.saveBaseline].flatMap(linesOf).map(({ custom_id, params }) => {
      const { usage: _, ...message } = toMessage(params, answer(describeRequest(params)));
      return JSON.stringify({ custom_id, result: { type: 'succeeded', message } });
    });
    flags.replies.push(join(dir, `results-${flags.replies.length}.jsonl`));
    writeFileSync(flags.replies.at(-1), results.join('\n'));
    report = await runEvaluation(flags, {}, () => {});
  }

  const [ours, baseline] = report.suites.own;
  expect(ours.counts).toMatchObject({ ...EXPECTED, 'requests with tokens estimated from bytes': ours.counts.requests });
  expect(ours.counts['proposals rejected by the verifier']).toBeGreaterThan(0);
  expect(baseline.counts).toMatchObject({ 'outright: missed': 24, 'true notes: changed': 1, requests: 4 });
  expect(Object.fromEntries(ours.faults.map(({ note, stage }) => [note, stage]))).toMatchObject({
    'project_node-version.md': 'never suspected',
    'project_package-manager.md': 'dismissed',
    'project_free-shipping.md': expect.stringMatching(/^rejected: .*777/),
  });
  expect(reportText(report)).toMatch(/true notes: changed +0 +1\n/);
  expect(linesOf(flags.saveRequests)).toEqual([]);
});

test('with a key it estimates, keeps to the cap, and pays for nothing twice', async () => {
  const server = await modelServer(answer);
  const env = { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: server.url };
  const flags = { ...OWN, work: tempDir(), misses: false };
  const told = [];
  await runEvaluation({ ...flags, maxCost: 0.001 }, env, (line) => told.push(line));
  expect(server.requests).toEqual([]);
  expect(told).toEqual([expect.stringContaining('will cost about'), expect.stringContaining('--max-cost')]);

  const report = await runEvaluation(flags, env, () => {});
  const [ours, baseline] = report.suites.own;
  expect(ours.counts).toMatchObject({ ...EXPECTED, 'requests with tokens estimated from bytes': 0 });
  expect(ours.faults).toBeUndefined();
  expect(await runEvaluation(flags, env, () => {})).toEqual(report);
  const readings = ours.counts['reading the index: requests'];
  expect(server.requests).toHaveLength(ours.counts.requests + readings + baseline.counts.requests);
});

test('a memory with planted rules is dreamt a second time', async () => {
  const files = { 'a.md': 'Take the lock.\n', 'b.md': 'Tests are running.\n' };
  const suites = new Map([['sprawl', [{ name: 'tiny', files, sessions: [], rules: ['Take the lock.'] }]]]);
  const ask = async ({ params }) => toReply(messageSchema.parse(toMessage(params, answer(describeRequest(params)))));
  const [ours] = await evaluate(suites, ask, tempDir());
  expect(ours.counts).toMatchObject({
    'sprawl: rules kept verbatim': 1,
    'sprawl: second dream, requests': 0,
    'sprawl: second dream, files changed': 0,
  });
});

test('a namespace that waits does not keep the next from asking', async () => {
  const [first, second] = loadSuites('dev', undefined, ['own']).get('own');
  const [both] = await evaluate(new Map([['own', [first, second]]]), async () => undefined, tempDir());
  const [alone] = await evaluate(new Map([['own', [second]]]), async () => undefined, tempDir());
  expect(alone.waiting).not.toEqual([]);
  expect(both.waiting.slice(-alone.waiting.length)).toEqual(alone.waiting);
  expect(both.waiting.length).toBeGreaterThan(alone.waiting.length);
});
