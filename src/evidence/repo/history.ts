import { shortDigest } from '../../text/digest.ts';
import { ancestry, cited, type Graph } from './checkout.ts';
import type { Commit } from './facts.ts';
import { isMarkdown } from './file-kinds.ts';
import { asLines, type Git } from './git.ts';
import { type Change, Renames } from './renames.ts';

/** A file left its path. `to` is its next path, empty if it was deleted, and null if missing objects hide which. */
export interface Departure {
  from: string;
  to: string | null;
}

/** What one commit did. The cache stores it, so it must not name a note, which may be forgotten later. */
export interface Diff {
  /** Each path is given as `storedPath` gives it. */
  changes: (Change & { renamedFrom?: string })[];
  departures: Departure[];
  /** The commit had no parent when it was read. In a shallow clone it may get one later. */
  isRoot?: true;
}

export interface Step extends Diff {
  commit: Commit;
}

const RAW_DIFF = ['-r', '-z', '--raw', '--no-abbrev', '--no-ext-diff', '--no-textconv'];
const RAW_ENTRY = /^:(\d+) (\d+) (\w+) (\w+) (\w)/;
const SUBMODULE = '160000';
const FIND_RENAMES = ['-M', '-l3000', '--diff-filter=R'];

export function storedPath(path: string): string {
  return isMarkdown(path) ? `${shortDigest(path)}.md` : path;
}

/** Reads what the commits of the checked-out branch did, and what is staged. */
export class HistoryReader {
  readonly #git: Git;
  readonly #isNote: (path: string) => boolean;

  constructor(git: Git, isNote: (path: string) => boolean) {
    this.#git = git;
    this.#isNote = isNote;
  }

  /** Newest first, without merges. The steps end before the first commit that cannot be read. */
  async steps(graph: Graph, known: Record<string, Diff>): Promise<{ steps: Step[]; isCut: boolean }> {
    const own = ancestry(graph, graph.head);
    const commits = [...graph.commits.values()].filter(({ hash, parents }) => own.has(hash) && parents.length < 2);
    const unknown = commits.map(({ hash }) => hash).filter((hash) => !known[hash]);
    const read = await this.#diffs(['diff-tree', '--stdin', '--root', '--always'], unknown);
    const steps: Step[] = [];
    for (const commit of commits) {
      const diff = known[commit.hash] ?? read.get(commit.hash);
      if (!diff) break;
      steps.push({ ...diff, commit: cited(commit), ...(commit.parents.length === 0 && { isRoot: true }) });
    }
    return { steps, isCut: steps.length < commits.length };
  }

  /** The staged changes take the time of the checked-out commit, so that the facts do not depend on the clock. */
  async staged({ hash, time }: Commit): Promise<Step> {
    const diff = (await this.#diffs(['diff-index', '--cached', hash], [''])).get('');
    return { changes: [], departures: [], ...diff, commit: { hash: '', time, subject: 'Staged changes' } };
  }

  /** Git dies if it looks for renames among missing blobs, so it is asked only about the commits that have them all. */
  async #diffs(command: string[], hashes: string[]): Promise<Map<string, Diff>> {
    const listed = await this.#raw([...command, '--no-renames'], hashes);
    const commits = Array.from(listed, ([hash, changes]) => ({ hash, changes, renames: new Renames(changes) }));
    const blobsOf = (changes: Change[]): string[] =>
      changes.flatMap(({ before, after }) => (before && after ? [] : before || after));
    const open = commits.filter(({ renames }) => renames.isOpen);
    const sizes = await this.#git.sizes(open.flatMap(({ changes }) => blobsOf(changes)));
    const missingIn = (changes: Change[]): string[] => blobsOf(changes).filter((id) => !sizes.has(id));
    for (const id of open.flatMap(({ changes }) => missingIn(changes))) this.#git.missing.add(id);
    const whole = open.filter(({ changes }) => missingIn(changes).length === 0).map(({ hash }) => hash);
    const similar = await this.#raw([...command, ...FIND_RENAMES], whole);
    return new Map(
      commits.map(({ hash, changes, renames }) => {
        const pairs = similar.get(hash)?.map(({ path, to = '' }): [string, string] => [path, to]);
        if (renames.isOpen) renames.finish(pairs ?? []);
        return [hash, this.#diffOf(changes, renames, pairs !== undefined)];
      }),
    );
  }

  #diffOf(changes: Change[], renames: Renames, wasCompared: boolean): Diff {
    const sources = new Map(Array.from(renames.found, ([from, to]) => [to, storedPath(from)]));
    const departures = changes
      .filter(({ after }) => !after)
      .map(({ path }) => ({
        from: path,
        to: renames.found.get(path) ?? (!wasCompared && renames.mayHaveMoved(path) ? null : ''),
      }));
    return {
      changes: changes.map(({ path, before, after }) => {
        const renamedFrom = isMarkdown(path) ? sources.get(path) : undefined;
        return { path: storedPath(path), before, after, ...(renamedFrom && { renamedFrom }) };
      }),
      departures: departures.filter(({ from, to }) => !this.#isNote(from) && !this.#isNote(to ?? '')),
    };
  }

  /** Parses `--raw` output, by commit. The index has the empty hash. */
  async #raw(command: string[], hashes: string[]): Promise<Map<string, (Change & { to?: string })[]>> {
    const commits = new Map<string, (Change & { to?: string })[]>();
    if (hashes.length === 0) return commits;
    const { records, failed } = await this.#git.attempt([...command, ...RAW_DIFF], asLines(hashes));
    let hash = hashes[0] ?? '';
    commits.set(hash, []);
    for (let i = 0; i < records.length; i++) {
      const [entry, oldMode, newMode, oldId = '', newId = '', status] = RAW_ENTRY.exec(records[i] ?? '') ?? [];
      if (!entry) {
        hash = records[i] ?? '';
        commits.set(hash, []);
        continue;
      }
      const path = records[++i] ?? '';
      const to = status === 'R' ? records[++i] : undefined;
      if (status === 'U' || oldMode === SUBMODULE || newMode === SUBMODULE) continue;
      commits.get(hash)?.push({ path, to, before: status === 'A' ? '' : oldId, after: status === 'D' ? '' : newId });
    }
    if (failed) commits.delete(hash);
    return commits;
  }
}
