import { expect } from 'vitest';

/**
 * Fails a fast test that needs the build, Redis or a browser, even on a machine that has them, so that `npm run
 * test:fast` keeps working on a fresh clone.
 */
export function onlyInSlowTests(need) {
  if (/\.slow\.test\.ts$/.test(expect.getState().testPath)) return;
  throw new Error(`This test needs ${need}. Move it to a file whose name ends in .slow.test.ts.`);
}
