import { PassThrough } from 'node:stream';
import { expect, test } from 'vitest';
import { waitingIn } from '../../src/actions/waiting.ts';
import { askAbout } from '../../src/cli/review-prompts.ts';
import { paintFor } from '../../src/report/terminal.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { tenants } from './tenants.ts';

const LINKING = ['a', 'b', 'c'].map((name) => `${name}.md`);

/** A tenant with a held link repair in each of three notes. */
async function holding() {
  const fleet = tenants(['acme'], 'apply: none');
  const notes = {
    'MEMORY.md': [...LINKING, 'staging.md', 'deploy-notes.md'].map((path) => `- [${path}](${path})\n`).join(''),
    'deploy-notes.md': 'Deploy from main.\n',
    'a.md': 'See [[deploy-note]].\n',
    'b.md': 'See [[deploy-nots]].\n',
    'c.md': 'See [[deploy-noes]].\n',
  };
  writeFiles(`${fleet.dir}/tenants/acme/memory`, notes);
  const { held } = (await fleet.run('run acme --offline --json')).json();
  const repaired = () => LINKING.filter((path) => fleet.notesOf('acme')[path].includes('[[deploy-notes]]'));
  const summary = () =>
    JSON.parse(Object.entries(readFiles(fleet.dir)).find(([path]) => path.endsWith('summary.json'))[1]);
  return { ...fleet, held, ids: held.map(({ id }) => id), repaired, summary };
}

test('without a terminal, the held changes are listed and none is decided', async () => {
  const { run, ids, repaired } = await holding();
  const { code, stdout } = await run('review acme');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    new RegExp(`\\+ See \\[\\[deploy-notes.*3 changes are held.*review acme --accept ${ids[0]}`, 's'),
  );
  expect((await run('review acme --json')).json().held.map(({ id }) => id)).toEqual(ids);
  expect(repaired()).toEqual([]);
});

test('flags decide, the log shows what was rejected, and the fleet sees it', async () => {
  const { run, ids, repaired, summary } = await holding();
  expect(summary().held).toBe(3);
  expect((await run(`review acme --accept ${ids[0].toUpperCase()}`)).stdout).toContain('2 changes are still held');
  expect((await run(`review acme --accept-all --reject ${ids[1]}`)).code).toBe(0);
  expect(repaired()).toEqual(['a.md', 'c.md']);
  expect(summary().held).toBe(0);
  expect((await run('log acme')).stdout).toMatch(/3 .* review +1 change: link repair; 1 rejected/);
  expect((await run('log acme 3')).stdout).toMatch(/^Rejected: link repair +b\.md/m);
  expect((await run('review acme')).stdout).toBe('No change is held.\n');
});

test.each(['undo acme', 'undo --night last'])('the fleet sees what `%s` brings back', async (command) => {
  const { run, summary } = await holding();
  await run('run --all --offline --apply structure');
  expect(summary().deadLinks).toBe(0);
  await run(command);
  expect(summary().deadLinks).toBe(3);
});

test('an unknown id decides nothing, and a change that no longer applies exits with 1', async () => {
  const { run, dir, ids, repaired } = await holding();
  expect((await run('review acme --accept-all --reject nothing')).code).toBe(2);
  writeFiles(dir, { 'tenants/acme/memory/a.md': 'No link now.\n' });
  const { code, stderr } = await run(`review acme --accept ${ids[0]}`);
  expect([code, repaired()]).toEqual([1, []]);
  expect(stderr).toContain('was not applied');
});

test('answers given before Ctrl-C are kept, and a bare Enter skips', async () => {
  const { held, ids } = await holding();
  const [input, output] = [new PassThrough(), new PassThrough()];
  const keys = ['\r', '\u001b[B\r', '\u001b[B\u001b[B\r', '\u0003'];
  let asked = 0;
  output.on('data', (text) => {
    if (String(text).includes(`Change ${asked + 1} of`)) setImmediate((key) => input.write(key), keys[asked++]);
  });
  const view = { paint: paintFor({}, {}), target: 'acme' };
  const queue = waitingIn({ held: [...held, held[0], held[0]], doubts: [] });
  expect(await askAbout(queue, view, { input, output })).toMatchObject({
    decisions: { accept: [ids[1]], reject: [ids[2]] },
    isStopped: true,
  });
  expect(asked).toBe(4);
});

test('a rejection shows in the history of its note, and its id takes it back', async () => {
  const { run, ids, summary } = await holding();
  expect((await run(`review acme --reject ${ids[0]}`)).stdout).toContain('memdream undo acme 2');
  expect((await run('why acme a.md')).stdout).toMatch(new RegExp(`^Rejected: link repair.*undo acme ${ids[0]}`, 'ms'));
  expect((await run(`undo acme ${ids[0]}`)).stdout).toContain('Run 3 took back 1 rejection. 1 change is held again.');
  expect(summary().held).toBe(3);
  expect((await run('why acme a.md')).stdout).toMatch(/^Rejected: link repair.*undone by run 3/m);
  expect((await run('log acme')).stdout).toMatch(/1 held again.*1 rejected; 1 undone/s);
});

test('--all lists what waits in each namespace, and one that is damaged does not hide the others', async () => {
  const fleet = tenants(['acme', 'bolt', 'calm'], 'apply: none');
  for (const id of ['acme', 'bolt']) writeFiles(`${fleet.dir}/tenants/${id}/memory`, { 'lost.md': 'Not listed.\n' });
  await fleet.run('run --all --offline');
  expect((await fleet.run('review --all')).stdout).toMatch(/== acme.*review acme --accept.*== bolt/s);
  const state = Object.keys(readFiles(fleet.dir)).find((path) => /acme.*state\.json$/.test(path));
  writeFiles(fleet.dir, { [state]: '{' });
  const result = await fleet.run('review --all --json');
  expect(result.code).toBe(1);
  expect(result.json()).toMatchObject({ namespaces: [{ name: 'bolt', held: [{}] }], failed: [{ name: 'acme' }] });
  expect((await fleet.run('review --all --accept-all')).code).toBe(2);
});
