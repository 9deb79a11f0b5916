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
];

const ENVIRONMENT = {
  LC_ALL: 'C',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  // A partial clone fetches the objects that it lacks. An old git ignores the first variable, but obeys the second.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
};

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
    return (await this.text(args, input)).split(args.includes('-z') ? '\0' : '\n').slice(0, -1);
  }

  /** Those of the objects that this clone has. Most other commands die on a missing one. */
  async present(ids: Iterable<string>): Promise<Set<string>> {
    const args = ['rev-list', '--objects', '--no-object-names', '--ignore-missing', '--missing=allow-any', '--stdin'];
    return new Set(await this.list(args, asLines(ids)));
  }

  /** Reads blobs by their ids, each once and in the given order. A blob that this clone lacks is left out. */
  async *blobs(ids: Iterable<string>): AsyncGenerator<{ id: string; content: Buffer }> {
    const wanted = [...new Set(ids)];
    if (wanted.length === 0) return;
    const present = await this.present(wanted);
    const input = asLines(wanted.filter((id) => present.has(id)));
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
