import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimate } from '../../src/actions/estimate.ts';
import { review } from '../../src/actions/review.ts';
import { staleness } from '../../src/actions/staleness.ts';
import { quoteLines } from '../../src/report/change-text.ts';
import { quoteView } from '../../src/report/html/quote.ts';
import { nightly } from '../privacy/person.ts';
import { memdream } from '../support/cli.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { human } from '../support/logs.ts';
import { withUsage } from '../support/model-server.ts';
import { indexed, namespaceAt, OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { tempRepo } from '../support/repo.ts';
import { scripted } from '../support/scripted-model.ts';

const retry = (limit, rest = '') => `// Uploads are retried.\nexport const RETRY_LIMIT = ${limit};\n${rest}`;
const RETRIES = 'Uploads are retried 3 times: see `RETRY_LIMIT` in `src/retry.ts`.\n';
const TO_FIVE = { note: 'retries.md', quote: 'RETRY_LIMIT = 5', edits: [{ old: '3 times', new: '5 times' }] };
const HOLDS = { confirmations: [{ note: 'retries.md', quote: 'RETRY_LIMIT = 3' }] };

function project(notes, files, { isNamed = true, sessions = {} } = {}) {
  const repo = tempRepo();
  const first = repo.commit('Start', files);
  const shop = tempNamespace(indexed(notes), sessions);
  shop.namespace.repo = { path: repo.dir, isNamed };
  return { shop, repo, first };
}

/** A memory that the repository tracks. */
function trackedProject() {
  const repo = tempRepo();
  writeFiles(repo.dir, { 'memory/MEMORY.md': '' });
  const shop = namespaceAt(join(repo.dir, 'memory'), tempDir(), tempDir());
  shop.namespace.repo = { path: repo.dir, isNamed: true };
  return { shop, repo };
}

const sent = (run) => run.requests.filter(({ prompt }) => prompt === 'code').map(({ text }) => text);
const statusOf = async (shop, path = 'retries.md') =>
  (await staleness(opened(shop))).notes.find((note) => note.path === path);

async function expectQuiet(shop, script) {
  const before = [shop.notes(), shop.store.state()];
  expect(await shop.dream(script)).toMatchObject({ id: null, prompts: [], complete: true });
  expect([shop.notes(), shop.store.state()]).toEqual(before);
}

describe('a note that the code contradicts', () => {
  test('is corrected with a quote that gives its file, line and commit', async () => {
    const { shop, repo } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3) });
    const raised = repo.commit('Retry more', { 'src/retry.ts': retry(5) });
    const head = repo.commit('Add a page', { 'src/page.ts': 'export {};\n' });
    const script = { corrections: [TO_FIVE], confirmations: [TO_FIVE] };
    const run = await shop.dream(script);

    expect(shop.notes()['retries.md']).toBe(RETRIES.replace('3', '5'));
    const { evidence } = run.changes[0];
    const place = `src/retry.ts:2, commit ${raised.hash.slice(0, 7)}, 2026-01-02`;
    expect(quoteLines(evidence, { italic: String, dim: String })).toEqual(['“RETRY_LIMIT = 5”', `  code, ${place}`]);
    expect(String(quoteView(evidence[0]))).toContain(`<b>code</b> · <bdi>${place}</bdi>`);
    for (const hidden of [head.hash.slice(0, 7), repo.dir, shop.memory]) expect(sent(run)[0]).not.toContain(hidden);
    expect(await statusOf(shop)).toMatchObject({ status: 'fresh' });
    await expectQuiet(shop, script);
  });

  test('is not corrected again after an undo, even when its code changes', async () => {
    const { shop, repo } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(5) });
    const script = { corrections: [TO_FIVE], confirmations: [TO_FIVE] };
    await shop.dream(script);
    await shop.undo();
    expect(await statusOf(shop)).toMatchObject({ status: 'unverified' });
    await expectQuiet(shop, script);

    repo.commit('Wait between tries', { 'src/retry.ts': retry(5, 'export const PAUSE = 2;\n') });
    expect(await shop.dream(script)).toMatchObject({ changes: [], held: [], declined: 1 });
    expect(shop.notes()['retries.md']).toBe(RETRIES);
  });

  test.each([
    ['a line comment', 'src/retry.ts', 'export const RETRY_LIMIT = limit(); // at most 5 tries\n'],
    ['a block comment', 'src/retry.ts', '/*\nat most 5 tries\n*/\nexport const RETRY_LIMIT = limit();\n'],
    ['a docstring', 'src/retry.py', '"""\nat most 5 tries\n"""\nRETRY_LIMIT = limit()\n'],
    ['a document', 'docs/retry.md', 'Uploads get at most 5 tries.\n'],
  ])('is held if only %s says so, and is not asked about again', async (_, path, text) => {
    const note = RETRIES.replace('src/retry.ts', path);
    const { shop } = project({ 'retries.md': note }, { [path]: text, 'src/use.ts': 'run(RETRY_LIMIT);\n' });
    const script = { corrections: [{ ...TO_FIVE, quote: 'at most 5 tries' }] };
    const { held } = await shop.dream(script);
    expect(held).toMatchObject([{ reason: 'it rests on a comment, a document or a commit message' }]);
    expect(shop.notes()['retries.md']).toBe(note);
    await expectQuiet(shop, script);
  });

  test('takes no value from a comment beside the code that is quoted', async () => {
    const files = { 'src/retry.ts': 'export const RETRY_LIMIT = limit(); // at most 5 tries\n' };
    const { shop } = project({ 'retries.md': RETRIES }, files);
    const run = await shop.dream({ corrections: [{ ...TO_FIVE, quote: 'RETRY_LIMIT = limit()' }] });
    expect(run.rejected[0].reason).toBe('"5" is in neither the note nor the turns that it cites');
    expect(shop.notes()['retries.md']).toBe(RETRIES);
  });

  test('is held if it is feedback, whatever the model calls it', async () => {
    const { shop } = project({ 'retries.md': `---\ntype: feedback\n---\n${RETRIES}` }, { 'src/retry.ts': retry(5) });
    const { held } = await shop.dream({ corrections: [TO_FIVE] }, { apply: 'implied' });
    expect(held).toMatchObject([{ reason: 'it changes what a person asked for or prefers, and quotes no human' }]);
  });

  test('is held if the note was committed after the code', async () => {
    const { shop, repo } = trackedProject();
    repo.commit('Start', { 'src/retry.ts': retry(5) });
    shop.write(indexed({ 'retries.md': RETRIES }));
    repo.commit('Remember');
    const { held } = await shop.dream({ corrections: [TO_FIVE] });
    expect(held).toMatchObject([
      { reason: 'all of its evidence is older than the claim, which dates from 2026-01-02' },
    ]);
  });
});

describe('a dead reference', () => {
  function renamed(note) {
    const made = project({ 'jobs.md': note }, { 'src/jobs.ts': 'export function enqueueJob(job) {\n  run(job);\n}\n' });
    made.repo.commit('Rename the entry', { 'src/jobs.ts': 'export function scheduleJob(job) {\n  run(job);\n}\n' });
    return made;
  }

  test('is no doubt once a person has confirmed the note, until another one dies', async () => {
    const { shop, repo } = renamed('Jobs once started with `enqueueJob`, and now with `scheduleJob`.\n');
    await review(opened(shop), { stillTrue: ['jobs.md'] });
    expect(await statusOf(shop, 'jobs.md')).toMatchObject({ status: 'fresh' });
    repo.commit('Rename it again', { 'src/jobs.ts': 'export function planJob(job) {\n  run(job);\n}\n' });
    expect(await statusOf(shop, 'jobs.md')).toMatchObject({ status: 'doubtful' });
  });

  test('makes its note doubtful before any dream, and is corrected from the diff and the code', async () => {
    const { shop } = renamed('Jobs start with `enqueueJob`.\n');
    expect(await statusOf(shop, 'jobs.md')).toMatchObject({
      status: 'doubtful',
      reason: expect.stringContaining('enqueueJob was removed from src/jobs.ts'),
    });
    const edits = [{ old: 'enqueueJob', new: 'scheduleJob' }];
    const script = { corrections: [{ note: 'jobs.md', quote: 'function scheduleJob(job)', edits }] };
    const run = await shop.dream(script);
    expect(sent(run)[0]).toContain('-export function enqueueJob(job) {\n +export function scheduleJob(job) {');
    expect(sent(run)[0]).toContain('code: (src/jobs.ts, last changed 2026-01-02)');
    expect(shop.notes()['jobs.md']).toBe('Jobs start with `scheduleJob`.\n');
    await expectQuiet(shop, script);
  });

  test('that the judge finds to be history stays settled through a rename, until its line changes', async () => {
    const note = 'The outage began in `enqueueJob`.\n';
    const { shop, repo } = renamed(note);
    const findings = async () => {
      const args = ['check', shop.memory, '--repo', repo.dir, '--state', shop.stateRoot, '--json'];
      return (await memdream(args)).json().findings.filter(({ rule }) => rule === 'repo-gone');
    };
    expect(await findings()).toHaveLength(1);
    await shop.dream({ history: ['enqueueJob'] });
    expect(await findings()).toEqual([]);

    renameSync(join(shop.memory, 'jobs.md'), join(shop.memory, 'outage.md'));
    expect(sent(await shop.dream())).toEqual([]);
    shop.append('outage.md', 'It lasted an hour.\n');
    expect(await findings()).toEqual([]);
    shop.append('outage.md', 'Jobs start with `enqueueJob`.\n');
    expect(await findings()).not.toEqual([]);
  });
});

describe('a note that holds', () => {
  test('is verified until its own code changes', async () => {
    const { shop, repo, first } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3) });
    await shop.dream(HOLDS);
    const reason = `Verified against the code at commit ${first.hash.slice(0, 7)} of 2026-01-01.`;
    repo.commit('Add a page', { 'src/page.ts': 'export {};\n' });
    expect(await statusOf(shop)).toMatchObject({ status: 'fresh', reason, lastVerified: first.time });
    await expectQuiet(shop, HOLDS);

    repo.commit('Retry more', { 'src/retry.ts': retry(5) });
    expect(await statusOf(shop)).toMatchObject({ status: 'unverified', reason: expect.stringMatching(/has changed/) });
    expect(sent(await shop.dream(HOLDS))).toHaveLength(1);
  });

  test('is read again when the agent edits it', async () => {
    const { shop } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3) });
    await shop.dream(HOLDS);
    shop.append('retries.md', 'Downloads are not retried.\n');
    expect(await statusOf(shop)).toMatchObject({ status: 'unverified' });
    expect(sent(await shop.dream(HOLDS))).toHaveLength(1);
  });

  test('costs nothing when a far part of its file changes', async () => {
    const others = (n) => Array.from({ length: 600 }, (_, i) => `\nfunction f${i}() { return ${i > 590 ? n : 0}; }\n`);
    const { shop, repo } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3, others(0).join('')) });
    expect(sent(await shop.dream(HOLDS))[0].length).toBeLessThan(8000);
    repo.commit('Change the end', { 'src/retry.ts': retry(3, others(1).join('')) });
    expect((await shop.dream(HOLDS)).prompts).toEqual([]);
    expect(await statusOf(shop)).toMatchObject({ status: 'fresh' });
  });

  test('is not verified by a comment', async () => {
    const { shop } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3) });
    await shop.dream({ confirmations: [{ note: 'retries.md', quote: 'Uploads are retried.' }] });
    expect(await statusOf(shop)).toMatchObject({ status: 'unverified' });
  });

  test('is not asked about again after its path was repaired', async () => {
    const { shop, repo } = project(
      { 'retries.md': 'Uploads retry in `src/retry.ts`.\n' },
      { 'src/retry.ts': retry(3) },
    );
    repo.move('src/retry.ts', 'lib/retry.ts');
    expect(sent(await shop.dream(HOLDS))).toHaveLength(1);
    expect(await statusOf(shop)).toMatchObject({ status: 'fresh' });
    await expectQuiet(shop, HOLDS);
  });
});

describe('what is sent', () => {
  test('is nothing of a repository that was only found, and one dream says so', async () => {
    const { shop } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(5) }, { isNamed: false });
    const notices = ({ problems }) => problems.filter(({ rule }) => rule === 'repo-not-named');
    expect(notices(await shop.dream({}, OFFLINE))).toEqual([]);
    const run = await shop.dream({ corrections: [TO_FIVE] });
    expect(sent(run)).toEqual([]);
    expect(notices(run)).toMatchObject([{ message: expect.stringContaining('also reads 1 note') }]);
    expect(notices(await shop.dream())).toEqual([]);
  });

  test('is redacted, committed text, and no file of secrets, binary or note', async () => {
    const { shop, repo } = trackedProject();
    const token = `ghp_${'a1B2'.repeat(9)}`;
    const note = `${RETRIES}See \`config/.env.production\`, \`src/logo.dat\`, \`src/draft.ts\` and \`memory/other.md\`.\n`;
    shop.write(indexed({ 'retries.md': note, 'other.md': 'Uploads hide-note\n' }));
    repo.commit('Start', {
      'src/retry.ts': retry(3, `connect('${token}');\n`),
      'config/.env.production': 'RETRY_LIMIT=hide-env\n',
      'src/logo.dat': 'RETRY_LIMIT\0hide-binary',
    });
    repo.write({ 'src/retry.ts': retry('"hide-edit"'), 'src/draft.ts': retry('"hide-draft"') });
    const [text] = sent(await shop.dream());
    expect(text).toContain('RETRY_LIMIT = 3');
    expect(text).toContain('connect(');
    expect(text).not.toMatch(/hide-|ghp_/);
  });

  test('is counted in the estimate, even behind unread transcripts', async () => {
    const sessions = { monday: [human('Hello.')] };
    const { shop } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3) }, { sessions });
    expect(await estimate(opened(shop), {})).toMatchObject({ requests: 2, sendsCode: true });
    shop.namespace.repo.isNamed = false;
    expect(await estimate(opened(shop), {})).not.toHaveProperty('sendsCode');
    expect(existsSync(shop.stateRoot)).toBe(false);
  });
});

test('under a cap, dead references go first, then the most changed code, and the rest stays due', async () => {
  const notes = Object.fromEntries(['calm', 'hot', 'lost'].map((name) => [`${name}.md`, `See \`src/${name}.ts\`.\n`]));
  const files = { 'src/calm.ts': 'calm();\n', 'src/hot.ts': 'hot();\n', 'src/lost.ts': 'lost();\n' };
  const { shop, repo } = project(notes, files);
  repo.commit('Work', { 'src/hot.ts': 'hotter();\n', 'src/lost.ts': null });
  const answer = (request) => withUsage(scripted()(request), { output: 8000 });
  const settings = { price: { input: 0, output: 10 }, maxCost: 0.09 };
  const asked = (run) => sent(run).map((text) => /id="(\w+)/.exec(text)[1]);

  const first = await shop.dream(answer, settings);
  expect(first.complete).toBe(false);
  expect(first.problems).toMatchObject([{ rule: 'code-due', message: expect.stringContaining('2 notes are') }]);
  const later = [await shop.dream(answer, settings), await shop.dream(answer, settings)];
  expect([first, ...later].map(asked)).toEqual([['lost'], ['hot'], ['calm']]);
});

test('a dream through batches goes on at the commit of its snapshot', async () => {
  const { shop, repo } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(5) });
  const { batches, step } = await nightly(shop, { corrections: [TO_FIVE], confirmations: [TO_FIVE] });
  await step();
  repo.commit('Retry even more', { 'src/retry.ts': retry(7) });
  batches.holding = false;
  expect((await step()).run.changes).toMatchObject([{ note: 'retries.md' }]);
  expect(batches.created).toHaveLength(1);
  expect(await statusOf(shop)).toMatchObject({ status: 'unverified', reason: expect.stringMatching(/has changed/) });
});

test('two corrections of one line both land, and a second dream asks nothing', async () => {
  const note = 'Uploads are retried 3 times, 10 seconds apart: see `src/retry.ts`.\n';
  const { shop } = project({ 'retries.md': note }, { 'src/retry.ts': retry(5, 'export const RETRY_SECONDS = 20;\n') });
  const pause = { note: 'retries.md', quote: 'RETRY_SECONDS = 20', edits: [{ old: '10 seconds', new: '20 seconds' }] };
  const script = { corrections: [TO_FIVE, pause] };
  await shop.dream(script);
  expect(shop.notes()['retries.md']).toContain('5 times, 20 seconds apart');
  await expectQuiet(shop, script);
});

test('a note about which the model gives no usable reply is asked about three times, and is then doubtful', async () => {
  const { shop } = project({ 'retries.md': RETRIES }, { 'src/retry.ts': retry(3) });
  const script = { also: { code: () => ({ changes: 'none' }) } };
  for (const complete of [false, false, true])
    expect(await shop.dream(script)).toMatchObject({ prompts: ['code'], complete });
  expect(await statusOf(shop)).toMatchObject({ status: 'doubtful' });
  await expectQuiet(shop, script);
});

test('a commit date dates a note in the report, and archives nothing', async () => {
  const { shop, repo } = trackedProject();
  shop.write(indexed({ 'retries.md': 'Uploads are retried.\n' }));
  const { time } = repo.commit('Remember', {}, '2020-01-01T00:00:00Z');
  const run = await shop.dream({}, { ttlDays: 30, retention: { expired: true } });
  expect(run.changes).toEqual([]);
  expect(await statusOf(shop)).toMatchObject({ written: time });
});
