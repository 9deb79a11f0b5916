import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { LockedError, withLock } from '../../src/store/lock.ts';
import { tempDir, writeFiles } from '../support/files.ts';

const lockPath = () => join(tempDir(), 'lock');
const tryLock = (path) => withLock(path, async () => 'taken', { waitMs: 0 });

function age(path, seconds) {
  const time = new Date(Date.now() - seconds * 1000);
  for (const name of [...readdirSync(path), '.']) utimesSync(join(path, name), time, time);
}

test('holders take turns, and leave nothing behind', async () => {
  const path = lockPath();
  const events = [];
  const work = async (lock) => {
    events.push('in');
    await sleep(5);
    lock.assertHeld();
    events.push('out');
  };
  await Promise.all([1, 2, 3].map(() => withLock(path, work)));
  expect(events).toEqual(['in', 'out', 'in', 'out', 'in', 'out']);
  expect(readdirSync(dirname(path))).toEqual([]);
});

test('work that throws frees the lock', async () => {
  const path = lockPath();
  await expect(withLock(path, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  expect(await tryLock(path)).toBe('taken');
});

test('a busy holder keeps the lock, and a killed one loses it at once', async () => {
  const path = lockPath();
  const script = `import { withLock } from './src/store/lock.ts';
    import { writeSync } from 'node:fs';
    await withLock(${JSON.stringify(path)}, async () => {
      writeSync(1, 'held');
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    });`;
  const child = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  age(path, 60);
  await expect(tryLock(path)).rejects.toThrow(LockedError);
  child.kill('SIGKILL');
  await once(child, 'exit');
  age(path, 0);
  expect(await tryLock(path)).toBe('taken');
});

test("another host's lock is taken only once it is stale", async () => {
  const path = lockPath();
  writeFiles(path, { 'otherhost-1-1-token': '' });
  await expect(tryLock(path)).rejects.toThrow(/Another memdream is working/);
  age(path, 11);
  expect(await tryLock(path)).toBe('taken');
});

test("a holder that was taken over is told, and does not free its successor's lock", async () => {
  const path = lockPath();
  let successor = Promise.resolve();
  let finish = () => {};
  await withLock(path, async (first) => {
    age(path, 3600);
    await new Promise((taken) => {
      successor = withLock(path, async (second) => {
        await new Promise((resolve) => {
          finish = resolve;
          taken();
        });
        second.assertHeld();
      });
    });
    expect(() => first.assertHeld()).toThrow(/taken over/);
  });
  await expect(tryLock(path)).rejects.toThrow(LockedError);
  finish();
  await successor;
});

test('a removed directory is noticed, and not made again', async () => {
  const path = lockPath();
  await withLock(path, async (lock) => {
    rmSync(dirname(path), { recursive: true });
    expect(() => lock.assertHeld()).toThrow(/removed/);
  });
  await expect(tryLock(path)).rejects.toThrow(/Cannot lock .*ENOENT/);
  expect(existsSync(dirname(path))).toBe(false);
});
