import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readFiles, tempDir, writeFiles } from './files.ts';

/** Creates a memory folder and its state directory, and returns their paths. */
export function tempStorePaths(notes = {}, records = {}) {
  const root = tempDir();
  const paths = { memory: join(root, 'memory'), dir: join(root, 'state') };
  for (const dir of Object.values(paths)) mkdirSync(dir);
  writeFiles(paths.memory, notes);
  writeFiles(paths.dir, records);
  return paths;
}

/** Reads every file and directory name in the memory folder and the state directory, including hidden ones. */
export function contentsOf({ memory, dir }) {
  const directories = [memory, dir].flatMap((root) =>
    readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map((entry) => entry.name),
  );
  return { notes: readFiles(memory), records: readFiles(dir), directories: directories.sort() };
}

export const BEFORE = {
  notes: {
    'MEMORY.md': '- [Deploy](deploy.md)\n- [Copy](old/copy.md)\n',
    'deploy.md': '# Deploying the shop\n\nStaging runs Postgres 15.\n\nAsk before a Friday release.\n',
    'old/copy.md': 'Releases are tagged by hand.\n',
  },
  records: { 'pin.json': 'pin', 'state.json': 'first' },
  directories: ['old'],
};

export const AFTER = {
  notes: {
    'MEMORY.md': '- [Deploy](deploy.md)\n- [Tags](new/deep/tags.md)\n',
    'deploy.md': '# Deploying the shop\n\nStaging runs Postgres 17.\n\nAsk before a Friday release.\n',
    'new/deep/tags.md': 'Releases are tagged by hand.\n',
  },
  records: { 'runs/1.json': 'run', 'state.json': 'second' },
  directories: ['deep', 'new', 'runs'],
};

/** A plan that turns BEFORE into AFTER with every kind of write, listed in the opposite of the safe order. */
export const PLAN = {
  files: ['old/copy.md', 'MEMORY.md', 'deploy.md', 'new/deep/tags.md'].map((path) => ({
    path,
    before: BEFORE.notes[path],
    after: AFTER.notes[path],
  })),
  records: { ...AFTER.records, 'pin.json': undefined },
};

export function storeBefore() {
  return tempStorePaths(BEFORE.notes, BEFORE.records);
}
