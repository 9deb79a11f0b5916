import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { commit } from '../../src/store/commit.ts';
import { failWrite, watchingWrites } from '../support/faults.ts';
import { readFiles } from '../support/files.ts';
import { indexed, OFFLINE, tempNamespace } from '../support/namespace.ts';
import { AFTER, BEFORE, PLAN, storeBefore } from '../support/store-paths.ts';
import { figure, LONG } from './size.ts';

const AGENT = fileURLToPath(new URL('busy-agent.mjs', import.meta.url));
const FILES = ['MEMORY.md', 'deploy.md', 'oncall.md'];
const DREAMS = LONG ? 1000 : 25;
/** Then the folder is begun again, so that it stays the size of a real one. */
const DREAMS_A_FOLDER = 25;
const TIMEOUT = { timeout: 1_800_000 };

/** Each dream repairs a link in every file that the agent is writing to. */
async function dreamBeside(way) {
  const shop = tempNamespace(
    indexed({ 'deploy.md': 'Deploys.\n', 'oncall.md': 'Who is on call.\n', 'staging.md': 'Staging.\n' }),
  );
  const agent = spawn(process.execPath, [AGENT, way, ...FILES.map((file) => join(shop.memory, file))]);
  onTestFinished(() => void agent.kill());
  await once(agent.stdout, 'readable');
  const output = text(agent.stdout);

  let [gaveUp, took] = [0, 20];
  for (let round = 0, dreams = 0; dreams < DREAMS_A_FOLDER; round++) {
    expect(round, 'too few dreams change every file').toBeLessThan(DREAMS_A_FOLDER * 4);
    for (const file of FILES) shop.append(file, `- Step ${round} of ${file} is tried on [[stagin]].\n`);
    // Lines that came faster than this machine can plan would only starve the dream.
    agent.stdin.write(`${took * 0.7}\n`);
    const began = performance.now();
    const run = await shop.dream({}, OFFLINE).catch((error) => {
      expect(error.message).toContain('keeps changing, so nothing was written');
      gaveUp++;
    });
    took = performance.now() - began;
    const changed = run?.changes.flatMap(({ diffs }) => diffs.map(({ path }) => path)) ?? [];
    if (FILES.every((file) => changed.includes(file))) dreams++;
  }
  agent.stdin.end();
  const lines = Number(await output);
  expect(lines).toBeGreaterThan(FILES.length);
  expect(Object.keys(shop.notes()).filter((path) => path.includes('.memdream-'))).toEqual([]);
  const found = Object.values(shop.notes()).flatMap((note) => note.match(/^- Fact \d+ stands\.$/gm) ?? []);
  return { lines, gaveUp, lost: lines - new Set(found).size, doubled: found.length - new Set(found).size };
}

async function tally(way) {
  const total = { lines: 0, gaveUp: 0, lost: 0, doubled: 0 };
  for (let dreams = 0; dreams < DREAMS; dreams += DREAMS_A_FOLDER) {
    for (const [key, count] of Object.entries(await dreamBeside(way))) total[key] += count;
  }
  figure(`${way}, ${DREAMS} dreams: ${JSON.stringify(total)}`);
  return total;
}

test('a process that appends throughout the dreams loses no line', TIMEOUT, async () => {
  expect(await tally('append')).toMatchObject({ lost: 0, doubled: 0 });
});

test('a process that saves by rename loses a save only between two system calls', TIMEOUT, async () => {
  const { lost, doubled } = await tally('rename');
  expect(doubled).toBe(0);
  expect(lost).toBeLessThanOrEqual(2 + DREAMS / 100);
});

test('a note that is replaced while it is being linked counts as a race, and nothing changes', () => {
  const paths = storeBefore();
  const { result } = watchingWrites(
    (name, args) => name === 'linkSync' && args[0].endsWith('deploy.md') && failWrite('link', args, 'ENOENT'),
    () => commit(paths, PLAN),
  );
  expect(result).toEqual({ raced: 'deploy.md' });
  expect(readFiles(paths.memory)).toEqual(BEFORE.notes);
});

test.each(['deploy.md', 'old/copy.md'])(
  'a line to %s, opened before the commit, is kept until its last look',
  (note) => {
    const paths = storeBefore();
    const fd = openSync(join(paths.memory, note), 'a');
    watchingWrites(
      (name, [, to]) => name === 'renameSync' && to.endsWith('state.json') && writeSync(fd, 'Late.\n'),
      () => commit(paths, PLAN),
    );
    closeSync(fd);
    expect(readFiles(paths.memory)).toEqual({
      ...AFTER.notes,
      [note]: `${AFTER.notes[note] ?? BEFORE.notes[note]}Late.\n`,
    });
  },
);
