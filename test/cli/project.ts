import { join } from 'node:path';
import { memdream, start } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';
import { human, session } from '../support/logs.ts';
import { scripted } from '../support/scripted-model.ts';

export const UPGRADE = {
  'memory/MEMORY.md': '- [Staging](staging.md)\n',
  'memory/staging.md': 'Staging runs Postgres 15.\n',
  'transcripts/one.jsonl': session('one', human('We upgraded staging to Postgres 17')),
};

export const upgrade = scripted({
  corrections: [
    {
      note: 'staging.md',
      quote: 'We upgraded staging to Postgres 17',
      edits: [{ old: 'Postgres 15', new: 'Postgres 17' }],
    },
  ],
});

/** A folder with `memory` in it, and the command run there, with a state folder of its own. */
export function project(files = UPGRADE) {
  const dir = tempDir(files);
  const home = tempDir();
  const options = (more) => ({ cwd: dir, ...more, env: { HOME: home, ...more?.env } });
  return {
    dir,
    memory: () => readFiles(join(dir, 'memory'), 'latin1'),
    run: (line, more) => memdream(Array.isArray(line) ? line : line.split(' '), options(more)),
    start: (line, more) => start(line.split(' '), options(more)),
  };
}
