import type { ListedFinding, RepoCheck } from '../actions/findings.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { number, shortPath } from './terminal.ts';

/** Several findings with one cause, such as a folder's move. */
export interface Cause<T> {
  rule: string;
  /** The cause, with a count of its findings. */
  message: string;
  findings: T[];
}

/** Separates the findings that share a cause from those that stand alone. The widest cause comes first. */
export function byCause<T extends ListedFinding>(findings: T[]): { causes: Cause<T>[]; single: T[] } {
  const grouped = findings.filter(({ group }) => group);
  const causes = [...groupBy(grouped, ({ group }) => group?.key ?? '').values()]
    .flatMap((own) => {
      const [first, second] = own;
      if (!first?.group || !second) return [];
      const files = new Set(own.map(({ note }) => note));
      const where = files.size > 1 ? count(files.size, 'file') : first.note;
      const message = `${first.group.message} ${count(own.length, 'place')} in ${where}.`;
      return [{ rule: first.rule, message, findings: own }];
    })
    .sort((a, b) => b.findings.length - a.findings.length);
  const shared = new Set(causes.flatMap((cause) => cause.findings));
  return { causes, single: findings.filter((finding) => !shared.has(finding)) };
}

/** What was checked against the repository, in unescaped text. */
export function checkedText({ root, commit, references }: RepoCheck): string {
  const path = shortPath(root);
  const place = `${path === '.' ? 'this repository' : path} at ${commit.hash.slice(0, 7)}`;
  if (references === 0) return `the notes cite nothing that ${place} has or had`;
  return `${count(references, 'reference')} checked against ${place}`;
}

export function repoRow(repo: RepoCheck): string {
  const { references, live } = repo;
  return checkedText(repo) + (references > 0 ? `, ${live === references ? 'all' : number(live)} still there` : '');
}
