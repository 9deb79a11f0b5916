import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Request } from '../src/model/request.ts';
import { writeWhole } from '../src/store/disk.ts';
import { digest } from '../src/text/digest.ts';
import type { Scenario } from './scenario.ts';
import type { Answered, DreamRecord } from './spending.ts';

interface Round {
  /** The estimate that was made before the round's dream. */
  estimated: DreamRecord['estimated'];
  requests: Request[];
}

const ROOT = join(import.meta.dirname, '..');
const SOURCES = ['src', 'prompts', 'eval'];

let sourceDigest: string | undefined;

/**
 * Keeps the requests of each round, so that a later run need not dream again to find them. The key covers all that
 * they depend on: the code, the prompts, the scenario and every earlier reply.
 */
export class RoundCache {
  readonly #dir: string;
  #key: string;

  constructor(dir: string, { name, files, sessions, nights }: Scenario) {
    sourceDigest ??= digestOfSources();
    this.#dir = dir;
    this.#key = digest(JSON.stringify([sourceDigest, name, files, sessions, nights]));
  }

  get(): Round | undefined {
    const path = join(this.#dir, this.#key);
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
  }

  put(round: Round): void {
    mkdirSync(this.#dir, { recursive: true });
    writeWhole(join(this.#dir, this.#key), JSON.stringify(round));
  }

  /** Moves on to the round that follows these replies. The end of a dream is a round with none. */
  advance(round: Answered[]): void {
    this.#key = digest(JSON.stringify([this.#key, round.map(({ reply }) => reply)]));
  }
}

function digestOfSources(): string {
  const paths = SOURCES.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  );
  const files = ['package-lock.json', ...paths.filter((path) => /\.(ts|md)$/.test(path)).sort()];
  return digest(files.map((path) => readFileSync(join(ROOT, path), 'utf8')).join('\0'));
}
