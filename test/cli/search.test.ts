import { expect, test } from 'vitest';
import { human, session } from '../support/logs.ts';
import { project, UPGRADE } from './project.ts';

test('it prints notes and turns with their places, and takes the words with or without quotes', async () => {
  const { run } = project();
  const [loose, quoted] = await Promise.all([
    run('search memory runs postgres'),
    run(['search', 'memory', 'runs postgres']),
  ]);
  expect(loose).toMatchObject({ code: 0, stderr: '', stdout: quoted.stdout });
  expect(loose.stdout).toContain('staging.md:1  unverified\n    Staging runs Postgres 15.');
  expect(loose.stdout).toContain('human, 2026-11-10 12:00 UTC  transcripts/one.jsonl:1\n    We upgraded');
});

test('--transcripts names the logs and --limit the hits', async () => {
  const { run } = project({ ...UPGRADE, 'old/a.jsonl': session('a', human('postgres 9'), human('postgres 10')) });
  const { json } = await run('search memory postgres --transcripts old --limit 1 --json');
  expect(json()).toMatchObject({ turns: [{ excerpt: 'postgres 10' }], matches: { notes: 1, human: 2 } });
  expect(await run('search memory postgres --limit 0')).toMatchObject({ code: 2, stdout: '' });
});

test('escape sequences and line breaks in a turn stay text', async () => {
  const { run } = project({ ...UPGRADE, 'transcripts/one.jsonl': session('one', human('walrus\u001b[2J\nNotes')) });
  expect((await run('search memory walrus')).stdout).toContain('    walrus\\u001b[2J Notes\n');
});

test('with no hit it says so, and that there were no transcripts', async () => {
  const { stdout } = await project({ 'memory/a.md': 'A note.\n' }).run('search memory walrus');
  expect(stdout).toMatch(/^Nothing matches.*No transcripts were found/s);
});

test.each([
  ['zurich', 'Zürich'],
  ['Zürich', 'ZURICH'],
  ['zürich', 'Zürich'.normalize('NFD')],
  ['lodz', 'Łódź'],
  ['αθηνα', 'Αθήνα'],
  ['da nang', 'Đà Nẵng'],
])('%s finds %s, in notes and in turns', async (typed, written) => {
  const text = `The office is in ${written}.`;
  const { run } = project({ 'memory/a.md': `Café\n\n${text}\n`, 'transcripts/one.jsonl': session('one', human(text)) });
  expect((await run(['search', 'memory', typed, '--json'])).json()).toMatchObject({
    notes: [{ file: 'a.md', line: 3 }],
    turns: [{ excerpt: text.normalize() }],
  });
});

test('a mark that makes another letter is no accent', async () => {
  const { run } = project({ 'memory/a.md': 'パン\n' });
  expect((await run(['search', 'memory', 'ハン', '--json'])).json().notes).toEqual([]);
});
