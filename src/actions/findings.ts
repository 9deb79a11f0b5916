import type { Commit, RepoFacts } from '../evidence/repo/facts.ts';
import type { Finding } from '../state/finding.ts';

/** A finding as `check` and `report` list it: without its evidence and its fix. */
export type ListedFinding = { rule: string } & Pick<Finding, 'note' | 'line' | 'message' | 'about' | 'group'>;

/** What the notes were checked against. */
export interface RepoCheck {
  root: string;
  commit: Pick<Commit, 'hash' | 'time'>;
  /** Whether a dream may send its code to a model. */
  isNamed: boolean;
  /** The number of distinct things that the notes cite and the repository has, or once had. */
  references: number;
  /** The number of those that it still has. */
  live: number;
}

export function toListed({ rule, note, line, message, about, group }: ListedFinding): ListedFinding {
  return { rule, note, line, message, ...(about && { about }), ...(group && { group }) };
}

export function toRepoCheck({ root, head: { hash, time }, isNamed, references }: RepoFacts): RepoCheck {
  const all = Object.values(references);
  const live = all.filter(({ status }) => status === 'live').length;
  return { root, commit: { hash, time }, isNamed, references: all.length, live };
}
