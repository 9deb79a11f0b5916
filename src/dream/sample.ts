import { appendFileSync, cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Git, GitError } from '../evidence/repo/git.ts';
import { shippedFile } from '../package.ts';

export const SAMPLE_REPLIES = shippedFile('fixtures', 'sample', 'replies.jsonl');

const REPO = 'lanternfall';
const withRepo = (name: string): string => shippedFile('fixtures', 'sample', 'with-repo', name);

/** A temporary copy of the sample, with `memory` and `transcripts` in it. */
export function copySample(): string {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'memdream-demo-')));
  for (const part of ['memory', 'transcripts'])
    cpSync(shippedFile('fixtures', 'sample', part), join(dir, part), { recursive: true });
  return dir;
}

/**
 * Adds the game's repository to a copy of the sample, and the notes that cite it. Returns the repository's folder
 * name and the replies for that copy. Without a usable git, it leaves the copy as it is.
 */
export async function addSampleRepo(dir: string): Promise<{ repo: string; replies: string } | undefined> {
  const git = new Git(join(dir, REPO));
  mkdirSync(git.dir);
  try {
    // An import has fixed dates and names, so the hashes, and the requests that cite them, are the same everywhere.
    await git.text(['init', '--object-format=sha1', '--initial-branch=main', '--template=']);
    await git.text(['fast-import', '--quiet'], readFileSync(withRepo('history.txt'), 'utf8'));
    await git.text(['read-tree', '--reset', '-u', 'HEAD']);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    rmSync(git.dir, { recursive: true });
    return undefined;
  }
  cpSync(withRepo('memory'), join(dir, 'memory'), { recursive: true });
  appendFileSync(join(dir, 'memory', 'MEMORY.md'), readFileSync(withRepo('index-entries.md')));
  return { repo: REPO, replies: withRepo('replies.jsonl') };
}
