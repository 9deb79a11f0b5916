// One memory goes through every prompt, and all that is asked, written and stored is compared with a record.
// After a deliberate change, renew the record and read its diff:
//   npx vitest run test/dream/recorded-scenario.test.ts --update
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { session } from '../support/logs.ts';
import { modelServer, withUsage } from '../support/model-server.ts';
import { tempRepo } from '../support/repo.ts';
import { brokenRules } from '../support/schema-rules.ts';
import { answer, CODE, NOTES, RULES, SESSIONS } from './recorded-scenario-script.ts';

const CONFIG = `
namespaces:
  shop: { memory: ./memory, transcripts: [./logs], rules: [./project/CLAUDE.md], repo: ./project }
state: ./state
price: { input: 0, output: 10 }
retention: { expired: true }
`;

test('the recorded scenario asks, writes and stores what it did when it was recorded', async () => {
  const started = new Date().toISOString();
  const root = tempDir({ 'memdream.yaml': CONFIG, 'project/CLAUDE.md': RULES });
  writeFiles(join(root, 'memory'), NOTES);
  tempRepo(join(root, 'project')).commit('Start', CODE);
  for (const [id, records] of Object.entries(SESSIONS))
    writeFiles(root, { [`logs/${id}.jsonl`]: session(id, records) });
  // Every reply costs 8 cents, so a longer prompt does not move the point at which the cap is met.
  const server = await modelServer((request) => withUsage(answer(request), { output: 8000 }));

  const steps = [];
  async function command(name, ...args) {
    const asked = server.requests.length;
    const { code, json } = await memdream([name, 'shop', ...args, '--json'], { cwd: root, env: server.env });
    const { changes = [], held = [] } = json();
    steps.push(
      `$ memdream ${[name, 'shop', ...args].join(' ')}`,
      ...requestLines(server.requests.slice(asked)),
      ...changes.map(({ id, rule, note }) => `changed ${id} ${rule} ${note}`),
      ...held.map(({ id, rule, note }) => `held ${id} ${rule} ${note}`),
      `exit ${code}\n`,
    );
    return json();
  }
  const idOf = (changes, rule, note = undefined) =>
    changes.find((change) => change.rule === rule && (!note || change.note === note)).id;
  const stored = () => {
    const folder = readdirSync(join(root, 'state')).find((name) => name.includes('-memory-'));
    return readFiles(join(root, 'state', folder));
  };

  const capped = await command('run', '--max-cost', '0.29');
  const stateAtCap = stored()['state.json'];
  const finished = await command('run');
  const stateWhileHeld = stored()['state.json'];
  const { held } = await command('review');
  const accepted = [idOf(held, 'fold'), idOf(held, 'contradiction', 'cache.md')];
  await command('review', '--accept', accepted.join(), '--reject', idOf(held, 'contradiction', 'backups.md'));
  await command('run');
  await command('undo', idOf(finished.changes, 'duplicate', 'shipping.md'));
  const afterUndo = await command('run');

  // A renewed record must still cover all of this.
  const prompts = readdirSync(new URL('../../prompts', import.meta.url)).map((name) => name.replace(/\.md$/, ''));
  expect(new Set(server.requests.map(({ prompt }) => prompt))).toEqual(new Set(prompts));
  expect(
    server.requests.flatMap(({ prompt, params }) => brokenRules(params.output_config.format.schema, prompt)),
  ).toEqual([]);
  expect(capped).toMatchObject({ complete: false, halt: { kind: 'cost-cap' } });
  expect([...capped.rejected, ...finished.rejected]).toMatchObject([{ note: 'staging.md' }]);
  expect(afterUndo).toMatchObject({ complete: true, changes: [] });
  const notes = readFiles(join(root, 'memory'));
  expect(notes['staging.md']).toContain('Postgres 17');
  expect(notes['freeze.md']).toBeUndefined();
  const files = stored();
  expect(Object.keys(files).filter((path) => path.startsWith('replies/'))).toEqual(
    server.requests.map((request) => `replies/${requestId(request)}.json`).sort(),
  );

  const records = {
    'state.json, at the cap': stateAtCap,
    'state.json, before the review': stateWhileHeld,
    ...Object.fromEntries(Object.entries(files).filter(([path]) => !path.startsWith('replies/'))),
  };
  const state = portable(listing(records, storedText), root, started);
  await expect.soft(steps.join('\n')).toMatchFileSnapshot('recorded-scenario/steps.txt');
  await expect.soft(listing(notes)).toMatchFileSnapshot('recorded-scenario/memory.txt');
  await expect.soft(state).toMatchFileSnapshot('recorded-scenario/state.txt');
});

function requestId({ params: { stream: _, ...params } }) {
  return createHash('sha256').update(JSON.stringify(params)).digest('hex');
}

/** The prompts keep their order. Requests of one prompt are sent together and arrive in any order, so they are sorted. */
function requestLines(requests) {
  const groups = [];
  for (const [i, request] of requests.entries()) {
    if (request.prompt !== requests[i - 1]?.prompt) groups.push([]);
    groups.at(-1).push(`asked ${request.prompt} ${requestId(request)}`);
  }
  return groups.flatMap((lines) => lines.sort());
}

function listing(files, show = (text, _path) => text) {
  return Object.entries(files)
    .map(([path, text]) => `=== ${path}\n${show(text, path)}`)
    .join('\n');
}

/** Files with random keys, or with values that depend on the date or the disk. Only their fields are recorded. */
const UNSTEADY = ['allowance.json', 'attempt.json', 'audit-key.json', 'home.json', 'repo-seen.json', 'summary.json'];

function storedText(text, path) {
  if (!/\.json\b/.test(path)) return text;
  const data = JSON.parse(text);
  return `${UNSTEADY.includes(path) ? Object.keys(data).sort().join(', ') : jsonLines(data).join('\n')}\n`;
}

/** A line for each value two levels down, with sorted keys, so that a diff names the field that changed. */
function jsonLines(value, path = '') {
  const sorted = (_, inner) =>
    inner?.constructor === Object
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  const isDeep = path.split('.').length > 2;
  if (value === null || typeof value !== 'object' || isDeep || Object.keys(value).length === 0)
    return [`${path.slice(1)}: ${JSON.stringify(value, sorted)}`];
  return Object.entries(sorted('', value)).flatMap(([key, inner]) => jsonLines(inner, `${path}.${key}`));
}

/** Hides what the machine decides: the folder, the umask and the clock. The transcripts' times are all in the past. */
function portable(text, root, started) {
  return text
    .replaceAll(root, 'ROOT')
    .replace(/^(modes\..*): \d+$/gm, '$1: MODE')
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => (time >= started ? 'NOW' : time));
}
