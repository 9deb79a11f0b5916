import { spawn } from 'node:child_process';
import { devNull } from 'node:os';
import { errorCode, MemdreamError } from '../../errors.ts';

/** These override the repository's own settings, which could otherwise name programs for git to start. */
const SETTINGS = [
  'core.fsmonitor=false',
  `core.hooksPath=${devNull}`,
  'core.quotePath=false',
  'log.showSignature=false',
  'i18n.logOutputEncoding=UTF-8',
  'submodule.recurse=false',
  'color.ui=false',
  // Without a limit, git keeps every pack that it has read in memory.
  'core.packedGitLimit=128m',
  'core.packedGitWindowSize=16m',
];

const ENVIRONMENT = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  // A partial clone fetches the objects that it lacks. An old git ignores the first variable, but obeys the second.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
};

const PARTIAL_CLONE = '^(remote[.].*[.]promisor|extensions[.]partialclone)$';
const LIST_PRESENT = [
  'rev-list',
  '--objects',
  '--no-object-names',
  '--ignore-missing',
  '--missing=allow-any',
  '--stdin',
];

export const LARGEST_BLOB = 16_000_000;
const NEWLINE = 10;
const LONGEST_COMPLAINT = 2000;

/** git failed, or with no `status`, could not be started. */
export class GitError extends MemdreamError {
  readonly status: number | undefined;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}

/**
 * The only way in which memdream runs git: offline, without locks, and deaf to the caller's `GIT_*` variables.
 *
 * Run plumbing commands only. `log`, `show` and `diff` start the project's textconv and diff programs, and whatever
 * compares the work tree with the index (`status`, `diff-files`) starts its filters.
 */
export class Git {
  readonly dir: string;
  /** The blobs that were asked for, and that this clone lacks. */
  readonly missing = new Set<string>();
  #isPartial: Promise<boolean> | undefined;

  constructor(dir: string) {
    this.dir = dir;
  }

  /** Streams the output. Throws a `GitError` at its end if git failed. Leaving the loop early stops git. */
  async *stream(args: string[], input = ''): AsyncGenerator<Buffer> {
    const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
    const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
    const child = spawn('git', ['-C', this.dir, '--no-pager', ...settings, ...args], {
      env: { ...Object.fromEntries(inherited), ...ENVIRONMENT },
      windowsHide: true,
    });
    let complaint = '';
    const failure = new Promise<GitError | undefined>((resolve) => {
      child.on('error', (error) => resolve(new GitError(`git could not be started (${errorCode(error)}).`)));
      child.on('close', (status) => {
        const cause = /^fatal: (.*)/m.exec(complaint)?.[1] ?? `git ${args[0]} failed`;
        resolve(status === 0 ? undefined : new GitError(cause, status ?? -1));
      });
    });
    child.stderr.on('data', (text) => {
      complaint = (complaint + text).slice(-LONGEST_COMPLAINT);
    });
    // git may exit before it has read its input. Its status then reports the cause.
    child.stdin.on('error', () => {}).end(input);
    try {
      yield* child.stdout;
      const error = await failure;
      if (error) throw error;
    } finally {
      child.kill();
    }
  }

  async text(args: string[], input?: string): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.stream(args, input)) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  }

  /** The output's records: those that end in NUL if `args` has `-z`, or else its lines. */
  async list(args: string[], input?: string): Promise<string[]> {
    return recordsOf(args, await this.text(args, input));
  }

  /** Like `list`, but for a command that may fail: gives the records that it wrote before it did. */
  async attempt(args: string[], input?: string): Promise<{ records: string[]; failed: boolean }> {
    const chunks: Buffer[] = [];
    let failed = false;
    try {
      for await (const chunk of this.stream(args, input)) chunks.push(chunk);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      failed = true;
    }
    return { records: recordsOf(args, Buffer.concat(chunks).toString()), failed };
  }

  /** The size of each of these blobs that this clone has. Most commands die on one that it lacks. */
  async sizes(ids: Iterable<string>): Promise<Map<string, number>> {
    let input = asLines(new Set(ids));
    if (input === '') return new Map();
    this.#isPartial ??= this.attempt(['config', '--get-regexp', PARTIAL_CLONE]).then(({ failed }) => !failed);
    // In a partial clone `cat-file` dies on a missing object too, so `rev-list` leaves those out first.
    if (await this.#isPartial) input = await this.text(LIST_PRESENT, input);
    const lines = await this.list(['cat-file', '--batch-check', '--buffer'], input);
    const blobs = lines.map((line) => line.split(' ')).filter(([, type]) => type === 'blob');
    return new Map(blobs.map(([id = '', , size]) => [id, Number(size)]));
  }

  /** Reads blobs by their ids, each once and in the given order. Leaves out those missing or over `largest` bytes. */
  async *blobs(ids: Iterable<string>, largest = LARGEST_BLOB): AsyncGenerator<{ id: string; content: Buffer }> {
    const wanted = [...new Set(ids)];
    const sizes = await this.sizes(wanted);
    for (const id of wanted) if (!sizes.has(id)) this.missing.add(id);
    const input = asLines(wanted.filter((id) => (sizes.get(id) ?? Infinity) <= largest));
    if (input === '') return;
    let chunks: Buffer[] = [];
    let [held, needed] = [0, 1];
    for await (const chunk of this.stream(['cat-file', '--batch', '--buffer'], input)) {
      chunks.push(chunk);
      held += chunk.length;
      if (held < needed) continue;
      let rest = Buffer.concat(chunks);
      for (needed = 1; rest.includes(NEWLINE); needed = 1) {
        const start = rest.indexOf(NEWLINE) + 1;
        const [id = '', type, size] = rest.toString('latin1', 0, start - 1).split(' ');
        needed = size === undefined ? start : start + Number(size) + 1;
        if (rest.length < needed) break;
        if (type === 'blob') yield { id, content: rest.subarray(start, needed - 1) };
        rest = rest.subarray(needed);
      }
      [chunks, held] = [[rest], rest.length];
    }
  }
}

export function asLines(items: Iterable<string>): string {
  return Array.from(items, (item) => `${item}\n`).join('');
}

function recordsOf(args: string[], output: string): string[] {
  return output.split(args.includes('-z') ? '\0' : '\n').slice(0, -1);
}
