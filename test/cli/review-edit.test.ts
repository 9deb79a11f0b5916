import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { editAndSave } from '../../src/cli/editor.ts';
import { goThrough } from '../../src/cli/review-session.ts';
import { paintFor } from '../../src/report/terminal.ts';
import { NOTES, STAGING, withDoubt, withHeld } from '../actions/deciding.ts';
import { memdream } from '../support/cli.ts';
import { tempDir } from '../support/files.ts';
import { opened } from '../support/namespace.ts';

/** An editor command with arguments. Each time that it is started, it applies the next of `turns` to the text. */
function editor(...turns) {
  const script = `const fs = require('fs'), count = __filename + '.count';
    fs.appendFileSync(count, '.');
    const [, , , file] = process.argv, turn = [${turns.join(',')}][fs.statSync(count).size - 1];
    fs.writeFileSync(file, turn(fs.readFileSync(file, 'utf8')));`;
  return `"${process.execPath}" "${join(tempDir({ 'my editor.cjs': script }), 'my editor.cjs')}" --wait`;
}

function useEditor(...turns) {
  vi.stubEnv('VISUAL', editor(...turns));
  onTestFinished(() => void vi.unstubAllEnvs());
}

function run(shop, [command, ...rest], env = {}) {
  return memdream([command, shop.memory, ...rest, '--state', shop.stateRoot], {
    env: { VISUAL: '', EDITOR: '', ...env },
  });
}

const TO_16 = "(text) => text.replace('17', '16')";

test.each([
  ['as it is', '(text) => text'],
  ['with a BOM and CRLF', "(text) => '\\ufeff' + text.replaceAll('\\n', '\\r\\n')"],
  ['without the help', "(text) => text.replace(/<!-- memdream: nothing.*/s, '')"],
])('--edit saves a file that the editor wrote %s, and `why` and `log` name the person', async (_, save) => {
  const shop = await withHeld();
  const EDITOR = editor(`(text) => (${save})(text.replace('17', '16').replace('the database', 'Postgres'))`);
  expect((await run(shop, ['review', '--edit', shop.id], { EDITOR })).code).toBe(0);
  expect(shop.notes()).toEqual({
    ...NOTES,
    'MEMORY.md': NOTES['MEMORY.md'].replace('the database', 'Postgres'),
    'staging.md': STAGING.replace('15', '16'),
  });
  expect((await run(shop, ['why', 'staging'])).stdout).toMatch(/Verified by a person in a review.*A person edited/s);
  expect((await run(shop, ['log'])).stdout).toContain('correction edited by a person');
});

test.each([
  ['no editor', () => '', /Set VISUAL or EDITOR/],
  ['an editor that fails', () => `"${process.execPath}" -e "process.exit(3)"`, /ended with status 3/],
  ['an editor that changes nothing', () => editor('(text) => text'), /not changed.*code --wait/],
])('with %s, the change stays held', async (_, command, message) => {
  const shop = await withHeld();
  const { code, stderr } = await run(shop, ['review', '--edit', shop.id], { EDITOR: command() });
  expect([code, shop.notes(), (await shop.queue()).length]).toEqual([2, NOTES, 1]);
  expect(stderr).toMatch(message);
});

test('a refused edit is kept in a file, which an export has, until its note is forgotten', async () => {
  const shop = await withHeld();
  const EDITOR = editor("(text) => text.replace('17', '16').replace(/<!-- memdream: the line.*/, '')");
  const { stderr } = await run(shop, ['review', '--edit', shop.id], { EDITOR });
  const [, file] = /is gone\. Put it back.*\nWhat you typed is kept in (.*)\.\n/.exec(stderr);
  expect(readFileSync(file, 'utf8')).toContain('Postgres 16');
  expect(shop.notes()).toEqual(NOTES);
  expect(file).toContain(shop.store.dir);
  expect((await run(shop, ['export'])).stdout).toContain('Postgres 16');
  await run(shop, ['forget', 'staging']);
  expect(existsSync(dirname(file))).toBe(false);
});

test('a rejected change is exported with its quote and the turns around it', async () => {
  const shop = await withHeld();
  await shop.decide({ reject: [shop.id] });
  expect((await run(shop, ['export'])).stdout).toMatch(/were rejected.*We upgraded.*What is new\?.*## Edits/s);
});

test('after a refusal the editor opens on what was typed, also if the note has changed meanwhile', async () => {
  const shop = await withHeld();
  useEditor(
    "(text) => text.replace('17', '16').replace('(staging.md)', '(nowhere.md)')",
    "(text) => text.replace('(nowhere.md)', '(staging.md)')",
    "(text) => text.replace('17', /You had typed.*Postgres (\\d+)/s.exec(text)[1])",
  );
  const refusals = [];
  await editAndSave(opened(shop), shop.id, async (refusal) => {
    if (refusals.push(refusal) === 1) shop.append('staging.md', 'More.\n');
    return true;
  });
  expect(refusals).toEqual([expect.stringContaining('must still begin'), expect.stringContaining('has changed')]);
  expect(shop.notes()['staging.md']).toBe(`${STAGING.replace('15', '16')}More.\n`);
});

test.each([
  ['Edit, then accept', withHeld, 3, /Postgres 16/],
  ['Still true', withDoubt, 1, /Postgres 15/],
  ['Archive', withDoubt, 3, /^gone$/],
])('on a terminal, "%s" decides', async (_, setUp, position, text) => {
  const shop = await setUp();
  useEditor(TO_16);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const [input, output] = [new PassThrough(), new PassThrough()];
  const keys = [`${'\u001b[B'.repeat(position)}\r`];
  output.on('data', (shown) => {
    if (String(shown).includes(' 1 of 1') && keys.length > 0) setImmediate((key) => input.write(key), keys.pop());
  });
  const view = { paint: paintFor({}, {}), target: 'shop' };
  await goThrough({ opened: opened(shop), view }, await shop.queue(), { input, output });
  expect(await shop.queue()).toEqual([]);
  expect(shop.notes()['staging.md'] ?? 'gone').toMatch(text);
});

test('the commands that the report and the list name settle a doubt', async () => {
  const shop = await withDoubt();
  expect((await run(shop, ['report'])).stdout).toMatch(/Confirm, edit or archive 1 note in doubt +memdream review /);
  const [, flag, id] = /Still true +memdream review .* (\S+) (\S+)\n/.exec((await run(shop, ['review'])).stdout);
  expect((await run(shop, ['review', flag, id, '--archive', 'tags'])).stdout).toContain(
    '2 changes: still true, archived',
  );
  expect((await run(shop, ['review', '--json'])).json()).toEqual({ held: [], doubts: [] });
});
