import { existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HookDreams } from '../../src/agent/hook-dreams.ts';
import { tempNamespace } from '../support/namespace.ts';

function hookDreams() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const { store } = tempNamespace();
  store.create();
  const later = (hours) => vi.setSystemTime(Date.now() + hours * 3_600_000);
  return { store, later, dreams: new HookDreams(store), dream: vi.fn(async () => undefined) };
}

test('sessions that end together or soon after ask for one dream', async () => {
  const { dreams, dream, later } = hookDreams();
  await Promise.all(Array.from({ length: 5 }, () => dreams.ask(6, dream)));
  later(5.9);
  await dreams.ask(6, dream);
  expect(dream).toHaveBeenCalledTimes(1);
  later(0.2);
  await dreams.ask(6, dream);
  expect(dream).toHaveBeenCalledTimes(2);
  expect(await dreams.takeTrouble()).toBeUndefined();
});

test('a failure is told once, without its text, and is not retried early', async () => {
  const { dreams, dream } = hookDreams();
  await dreams.ask(6, () => Promise.reject(new TypeError('walrus')));
  expect(await dreams.takeTrouble()).toMatch(/^A bug in memdream \(TypeError(?!.*walrus)/);
  expect(await dreams.takeTrouble()).toBeUndefined();
  await dreams.ask(6, dream);
  expect(dream).not.toHaveBeenCalled();
});

test('a dream that never ends is told of', async () => {
  const { dreams, later } = hookDreams();
  await new Promise((started) => dreams.ask(6, () => new Promise(started)));
  expect(await dreams.takeTrouble()).toBeUndefined();
  later(2);
  expect(await dreams.takeTrouble()).toContain('has not ended');
});

test('an erasure during the dream leaves no state behind', async () => {
  const { dreams, store } = hookDreams();
  await dreams.ask(6, async () => rmSync(store.dir, { recursive: true }));
  expect(existsSync(store.dir)).toBe(false);
});
