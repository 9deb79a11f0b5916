import { join } from 'node:path';
import { readRepo } from '../../../src/evidence/repo/read.ts';
import { folderOf } from '../../support/folder.ts';

const SENTENCES = {
  path: (name) => `See \`${name}\`.`,
  symbol: (name) => `See \`${name}\`.`,
  script: (name) => `Run \`npm run ${name}\`.`,
  pull: (name) => `PR #${name} is still open.`,
  branch: (name) => `The branch \`${name}\` is not merged yet.`,
};

/** Reads the repository for a memory that has one note for each reference, given by its key. */
export function reading({ dir }, keys, cacheDir = undefined) {
  const notes = keys.map((key, i) => [`note-${i}.md`, `${SENTENCES[key.split(':')[0]](key.replace(/^\w+:/, ''))}\n`]);
  const memory = { path: join(dir, '.claude/memory'), folder: folderOf(Object.fromEntries(notes)) };
  return readRepo({ path: dir, isNamed: true }, memory, cacheDir);
}

export async function whereIs(repo, key) {
  return Object.values((await reading(repo, [key])).facts.references)[0];
}

/** The status of each reference, or `never`. */
export async function statuses(repo, keys) {
  const { references } = (await reading(repo, keys)).facts;
  return keys.map((key) => references[key]?.status ?? 'never');
}

/** Code that resembles no other, and that git still recognises after a small edit. */
export const code = (name) =>
  Array.from({ length: 12 }, (_, i) => `export const ${name}${i} = '${name.repeat(i)}';\n`).join('');
