import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { shippedFile } from '../../src/package.ts';

const STATIC_IMPORT = /^(?:import|export) (?!type )[^;]*?from '([^']+)';/gm;

test('the hook loads no parser, no pass and no process spawner until it needs one', () => {
  const loaded = new Set([shippedFile('src', 'cli', 'hook.ts')]);
  const isOwn = (name) => name.endsWith('.ts');
  for (const file of loaded) {
    for (const [, name] of isOwn(file) ? readFileSync(file, 'utf8').matchAll(STATIC_IMPORT) : [])
      loaded.add(isOwn(name) ? join(dirname(file), name) : name);
  }
  expect([...loaded].filter((name) => /[\\/]src[\\/](?:passes|memory|state|dream|actions)[\\/]/.test(name))).toEqual(
    [],
  );
  expect([...loaded].filter((name) => !isOwn(name)).sort()).toEqual([
    'env-paths',
    'node:crypto',
    'node:events',
    'node:fs',
    'node:os',
    'node:path',
    'picocolors',
  ]);
});
