import { claimKey } from '../../memory/claims.ts';
import { shortDigest } from '../../text/digest.ts';
import type { RepoFacts } from './facts.ts';
import { storedPath } from './history.ts';
import type { Repository } from './repository.ts';

/** A commit's change to one file. */
interface Version {
  before: string;
  after: string;
  /** Undefined at the end of a shallow clone, where every file seems to be new. */
  time: string | undefined;
  age: number;
  renamedFrom?: string | undefined;
}

/** The times of a note's lines by their claim keys, under a digest of the note's path and versions. */
export type DatesCache = Record<string, Record<string, string>>;

const LATEST_CHANGES = 20;

/** Tells when files were changed, and when the lines of notes were written. */
export class Dates {
  readonly #repo: Repository;
  /** By `storedPath`, newest first. */
  readonly #versions = new Map<string, Version[]>();

  constructor(repo: Repository, isShallow: boolean) {
    this.#repo = repo;
    for (const [age, { changes, commit, isRoot }] of repo.steps.entries()) {
      const time = isShallow && isRoot ? undefined : commit.time;
      for (const { path, before, after, renamedFrom } of changes) {
        const versions = this.#versions.get(path) ?? [];
        this.#versions.set(path, versions);
        if (after) versions.push({ before, after, time, age, renamedFrom });
      }
    }
  }

  files(paths: string[]): RepoFacts['files'] {
    return Object.fromEntries(
      paths.map((path) => {
        const versions = this.#versions.get(storedPath(path))?.slice(0, LATEST_CHANGES) ?? [];
        return [path, { blob: this.#repo.head.get(path) ?? '', changes: versions.flatMap(({ time }) => time ?? []) }];
      }),
    );
  }

  /** `notes` gives each note's path in the repository, by its path in the memory. */
  async written(
    notes: Map<string, string>,
    known: DatesCache,
  ): Promise<{ written: RepoFacts['written']; learned: DatesCache }> {
    const lineages = Array.from(notes, ([note, path]) => {
      const [versions, blob] = [this.#lineage(storedPath(path), -1), this.#repo.head.get(path) ?? ''];
      return { note, blob, versions, key: shortDigest(blob + versions.map(({ after, time }) => after + time).join()) };
    });
    const unknown = lineages.filter(({ key }) => !known[key]);
    const lines = await this.#linesOf(
      unknown.flatMap(({ blob, versions }) => [blob, ...versions.flatMap(({ before, after }) => [before, after])]),
    );
    const dated = lineages.map((each) => ({
      ...each,
      dates: known[each.key] ?? firstTimes(each.blob, each.versions, lines),
    }));
    return {
      written: Object.fromEntries(dated.map(({ note, dates }) => [note, dates])),
      learned: Object.fromEntries(dated.map(({ key, dates }) => [key, dates])),
    };
  }

  /** The blob ids that a file has had, through its renames. */
  blobsOf(path: string): string[] {
    const earlier = this.#lineage(storedPath(path), -1).flatMap(({ before, after }) => [after, before]);
    return [...new Set([this.#repo.head.get(path), ...earlier].flatMap((id) => id || []))];
  }

  /** The versions of a file that are older than `age`, newest first, through its renames. */
  #lineage(path: string, age: number): Version[] {
    const versions = this.#versions.get(path)?.filter((version) => version.age > age) ?? [];
    const renamed = versions.find(({ renamedFrom }) => renamedFrom);
    if (!renamed?.renamedFrom) return versions;
    return [
      ...versions.filter((version) => version.age <= renamed.age),
      ...this.#lineage(renamed.renamedFrom, renamed.age),
    ];
  }

  /** The claim keys of each blob that can be read. Most lines recur in every version, and are digested once. */
  async #linesOf(ids: string[]): Promise<Map<string, Set<string | undefined>>> {
    const keys = new Map<string, string | undefined>();
    const keyOf = (line: string): string | undefined =>
      (keys.has(line) ? keys : keys.set(line, claimKey(line))).get(line);
    const lines = new Map<string, Set<string | undefined>>([['', new Set()]]);
    for await (const { id, content } of this.#repo.git.blobs(ids.filter((each) => each !== '')))
      lines.set(id, new Set(content.toString().split('\n').map(keyOf)));
    return lines;
  }
}

/** A line gets no time if it may be older than the first readable version that has it. */
function firstTimes(
  blob: string,
  versions: Version[],
  lines: Map<string, Set<string | undefined>>,
): Record<string, string> {
  const times: Record<string, string> = {};
  for (const key of lines.get(blob) ?? []) {
    const index = versions.findLastIndex(({ after }) => lines.get(after)?.has(key));
    const first = versions[index];
    const before = first?.renamedFrom ? versions[index + 1]?.after : first?.before;
    if (key && first?.time && before !== undefined && lines.get(before)?.has(key) === false) times[key] = first.time;
  }
  return times;
}
