import { MemdreamError } from '../errors.ts';
import { Git, GitError } from '../evidence/repo/git.ts';
import type { Namespace } from '../namespace/namespace.ts';
import { isRepoOf } from '../namespace/repo.ts';
import { shortPath } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import type { Diagnoses } from './diagnoses.ts';

const NONE = 'There is none. To check the notes against code, name one with --repo or the repo setting.';

/** Checks that git can open each repository. No history is read. */
export async function checkRepos(found: Diagnoses, namespaces: Namespace[]): Promise<void> {
  const usable: NonNullable<Namespace['repo']>[] = [];
  let failed = 0;
  for (const { name, memory, repo } of namespaces) {
    try {
      if (!repo || !(await isRepoOf(memory, repo))) continue;
      const [isShallow] = await new Git(repo.path).list(['rev-parse', '--is-shallow-repository', '--show-toplevel']);
      const shallow =
        'It is a shallow clone, so older moves and removals are missed. To see them: git fetch --unshallow';
      if (isShallow === 'true') found.add('repository', 'warning', shallow, name);
      usable.push(repo);
    } catch (error) {
      if (!(error instanceof MemdreamError) || !repo) throw error;
      failed++;
      found.add('repository', repo.isNamed ? 'wrong' : 'warning', explain(error, repo.path), name);
    }
  }
  const [first, second] = usable;
  if (!first) {
    if (failed === 0) found.add('repository', 'skipped', NONE);
    return;
  }
  const named = usable.filter(({ isNamed }) => isNamed).length;
  const sent =
    named === 0
      ? 'No code goes to a model; to allow that, use --repo or the repo setting.'
      : `Excerpts of code may go to the model${second ? ` from ${named} of them` : ''}.`;
  found.pass(
    'repository',
    `${second ? count(usable.length, 'repository', 'repositories') : shortPath(first.path)}: readable. ${sent}`,
  );
}

function explain(error: MemdreamError, path: string): string {
  if (!(error instanceof GitError)) return error.message;
  const step = error.status === undefined ? 'Install git' : 'Correct the path or its permissions';
  return `Could not open ${shortPath(path)}: ${error.message.replace(/\.$/, '')}. ${step}, or set "repo: false".`;
}
