// Fails when a file imports from a layer above its own, when a pure folder touches the file system, or when code
// outside the passes compares a finding's rule with a name. `npm run lint` runs it.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** The layers, lowest first. A folder may import from its own layer and from lower ones. */
const LAYERS = {
  core: ['text', 'memory', 'evidence', 'verify', 'model', 'state'],
  passes: ['passes', 'staleness'],
  storage: ['store', 'config', 'namespace'],
  actions: ['dream', 'privacy', 'fleet', 'actions'],
  'front ends': ['report', 'agent', 'queue', 'jobs', 'console', 'setup', 'doctor', 'library', 'cli', 'index.ts'],
};
const PURE = ['text', 'memory', 'verify', 'state', 'passes', 'staleness'];
/** Any layer may import these. */
const SHARED = ['errors.ts', 'package.ts', 'problem.ts'];

const IMPORT = /(?:from |import\(|^import )'([^']+)'/gm;
const RULE_COMPARISON = /\brule [!=]== (?:'|[A-Z_]{2})/;

const folderOf = (path: string): string => path.replace(/^src\//, '').split('/')[0] ?? '';
const layerOf = (folder: string): number => Object.values(LAYERS).findIndex((folders) => folders.includes(folder));

function faultsIn(path: string): string[] {
  const text = readFileSync(path, 'utf8');
  const folder = folderOf(path);
  if (layerOf(folder) === -1 && !SHARED.includes(folder)) return [`${folder} is in no layer. Add it to the table.`];
  const faults = Array.from(text.matchAll(IMPORT), ([, name = '']) => name).flatMap((name) => {
    if (PURE.includes(folder) && /^node:(?:fs|child_process)/.test(name)) return `It is pure, and imports ${name}.`;
    const target = name.startsWith('.') ? folderOf(posix.join(posix.dirname(path), name)) : folder;
    return layerOf(target) > layerOf(folder) ? `It imports ${name}, which is in a higher layer.` : [];
  });
  if (folder !== 'passes' && RULE_COMPARISON.test(text))
    faults.push('It compares a rule with a name. Ask the kind of the finding instead.');
  return faults;
}

const files = ['src', 'jobs'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => `${root}/${name.replaceAll('\\', '/')}`),
);
for (const path of files.filter((name) => name.endsWith('.ts'))) {
  for (const fault of faultsIn(path)) {
    console.error(`${path}: ${fault} See docs/architecture.md.`);
    process.exitCode = 1;
  }
}
