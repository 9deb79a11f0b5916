import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Claims } from '../agent/hook-claims.ts';
import type { HookInput } from '../agent/hook-input.ts';
import { guessPlace, type HookPlace } from '../agent/hook-place.ts';
import { configPath, userConfigPath } from '../config/locate.ts';
import { checkoutOf, gitFoldersOf } from '../namespace/git.ts';
import { safe } from '../report/terminal.ts';
import { basisOf, stampOf } from '../store/bulletin.ts';
import { defaultStateRoot } from '../store/state-place.ts';
import { shellWord } from '../text/wording.ts';
import type { TargetFlags } from './folder-target.ts';

export interface HookFlags extends TargetFlags {
  /** The minimum number of hours between two dreams. */
  every: number;
  /** What installed the hook, unless a person wrote it. */
  from?: 'setup' | 'plugin';
  detached?: boolean;
  /** The detached process renews the bulletin, and does not dream. */
  refresh?: boolean;
}

type Job = 'dream' | 'refresh';

/** A commit, a checkout or a merge writes one of these, in a checkout's own git folder. */
const GIT_SIGNS = ['HEAD', 'logs/HEAD', 'reftable/tables.list'];
const HOUR_MS = 3_600_000;

/** One run of the hook, in the project's folder. */
export class HookCall {
  readonly target: string | undefined;
  /** The flags with which the memory is opened. */
  readonly flags: HookFlags;
  /** Whether `flags` names the user's own config in place of the project's. */
  readonly passesOverProject: boolean;
  readonly claims: Claims;
  readonly #configs: string[];

  constructor(target: string | undefined, flags: HookFlags) {
    const [found, own] = [configPath(flags.config, process.cwd(), process.env), userConfigPath(process.env)];
    this.target = target;
    // An installed hook runs in every project, and a project's config may come from a cloned repository.
    this.passesOverProject = flags.from !== undefined && !found.isChosen && existsSync(own);
    this.flags = this.passesOverProject ? { ...flags, config: own } : flags;
    this.claims = new Claims(flags.state ?? defaultStateRoot());
    this.#configs = [
      ...(this.passesOverProject ? [own] : []),
      ...(found.isChosen || existsSync(found.path) ? [found.path] : []),
    ];
  }

  guessPlace(): ReturnType<typeof guessPlace> {
    return this.target === undefined ? guessPlace(this.#configs, this.flags.state) : 'unsure';
  }

  /** Whether this hook, and not another that got the same event, is the one to speak about `subject`. */
  speaksFor({ text }: HookInput, subject: string): boolean {
    return this.claims.take([text, subject], JSON.stringify([this.target, this.flags.from, this.flags.config]));
  }

  /** The command line that reaches this memory from the project's folder. */
  command(name: string): string {
    const { config, state } = this.flags;
    const words = [name, this.target, config && '--config', config, state && '--state', state];
    return safe(['memdream', ...words.flatMap((word) => (word ? shellWord(word) : []))].join(' '));
  }

  /** Has the bulletin renewed, once for each change to what it depends on, and otherwise once an hour. */
  async keepFresh({ memory, place }: HookPlace, editedNotes: string[] = []): Promise<void> {
    const checkout = checkoutOf(process.cwd());
    const gitFolder = checkout && gitFoldersOf(checkout).own;
    const sources = [memory, ...this.#configs, ...(gitFolder ? GIT_SIGNS.map((name) => join(gitFolder, name)) : [])];
    const stamp = stampOf([...sources, ...editedNotes.map((path) => join(memory, path))]);
    if (this.claims.take([stamp, basisOf(place), `${Math.floor(Date.now() / HOUR_MS)}`])) await this.detach('refresh');
  }

  async detach(job: Job): Promise<void> {
    const [main = '', command, ...rest] = process.argv.slice(1);
    // Another program that runs the command in its own process has no command line to repeat.
    if (command !== 'hook') return this.run(job);
    const { spawn } = await import('node:child_process');
    const args = [main, command, '--detached', ...(job === 'refresh' ? ['--refresh'] : []), ...rest];
    const child = spawn(process.execPath, args, { detached: true, stdio: 'ignore', windowsHide: true });
    await once(child, 'spawn');
    child.unref();
  }

  async run(job: Job): Promise<void> {
    await (await import('./hook-session.ts')).runDetached(job, this);
  }
}
