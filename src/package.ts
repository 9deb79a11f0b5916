import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const VERSION: string = require('memdream/package.json').version;

/** The path of a file shipped with the package, such as a prompt. It works from both `src/` and `dist/`. */
export function shippedFile(...parts: string[]): string {
  return join(dirname(require.resolve('memdream/package.json')), ...parts);
}
