import { readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLE_REPLIES } from '../../src/dream/sample.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { loggedReads } from '../support/logged-reads.ts';
import { sampleCopy } from '../support/sample.ts';
import { project, UPGRADE } from './project.ts';
import { tenants } from './tenants.ts';

const EXPIRED = '---\nexpires: 2020-01-01\n---\nThe freeze is on.\n';

test('on the sample, reads and dates agree with the logs, and three sessions were misled', async () => {
  const cwd = sampleCopy();
  const run = (...args) => memdream([...args, '--state', 'state'], { cwd });
  const counted = loggedReads(join(cwd, 'transcripts'));
  const files = readFiles(cwd);
  const before = (await run('report', 'memory', '--json')).json();
  expect(readFiles(cwd)).toEqual(files);
  expect(before.notes).toMatchObject(before.notes.map(({ path }) => counted(path)));
  expect(before.notes[0]).toMatchObject({ path: 'route-to-town.md', reads: 3, lastVerified: null, contradictions: 0 });

  await run('run', 'memory', '--replies', SAMPLE_REPLIES);
  const dreamed = readFiles(cwd);
  const verified = (await run('report', 'memory', '--json')).json().notes.filter((note) => note.verifiedBy);
  expect(verified.map(({ path }) => path)).toEqual(expect.arrayContaining(['route-to-town.md', 'save-slot.md']));
  for (const { lastVerified, verifiedBy } of verified) {
    const { timestamp } = JSON.parse(readFileSync(verifiedBy.file, 'utf8').split('\n')[verifiedBy.line - 1]);
    expect(lastVerified).toBe(new Date(timestamp).toISOString());
  }
  const { code, stdout } = await run('report', 'memory');
  expect(code).toBe(0);
  expect(stdout).toMatch(/13 notes: 1 wrong.* 3 sessions were misled\.\n.*contradicted {2}ferry-pass.md/s);
  expect(stdout).toContain('3 sessions: fcde4191 (2026-11-05), 6bd2c914 (2026-11-09), e191d9ee (2026-11-14)');
  expect(stdout).toMatch(/Decide on 1 held change +memdream review memory --state state\n/);
  const why = (await run('why', 'memory', 'Route to town')).stdout;
  expect(why).toMatch(/3 reads.*Verified by.*Correction .*one-way.*Misled 3 sessions/s);
  // Two quotes from one turn share an attribution.
  expect(why).toMatch(/one-way: too high to climb back.”\n +“Sedge Flats.*”\n +tool, 2026-11-14 20:48 UTC/);
  expect(readFiles(cwd)).toEqual(dreamed);
});

test('why takes a path as the shell completes it, and asks for a note when it has none', async () => {
  const { run } = project();
  expect((await run('why memory/staging.md --json')).json()).toMatchObject({ path: 'staging.md', changes: [] });
  expect(await run('why ./memory')).toMatchObject({ code: 2, stderr: expect.stringContaining('Name a note') });
});

test('healthy notes are a count in the text, and a list in Markdown', async () => {
  const healthy = Array.from({ length: 120 }, (_, i) => [`memory/well-${i}.md`, `Fact ${i}.\n`]);
  const { run } = project({ ...Object.fromEntries(healthy), 'memory/freeze.md': EXPIRED });
  const { stdout } = await run('report memory');
  expect(stdout).toMatch(
    /121 notes: 1 expired.*1 expired, 120 unverified.*unknown: .*memdream review memory --edit freeze.md/s,
  );
  expect(stdout).not.toContain('well-');
  expect((await run('report memory --format Markdown')).stdout.match(/^\| well-/gm)).toHaveLength(120);
});

test('--fail-on takes that status and worse ones', async () => {
  const { run } = project({ 'memory/freeze.md': EXPIRED });
  const results = await Promise.all(
    ['doubtful', 'expired', 'Stale', 'old'].map((status) => run(`report memory --fail-on ${status}`)),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 1, 1, 2]);
  expect(results[2].stderr).toContain('1 note is stale or worse');
});

test('names and text stay text in a terminal and in a Markdown table', async () => {
  const { run } = project({ 'memory/a|b <i>*x*.md': '---\nexpires: "\\e[2J | [x](https://a.test) `y`"\n---\nText.\n' });
  for (const args of [
    ['report', 'memory'],
    ['why', 'memory', 'a|b <i>*x*'],
  ]) {
    const { stdout } = await run(args);
    expect(stdout).toContain('\\u001b[2J');
    expect(stdout).not.toContain('\u001b');
  }
  expect((await run('report memory --format markdown')).stdout).toContain(
    '| a\\|b \\<i\\>\\*x\\*.md | doubtful | Its "expires: \\\\u001b\\[2J \\| \\[x\\](https\\://a.test) \\`y\\`" is',
  );
});

test('--output takes its format from the extension, and keeps out of the memory and the logs', async () => {
  const { run, dir } = project();
  expect(await run('report memory --output out.html')).toMatchObject({ code: 0, stdout: '' });
  expect(readFiles(dir)['out.html']).toMatch(/^<!doctype html>.*staging\.md/is);
  for (const path of ['memory/report.md', 'transcripts/one.jsonl', 'missing/report.md'])
    expect(await run(`report memory --output ${path}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--output'),
    });
  expect(readFiles(dir)).toEqual({ ...UPGRADE, 'out.html': expect.any(String) });
});

test('an unread log close to its deletion needs a person', async () => {
  const { run, dir } = project();
  const then = new Date(Date.now() - 27.5 * 86_400_000);
  utimesSync(join(dir, 'transcripts/one.jsonl'), then, then);
  expect((await run('report memory')).stdout).toMatch(/1 log that Claude Code may delete within 3 days +memdream run/);
});

test('the fleet is the default, and a damaged namespace is a row of it', async () => {
  const { run, dir } = tenants(['acme', 'bolt', 'cog']);
  writeFiles(dir, { 'tenants/cog/memory/freeze.md': EXPIRED });
  await run('run --all --offline');
  const state = Object.keys(readFiles(dir)).find((path) => /bolt.*state\.json$/.test(path));
  writeFiles(dir, { [state]: '{"lastRun":' });
  const before = readFiles(dir);
  const { code, stdout } = await run('report');
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /^3 namespaces, 1 with an error.*bolt +could not be read: .*\n +cog +1 expired, behind\n +acme +behind/s,
  );
  expect((await run('report --all --json')).json().namespaces.map(({ name }) => name)).toEqual(['bolt', 'cog', 'acme']);
  expect(readFiles(dir)).toEqual(before);
  rmSync(join(dir, 'state'), { recursive: true });
  expect((await run('report --format markdown')).code).toBe(0);
});

test('the ttl comes from the config, and the flag beats it', async () => {
  const { run, dir } = tenants(['acme'], 'ttl: 6 months');
  writeFiles(dir, { 'tenants/acme/memory/old.md': '---\nmodified: 2020-01-01\n---\nOld.\n' });
  expect((await run('report acme')).stdout).toContain('past the TTL of 180 days');
  expect((await run('report --all --ttl 2w --json')).json().totals.statuses.expired).toBe(1);
  expect((await run('report acme --ttl off --fail-on expired')).code).toBe(0);
});
