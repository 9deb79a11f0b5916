import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../text/lists.ts';
import { ancestry, type Branch, type Checkout, cited, type Graph } from './checkout.ts';
import type { Commit, Whereabouts } from './facts.ts';
import { asLines } from './git.ts';
import { ifAccessible } from './work-tree.ts';

/** The subjects that GitHub, Gitea, Bitbucket and Azure DevOps give to a merge, and those that people type. */
const MERGED_PULL =
  /^Merged? (?:pull request|PR) #?(\d+)\b|^Merge pull request '.*' \(#(\d+)\)|\(pull request #(\d+)\)$/i;
const SQUASHED_PULL = /\([#!](\d+)\)$/;
const GITLAB_TRAILER = /^See merge request \S*!(\d+)$/;
const MERGED_BRANCH = [
  /^Merge branch '([^']+)'/,
  /^Merge remote-tracking branch '[^/']+\/([^']+)'/,
  /^Merge pull request #\d+ from [^/\s]+\/(\S+)/,
  /^Merge pull request '.*' \(#\d+\) from (\S+)/,
  /^Merged? (?:in |branch )?([^\s:']+)(?:$|:| into | \()/i,
];
const FEWEST_BRANCH_WORDS = 3;

/** Tells which pull requests and branches the default branch has. */
export class Merges {
  readonly #checkout: Checkout;
  readonly #graph: Graph;
  /** For each commit of the default branch, the commit on its main line that brought it in. */
  readonly #landings = new Map<string, string>();
  /** Those of the default branch, newest first. */
  readonly #commits: (Commit & { parents: string[] })[];

  constructor(checkout: Checkout, graph: Graph) {
    this.#checkout = checkout;
    this.#graph = graph;
    for (const { tip } of graph.defaults) {
      const line: string[] = [];
      for (
        let hash: string | undefined = tip;
        hash && !this.#landings.has(hash);
        hash = graph.commits.get(hash)?.parents[0]
      )
        line.push(hash);
      for (const landing of line.reverse())
        for (const hash of ancestry(graph, landing, this.#landings)) this.#landings.set(hash, landing);
    }
    this.#commits = [...graph.commits.values()].filter(({ hash }) => this.#landings.has(hash));
  }

  async pulls(numbers: string[]): Promise<Map<string, Whereabouts>> {
    if (numbers.length === 0) return new Map();
    const byNumber = (pattern: RegExp): Map<string, Commit[]> =>
      groupBy(this.#commits, ({ subject }) => pattern.exec(subject)?.slice(1).join('') ?? '');
    const [merged, squashed, requests] = [byNumber(MERGED_PULL), byNumber(SQUASHED_PULL), await this.#mergeRequests()];
    return mergedAmong(numbers, (name) => {
      const number = name.replace(/^[#!]/, '');
      const squashes = squashed.get(number) ?? [];
      // A pull request is squashed once. A number that ends several different subjects is an issue's.
      const isSquash = new Set(squashes.map(({ subject }) => subject)).size === 1;
      return merged.get(number)?.[0] ?? requests.get(number) ?? (isSquash ? squashes[0] : undefined);
    });
  }

  branches(names: string[]): Map<string, Whereabouts> {
    const { branches, defaults, commits } = this.#graph;
    const merges = this.#commits.filter(({ parents }) => parents.length > 1);
    return mergedAmong(names, (typed) => {
      const name = typed.replace(/^origin\//, '');
      const refs = branches.filter((branch) => branch.name === name);
      if (defaults.some((branch) => branch.name === name) || refs.some(({ tip }) => !this.#landings.has(tip)))
        return undefined;
      const named = merges.find(({ subject }) => MERGED_BRANCH.some((form) => form.exec(subject)?.[1] === name));
      const worked = refs.some((branch) => this.#isUnused(branch)) ? undefined : refs[0];
      if (refs.length === 0) return named ?? this.#squashOf(name);
      return named ?? commits.get(this.#landings.get(worked?.tip ?? '') ?? '');
    });
  }

  /** A branch that was squashed and deleted leaves only its words, in the title of the one pull request that has them all. */
  #squashOf(branch: string): Commit | undefined {
    const wanted = wordsOf(branch.slice(branch.lastIndexOf('/') + 1));
    if (wanted.length < FEWEST_BRANCH_WORDS) return undefined;
    const squashes = this.#commits.filter(({ subject }) => {
      const words = SQUASHED_PULL.test(subject) ? wordsOf(subject) : [];
      // A word may take an ending, but a number may not go on.
      return wanted.every((word) =>
        words.some((each) => (/^\p{L}{4,}$/u.test(word) ? each.startsWith(word) : each === word)),
      );
    });
    return squashes.length === 1 ? squashes[0] : undefined;
  }

  /** The default branch also has the tip of a branch on which nothing was committed yet. Only the reflog tells. */
  #isUnused({ ref, name, tip }: Branch): boolean {
    if (this.#landings.get(tip) !== tip) return false;
    const log = ifAccessible(() => readFileSync(join(this.#checkout.commonDir, 'logs', ref), 'utf8')) ?? '';
    return (
      log.includes('\tbranch: Created from ') && !log.includes(`/${name}\n`) && !/\t(?:commit|cherry-pick|am)/.test(log)
    );
  }

  /** GitLab gives the number only in the body of its merge commit. */
  async #mergeRequests(): Promise<Map<string, Commit | undefined>> {
    const { records } = await this.#checkout.git.attempt(
      ['rev-list', '--no-walk', '--grep=^See merge request ', '--format=%b', '--stdin'],
      asLines(this.#commits.filter(({ parents }) => parents.length > 1).map(({ hash }) => hash)),
    );
    const requests = new Map<string, Commit | undefined>();
    let commit: Commit | undefined;
    for (const line of records) {
      commit = this.#graph.commits.get(line.slice('commit '.length)) ?? commit;
      const number = GITLAB_TRAILER.exec(line)?.[1];
      if (number) requests.set(number, commit);
    }
    return requests;
  }
}

/** A ticket's number is one word, with or without its hyphen. */
function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/-(?=\d)/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

function mergedAmong(names: string[], mergeOf: (name: string) => Commit | undefined): Map<string, Whereabouts> {
  const found = new Map<string, Whereabouts>();
  for (const name of names) {
    const commit = mergeOf(name);
    if (commit) found.set(name, { status: 'merged', commit: cited(commit) });
  }
  return found;
}
