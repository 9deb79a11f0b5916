import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MemdreamError } from '../../src/errors.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { allOrSome, figure } from './size.ts';
import { tempTenant } from './tenant.ts';

const reshaped = (change) => (text) => JSON.stringify(change(JSON.parse(text)));
const DAMAGE = {
  truncated: (text) => text.slice(0, text.length >> 1),
  zeroed: (text) => '\0'.repeat(text.length),
  'of the wrong shape': reshaped(({ format, ...rest }) => ({
    format,
    ...Object.fromEntries(Object.keys(rest).map((key) => [key, [null]])),
  })),
  'of a newer format': reshaped((record) => ({ ...record, format: 2 })),
};
const FILES = ['state.json', 'runs/1.json', 'undo/1.json', 'allowance.json', '../allowance.json', 'pending.json'];

/** A namespace that has dreamed once and now waits for a batch has every kind of record. */
async function lived() {
  const shop = await tempTenant();
  await shop.dream();
  writeFiles(shop.dir, { 'chats/later.jsonl': session('later', human('Is staging up?', '2026-11-12T12:00:00Z')) });
  await shop.advance({ batch: true });
  const printed = (line) => async () => {
    const { stdout, stderr } = await shop.run(`${line} --json`);
    // A failure of the system, such as a missing file, is no refusal that names the damage.
    expect(stderr, line).not.toContain('Check the disk space');
    return stdout + stderr;
  };
  const commands = {
    check: printed('check shop'),
    log: printed('log shop'),
    report: printed('report shop'),
    'report --all': printed('report --all'),
    review: printed('review shop'),
    why: printed('why shop staging.md'),
    undo: printed('undo shop'),
    run: printed('run shop'),
    'run --all': printed('run --all'),
    "a worker's dream": () => shop.dream({ batch: true }).then(() => '', refusal),
  };
  return { shop, commands, restore: shop.snapshot() };
}

/** Any other error than a refusal fails the test. */
function refusal(error) {
  if (error instanceof MemdreamError) return error.message;
  throw error;
}

describe.each(FILES)('%s', (file) => {
  const kinds = Object.entries(DAMAGE);
  const damages = allOrSome(kinds.length, 1).map((n) => kinds[(n + FILES.indexOf(file)) % kinds.length]);
  test.each(damages)('%s, is named and never overwritten', async (kind, damage) => {
    const { shop, commands, restore } = await lived();
    const path = join(shop.store().dir, file);
    const damaged = damage(readFileSync(path, 'utf8'));
    const named = [];
    for (const [name, command] of Object.entries(commands)) {
      restore();
      writeFileSync(path, damaged);
      const output = await command();
      expect.soft(readFiles(shop.state)[relative(shop.state, path)], name).toBe(damaged);
      expect.soft(output, name).not.toContain('bug in memdream');
      if (output.includes(`${path} ${kind.includes('newer') ? 'was written by a newer' : 'is damaged'}`))
        named.push(name);
    }
    expect(named).not.toEqual([]);
    figure(`${file} ${kind}: ${named.join(', ')}`);
  });
});

test('damaged caches are rebuilt without a word, unless they are of a newer format', async () => {
  const { shop, commands } = await lived();
  const { dir } = shop.store();
  const caches = ['summary.json', 'attempt.json', 'pin.json', 'home.json'];
  for (const name of caches) writeFileSync(join(dir, name), '{"cut');
  for (const name of ['report --all', "a worker's dream"])
    expect(await commands[name](), name).not.toContain('damaged');
  expect(caches.filter((name) => readFiles(dir)[name] === '{"cut')).toEqual([]);

  writeFileSync(join(dir, 'attempt.json'), '{"format":2}');
  expect(await commands["a worker's dream"]()).toContain('was written by a newer');
});

test('deleting each damaged file, as its message advises, lets the next dream finish', async () => {
  const { shop, commands, restore } = await lived();
  const needs = {
    'runs/1.json': 'log',
    'undo/1.json': 'undo',
    'allowance.json': "a worker's dream",
    'pending.json': "a worker's dream",
    'audit-key.json': 'undo',
  };
  for (const [file, command] of Object.entries(needs)) {
    restore();
    const path = join(shop.store().dir, file);
    if (file !== 'pending.json') rmSync(join(shop.store().dir, 'pending.json'));
    writeFileSync(path, '');
    expect(await commands[command](), file).toContain(
      `${path} is damaged, and was left as it is. Restore it from a backup, or delete it`,
    );
    rmSync(path);
    expect((await shop.dream()).complete, file).toBe(true);
  }
});

test.each(['state.json', 'runs/1.json'])('%s with any one field missing is named, or does no harm', async (file) => {
  const { shop, commands, restore } = await lived();
  const path = join(shop.store().dir, file);
  const record = JSON.parse(readFileSync(path, 'utf8'));
  for (const key of Object.keys(record)) {
    restore();
    writeFileSync(path, JSON.stringify({ ...record, [key]: undefined }));
    for (const name of ['log', 'report']) expect(await commands[name](), key).not.toContain('bug in memdream');
  }
});

test('a damaged reply is asked for again, and a damaged line of the spend log is passed over', async () => {
  const { shop, commands } = await lived();
  const { dir, spending } = shop.store();
  const paid = spending.payments();
  const replies = Object.keys(readFiles(dir)).filter((path) => path.startsWith('replies/'));
  writeFiles(dir, Object.fromEntries(replies.map((path) => [path, '\0\0'])));
  writeFiles(dir, { 'spend.jsonl': `{"time":"\0\0}}${readFiles(dir)['spend.jsonl']}` });

  expect(shop.store().spending.payments()).toEqual(paid);
  expect(JSON.parse(await commands.report()).notes).toHaveLength(3);
  expect(shop.store().replies.get(replies[0].slice('replies/'.length, -'.json'.length))).toBeUndefined();
});
