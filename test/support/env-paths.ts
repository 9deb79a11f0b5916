import { homedir } from 'node:os';
// The package is imported by path, because vitest.config.ts aliases its name to this file.
import envPaths from '../../node_modules/env-paths/index.js';

const firstHome = homedir();

/**
 * env-paths reads the home folder only once, when it loads. Tests in one process use different home folders, so this
 * wrapper follows the current `HOME`.
 */
export default function followingHome(name, options) {
  const paths = Object.entries(envPaths(name, options));
  return Object.fromEntries(paths.map(([kind, path]) => [kind, path.replace(firstHome, homedir())]));
}
