import { defineConfig } from 'vitest/config';
import { common } from './vitest.config.ts';

/** Checks on real memory folders and transcripts, which are other people's data and not in this repository. */
export default defineConfig({ test: { ...common, include: ['test/corpus/**/*.test.ts'] } });
