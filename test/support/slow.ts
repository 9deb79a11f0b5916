import { expect } from 'vitest';

/** Keeps `npm run test:fast` free of what a fresh clone lacks, even on a machine that has it. */
export function onlyInSlowTests(need) {
  if (/\.slow\.test\.ts$/.test(expect.getState().testPath)) return;
  throw new Error(`This test needs ${need}. Move it to a file whose name ends in .slow.test.ts.`);
}
