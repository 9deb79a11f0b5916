import { join } from 'node:path';
import { loadConfig } from '../../src/config/config.ts';
import { tempDir } from '../support/files.ts';

export const SHOP = 'namespaces:\n  shop: { memory: ./shop/memory }\n';

export const memories = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/MEMORY.md`, '# Memory\n']));

/** A home folder with a config in it. */
export function configured(yaml, files = {}) {
  const dir = tempDir({ 'memdream.yaml': yaml, ...files });
  return { dir, at: (path) => join(dir, path), load: () => loadConfig(undefined, dir, { HOME: dir }) };
}
