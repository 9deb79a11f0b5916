import { isUtf8 } from 'node:buffer';
import { redact } from '../../model/redact.ts';
import { isVendored } from '../transcripts/outside.ts';
import { withoutComments } from './comments.ts';
import type { Commit, RepoFacts } from './facts.ts';
import { Git, GitError } from './git.ts';

/** One version of a tracked file, redacted. `bare` has the same lines without their comments. */
export interface CodeFile {
  path: string;
  lines: string[];
  bare: string[];
}

export interface Version {
  path: string;
  blob: string;
}

/** What a commit did to a file. An added file has no `before`, and a deleted one no `after`. */
export interface FileDiff {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

const LARGEST_FILE = 500_000;
/** Redaction cannot know every secret by its shape, so files that exist to hold them are never read. */
const HOLDS_SECRETS =
  /(?:^|\/)(?:\.env[^/]*|[^/]*\.env(?:\.[^/]*)?|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|dev\.vars)|id_(?:rsa|dsa|ecdsa|ed25519)|\.?(?:secrets?|credentials)(?:\.\w+)?\.(?:json|ya?ml|toml|ini|txt|xml|properties)|\.?(?:secrets?|credentials)|[^/]*\.(?:pem|key|p8|ppk|tfvars|tfstate))$|(?:^|\/)\.?secrets\//i;
const GENERATED = /(?:\.lock|-lock\.(?:json|yaml)|\.min\.\w+|\.map)$/;
const REGULAR_FILE = /^100\d{3}$/;

/** Reads what may be shown to a model: tracked text from git's objects, never from the work tree. */
export class Code {
  /** The blob ids of the readable files at the snapshot's commit, by path. */
  readonly files = new Map<string, string>();
  readonly #git: Git;
  readonly #head: string;
  readonly #isMemory: (path: string) => boolean;
  readonly #read = new Map<string, CodeFile | undefined>();
  readonly #diffs = new Map<string, FileDiff[]>();

  private constructor({ root, head }: RepoFacts, isMemory: (path: string) => boolean) {
    this.#git = new Git(root);
    this.#head = head.hash;
    this.#isMemory = isMemory;
  }

  /** Throws a `GitError` if the repository no longer has the snapshot's commit. */
  static async open(repo: RepoFacts, isMemory: (path: string) => boolean): Promise<Code> {
    const code = new Code(repo, isMemory);
    for (const record of await code.#git.list(['ls-tree', '-r', '-z', '--full-tree', repo.head.hash])) {
      const [, mode = '', blob = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(record) ?? [];
      if (REGULAR_FILE.test(mode) && code.#mayShow(path)) code.files.set(path, blob);
    }
    return code;
  }

  /** Those of the files that are text at the snapshot's commit. */
  async present(paths: string[]): Promise<CodeFile[]> {
    const versions = paths.flatMap((path) => ({ path, blob: this.files.get(path) ?? '' })).filter(({ blob }) => blob);
    return (await this.read(versions)).flatMap((file) => file ?? []);
  }

  /** A binary, huge or missing version gives `undefined`. */
  async read(versions: Version[]): Promise<(CodeFile | undefined)[]> {
    const keyOf = ({ path, blob }: Version): string => `${blob}:${path}`;
    const unread = versions.filter((version) => !this.#read.has(keyOf(version)));
    const texts = await this.#texts(unread);
    const redacted = await redact(unread.map(({ blob }) => texts.get(blob) ?? ''));
    for (const [i, version] of unread.entries()) {
      const [{ path }, text] = [version, redacted[i]];
      const file = text ? { path, lines: text.split('\n'), bare: withoutComments(path, text).split('\n') } : undefined;
      this.#read.set(keyOf(version), file);
    }
    return versions.map((version) => this.#read.get(keyOf(version)));
  }

  /** The versions that have a word. This is much cheaper than reading them, which redacts. */
  async having<T extends Version>(word: string, versions: T[]): Promise<T[]> {
    const texts = await this.#texts(versions);
    return versions.filter(({ blob }) => texts.get(blob)?.includes(word));
  }

  /** The files that a commit changed. There are none if this clone lacks its parent. */
  async changedBy({ hash }: Commit): Promise<FileDiff[]> {
    const known = this.#diffs.get(hash);
    if (known) return known;
    const records = await this.#listOrNothing(['diff-tree', '-r', '-z', '--raw', '--no-renames', `${hash}^`, hash]);
    const diffs = records.flatMap((path, i) => {
      if (i % 2 === 0 || !this.#mayShow(path)) return [];
      const [oldMode = '', newMode = '', before, after] = (records[i - 1] ?? '').slice(1).split(' ');
      return {
        path,
        before: REGULAR_FILE.test(oldMode) ? before : undefined,
        after: REGULAR_FILE.test(newMode) ? after : undefined,
      };
    });
    this.#diffs.set(hash, diffs);
    return diffs;
  }

  /** The last commit that changed a file, which is the date of all that the file shows. */
  async lastChange(path: string): Promise<Pick<Commit, 'hash' | 'time'> | undefined> {
    const args = ['rev-list', '-1', '--timestamp', this.#head, '--', `:(top,literal)${path}`];
    const [seconds, hash] = (await this.#listOrNothing(args))[0]?.split(' ') ?? [];
    return hash ? { hash, time: new Date(Number(seconds) * 1000).toISOString() } : undefined;
  }

  #mayShow(path: string): boolean {
    return !HOLDS_SECRETS.test(path) && !GENERATED.test(path) && !isVendored(path) && !this.#isMemory(path);
  }

  async #texts(versions: Version[]): Promise<Map<string, string>> {
    const texts = new Map<string, string>();
    for await (const { id, content } of this.#git.blobs(versions.map(({ blob }) => blob))) {
      if (content.length <= LARGEST_FILE && !content.includes(0) && isUtf8(content))
        texts.set(id, new TextDecoder().decode(content).replaceAll('\r\n', '\n').trimEnd());
    }
    return texts;
  }

  async #listOrNothing(args: string[]): Promise<string[]> {
    try {
      return await this.#git.list(args);
    } catch (error) {
      if (error instanceof GitError) return [];
      throw error;
    }
  }
}
