import { defineConfig } from 'vitest/config';
import base from './vitest.config.ts';

/** Checks on real memory folders and transcripts, which are other people's data and not in this repository. */
export default defineConfig({ test: { ...base.test, include: ['test/corpus/**/*.test.ts'], exclude: [] } });
