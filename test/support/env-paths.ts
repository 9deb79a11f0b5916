import { homedir } from 'node:os';
// By its path, because vitest.config.ts gives this file the package's name.
import envPaths from '../../node_modules/env-paths/index.js';

const firstHome = homedir();

/** env-paths reads the home folder once, as it loads. The tests of one process have many, so this follows `HOME`. */
export default function followingHome(name, options) {
  const paths = Object.entries(envPaths(name, options));
  return Object.fromEntries(paths.map(([kind, path]) => [kind, path.replace(firstHome, homedir())]));
}
