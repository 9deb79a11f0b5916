import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { erase } from '../../src/actions/erase.ts';
import { forget } from '../../src/actions/forget.ts';
import { pause, resume } from '../../src/actions/pause.ts';
import { SHOP, UPGRADE, UPGRADED, WE_UPGRADED } from '../dream/shop.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { namespaceAt, OFFLINE, opened } from '../support/namespace.ts';
import { filesWith, sent } from './person.ts';

const SECRET = 'My quokka is called Pip and it eats leaves.';
const PROMPT = { role: 'system', content: 'Be helpful. '.repeat(60) };
const line = (message) => `${JSON.stringify(message)}\n`;

/** Projects that share a state root. Their logs have no ids or times, and all begin with one system prompt. */
function site() {
  const root = tempDir();
  const path = (...parts) => join(root, ...parts);
  const at = (name, logs = `${name}/logs`) => namespaceAt(path(name, 'memory'), path(logs), path('state'));
  const say = (name, content, log = 'chat.jsonl') => {
    const file = path(name, 'logs', log);
    mkdirSync(dirname(file), { recursive: true });
    appendFileSync(file, (existsSync(file) ? '' : line(PROMPT)) + line({ role: 'user', content }));
  };
  const add = (name, said = `${WE_UPGRADED}.`) => {
    writeFiles(path(name, 'memory'), SHOP);
    say(name, said);
    return at(name);
  };
  const rename = (from, to) => {
    mkdirSync(dirname(path(to)), { recursive: true });
    renameSync(path(from), path(to));
  };
  const copy = (from, to) => cpSync(path(from), path(to), { recursive: true });
  const remove = (name) => rmSync(path(name), { recursive: true });
  return { path, at, say, add, rename, copy, remove };
}

/** Each moves project `a`, and returns its namespace afterwards. */
const MOVES = {
  'the project is renamed': (s) => s.rename('a', 'b') ?? s.at('b'),
  'only the memory moves': (s) => s.rename('a/memory', 'b/memory') ?? s.at('b', 'a/logs'),
  'only the logs move': (s) => s.rename('a/logs', 'old/logs') ?? s.at('a', 'old/logs'),
  'the project goes to another disk': (s) => s.copy('a', 'disk/a') ?? s.remove('a') ?? s.at('disk/a'),
  'the logs are renamed and gzipped': (s) => {
    for (const [name, text] of Object.entries(readFiles(s.path('a/logs')))) {
      writeFileSync(s.path('a/logs', `2026-${name}.gz`), gzipSync(text));
      s.remove(`a/logs/${name}`);
    }
    return s.at('a');
  },
};
const COPY = (s) => s.copy('a', 'b') ?? s.at('b');

const sayBoth = (s) => s.say('a', SECRET) ?? s.say('a', SECRET, 'second.jsonl');
const DECISIONS = {
  'a pause that ended': async (s) => {
    await pause(opened(s.at('a')));
    sayBoth(s);
    await resume(opened(s.at('a')));
  },
  'a pause that goes on': async (s) => {
    await pause(opened(s.at('a')));
    sayBoth(s);
  },
  'an erasure': async (s) => {
    sayBoth(s);
    await erase(opened(s.at('a')));
    s.remove('a/memory');
    writeFiles(s.path('a/memory'), SHOP);
  },
  'a forget': async (s) => {
    sayBoth(s);
    s.at('a').write({ 'pet.md': `${SECRET}\n` });
    await forget(opened(s.at('a')), 'pet.md');
  },
};

describe.each(Object.entries(DECISIONS))('%s', (_, decide) => {
  test.each(Object.entries({ ...MOVES, 'the project is copied': COPY }))('holds when %s', async (_, move) => {
    const s = site();
    s.add('a');
    await decide(s);
    const moved = move(s);
    expect(sent(await moved.dream())).not.toContain('quokka');
    await resume(opened(moved));
    writeFiles(moved.logs, { 'new.jsonl': line(PROMPT) + line({ role: 'user', content: 'Said afterwards.' }) });
    const text = sent(await moved.dream({}, { full: true }));
    expect(text).toContain('Said afterwards.');
    expect(text).not.toContain('quokka');
  });

  test('does not touch a tenant with the same starter notes and system prompt, even once its owner is deleted', async () => {
    const s = site();
    s.add('a');
    await decide(s);
    expect(sent(await s.add('b', 'Bob speaks.').dream())).toContain('Bob speaks.');
    s.remove('a');
    expect(sent(await s.add('c', 'Cyd speaks.').dream())).toContain('Cyd speaks.');
  });
});

describe.each(Object.entries(MOVES))('when %s', (_, move) => {
  test('nothing is paid for again, and the run can be undone', async () => {
    const s = site();
    await s.add('a').dream(UPGRADE);
    const moved = move(s);
    const before = readFiles(s.path('state'));
    expect(opened(moved).store.runIds()).toEqual([1]);
    expect(readFiles(s.path('state'))).toEqual(before);

    await moved.dream({}, OFFLINE);
    moved.store.replies.clear();
    expect((await moved.dream(UPGRADE)).prompts).toEqual([]);
    await moved.undo('1');
    expect(moved.notes()).toEqual(SHOP);
    await moved.dream(UPGRADE, { full: true });
    expect(moved.notes()).toEqual(SHOP);
    expect(readdirSync(s.path('state')).filter((name) => name.includes('memory'))).toHaveLength(1);
  });

  test.each(['a recorded home', 'none, as the first release left it'])('a pause goes on, with %s', async (home) => {
    const s = site();
    const a = s.add('a');
    await a.dream(UPGRADE);
    await pause(opened(a));
    if (home !== 'a recorded home') {
      const { folderIds: _ids, ...choices } = JSON.parse(a.stateFiles()['consent.json']);
      writeFiles(a.store.dir, { 'consent.json': JSON.stringify(choices) });
      for (const path of [join(a.store.dir, 'home.json'), s.path('state/consent')]) rmSync(path, { recursive: true });
    }
    const moved = opened(move(s));
    expect([moved.isPaused(), moved.store.runIds()]).toEqual([true, [1]]);
  });
});

test('a copy inherits nothing, even after the original is renamed, and what it gains is read', async () => {
  const s = site();
  await s.add('a').dream(UPGRADE);
  await pause(opened(s.at('a')));
  s.say('a', SECRET);
  s.copy('a', 'b');
  s.copy('a', 'c');
  s.say('b', 'Only in the copy.');
  const text = sent(await s.at('b').dream());
  expect([text.includes('Only in the copy.'), text.includes('quokka')]).toEqual([true, false]);

  s.rename('a', 'z');
  expect([opened(s.at('c')).isPaused(), opened(s.at('c')).store.runIds()]).toEqual([false, []]);
  expect(sent(await s.at('c').dream())).not.toContain('quokka');
  expect([opened(s.at('z')).isPaused(), s.at('z').notes()]).toEqual([true, UPGRADED]);
});

test("a new tenant inherits nothing of a deleted one's history", async () => {
  const s = site();
  await s.add('a').dream(UPGRADE);
  s.remove('a');
  expect(opened(s.add('b', 'Bob speaks.')).store.runIds()).toEqual([]);
  writeFiles(s.path('c/memory'), SHOP);
  expect(opened(s.at('c')).store.runIds()).toEqual([]);
});

test("a new tenant under a renamed tenant's old name inherits nothing", async () => {
  const s = site();
  await s.add('a').dream(UPGRADE);
  await pause(opened(s.at('a')));
  s.rename('a', 'z');
  const now = Date.now();
  await expect.poll(Date.now, { interval: 5 }).toBeGreaterThan(now + 20);
  const tenants = [s.add('a', 'Bob speaks.'), s.at('z')].map((tenant) => opened(tenant));
  expect(tenants.map((each) => [each.isPaused(), each.store.runIds()])).toEqual([
    [false, []],
    [true, [1]],
  ]);
});

test('a memory on another disk is undone without its logs', async () => {
  const s = site();
  await s.add('a').dream(UPGRADE);
  s.copy('a/memory', 'b/memory');
  s.remove('a');
  await s.at('b').undo();
  expect(s.at('b').notes()).toEqual(SHOP);
});

test('an erased memory stays erased and paused after a rename, and its tombstone names nothing', async () => {
  const s = site();
  await pause(opened(s.add('quokka', SECRET)));
  await erase(opened(s.at('quokka')));
  s.remove('quokka/memory');
  mkdirSync(s.path('quokka/memory'));
  s.rename('quokka', 'b');
  const moved = opened(s.at('b'));
  expect([moved.isPaused(), moved.store.isErased()]).toEqual([true, true]);
  expect(Object.keys(readFiles(s.path('state')))).toEqual(['audit.jsonl', expect.stringMatching(/^erased\//)]);
  for (const word of ['quokka', s.path()]) expect(filesWith(word, s.path('state'))).toEqual([]);
});

describe('consent outlasts', () => {
  async function paused() {
    const s = site();
    const a = s.add('a');
    await a.dream(UPGRADE);
    await resume(opened(a));
    const backup = readFileSync(join(a.store.dir, 'consent.json'));
    await pause(opened(a));
    s.say('a', SECRET);
    return { s, a, backup, file: join(a.store.dir, 'consent.json') };
  }
  async function expectStillWithheld({ s, a }) {
    expect(opened(s.at('a')).isPaused()).toBe(true);
    await resume(opened(a));
    s.say('a', 'Said afterwards.');
    const text = sent(await a.dream({}, { full: true }));
    expect([text.includes('Said afterwards.'), text.includes('quokka')]).toEqual([true, false]);
  }

  test.each(
    Object.entries({
      'a damaged record': ({ file }) => writeFileSync(file, '{"form'),
      'an emptied record': ({ file }) => writeFileSync(file, '{"format":1,"silences":[],"turns":[]}'),
      'a deleted record': ({ file }) => rmSync(file),
      'an old backup': ({ file, backup }) => writeFileSync(file, backup),
      'a removed state directory': ({ a }) => rmSync(a.store.dir, { recursive: true }),
      'a damaged copy': ({ a }) => writeFileSync(a.store.place.own.consentCopy, ''),
    }),
  )('%s', async (_, harm) => {
    const world = await paused();
    harm(world);
    await expectStillWithheld(world);
  });

  test('the advice for two damaged records', async () => {
    const world = await paused();
    for (const path of [world.file, world.a.store.place.own.consentCopy]) writeFileSync(path, '');
    await expect(world.a.dream()).rejects.toThrow('run `memdream pause`');
    await pause(opened(world.a));
    await expectStillWithheld(world);
  });

  test('the advice for a damaged tombstone', async () => {
    const world = await paused();
    await erase(opened(world.a));
    writeFileSync(world.a.store.place.own.tombstone, '');
    await expect(world.a.dream()).rejects.toThrow('run `memdream pause`');
    await pause(opened(world.a));
    await expectStillWithheld(world);
  });

  test('the advice for a damaged state.json, as does the history', async () => {
    const world = await paused();
    const file = join(world.a.store.dir, 'state.json');
    writeFileSync(file, '{');
    await expect(world.a.dream()).rejects.toThrow('rename it to state.json.damaged');
    renameSync(file, `${file}.damaged`);
    await expectStillWithheld(world);
    await world.a.undo('1');
    expect([world.a.notes(), existsSync(`${file}.damaged`)]).toEqual([SHOP, false]);
  });
});
