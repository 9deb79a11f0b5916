import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

/** Test files that need the build, Redis or a browser, or that take many seconds. */
const SLOW = 'test/**/*.slow.test.ts';

export const common = {
  setupFiles: ['test/support/isolate.ts'],
  alias: { 'env-paths': fileURLToPath(new URL('test/support/env-paths.ts', import.meta.url)) },
  // A worker loads the source once, for all its files. So a test puts back whatever it changes, and calls no vi.mock.
  isolate: false,
  // Many tests wait for a process or a server, so they gain from more workers than cores.
  maxWorkers: 3,
  testTimeout: 240_000,
  hookTimeout: 120_000,
  // The default of one second is too short for a busy machine. A poll that succeeds does not wait for this.
  expect: { poll: { timeout: 60_000 } },
};

export default defineConfig({
  test: {
    ...common,
    projects: [
      { extends: true, test: { name: 'fast', include: ['test/**/*.test.ts'], exclude: [SLOW, 'test/corpus/**'] } },
      { extends: true, test: { name: 'slow', include: [SLOW] } },
    ],
  },
});
