import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Halt } from '../model/transport.ts';
import type { DreamRun } from '../state/runs.ts';
import { ignoring, statOf } from './disk.ts';
import { RecordFile } from './record-file.ts';

/** How an on-demand dream ended. `error`: it could not run. */
export interface DreamResponse {
  run?: DreamRun;
  halt?: Halt;
  error?: string;
}

interface Mail {
  doing?: string;
  answer?: DreamResponse;
}

/** A ticket is an empty file whose name says everything, so it cannot be half written. */
const TICKET = /^\d+-[\da-f]+(\.full)?(\.wait)?$/;
const UNCLAIMED_MS = 86_400_000;

export const wantsFull = (ticket: string): boolean => ticket.includes('.full');
export const askedAt = (ticket: string): number => Number.parseInt(ticket, 10);

/** A namespace's on-demand dreams, one ticket for each `enqueue`. They outlast Redis, and their results stay out of it. */
export class Inbox {
  readonly #dir: string;

  constructor(stateDir: string) {
    this.#dir = join(stateDir, 'inbox');
  }

  add({ full, wait }: { full?: boolean; wait?: boolean }): string {
    const ticket = `${Date.now()}-${randomBytes(6).toString('hex')}${full ? '.full' : ''}${wait ? '.wait' : ''}`;
    mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#dir, ticket), '', { mode: 0o600, flush: true });
    return ticket;
  }

  /** Oldest first. */
  tickets(): string[] {
    return this.#names()
      .filter((name) => TICKET.test(name))
      .sort();
  }

  report(tickets: string[], mail: Mail): void {
    for (const ticket of tickets) {
      if (ticket.endsWith('.wait') && this.isOpen(ticket)) this.#mailFor(ticket).write(mail);
    }
  }

  close(tickets: string[], answer: DreamResponse): void {
    this.report(tickets, { answer });
    const unclaimed = this.#names().filter(
      (name) => !TICKET.test(name) && Date.now() - (statOf(join(this.#dir, name))?.mtimeMs ?? Infinity) > UNCLAIMED_MS,
    );
    for (const name of [...tickets, ...unclaimed]) rmSync(join(this.#dir, name), { force: true });
  }

  /** An answer holds a whole run. */
  dropAnswers(): void {
    for (const name of this.#names().filter((each) => !TICKET.test(each)))
      rmSync(join(this.#dir, name), { force: true });
  }

  isOpen(ticket: string): boolean {
    return existsSync(join(this.#dir, ticket));
  }

  /** The latest word for whoever waits. An answer is given out once. */
  collect(ticket: string): Mail | undefined {
    const mail = this.#mailFor(ticket).read();
    if (mail?.answer) this.#mailFor(ticket).clear();
    return mail;
  }

  #mailFor(ticket: string): RecordFile<Mail> {
    return new RecordFile(join(this.#dir, `${ticket}.json`), z.object({}));
  }

  #names(): string[] {
    return ignoring(['ENOENT'], () => readdirSync(this.#dir)) ?? [];
  }
}
