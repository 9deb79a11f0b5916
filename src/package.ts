import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

const require = createRequire(import.meta.url);

export const VERSION: string = require('memdream/package.json').version;

/** A file shipped with the package, such as a prompt. The same from `src/` and from `dist/`. */
export function shippedFile(...parts: string[]): string {
  return join(dirname(require.resolve('memdream/package.json')), ...parts);
}
