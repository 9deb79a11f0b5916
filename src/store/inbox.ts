import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Halt } from '../model/transport.ts';
import type { DreamRun } from '../state/runs.ts';
import { DAY_MS } from '../text/durations.ts';
import { namesIn, statOf } from './disk.ts';
import { RecordFile } from './record-file.ts';

/** The result of an on-demand dream. `error` is set if the dream could not run. */
export interface DreamResponse {
  run?: DreamRun;
  halt?: Halt;
  error?: string;
}

interface Mail {
  doing?: string;
  answer?: DreamResponse;
}

/** A ticket is an empty file with all of its data in its name, so it cannot be half written. */
const TICKET = /^\d+-[\da-f]+(\.full)?(\.wait)?$/;
const UNCLAIMED_MS = DAY_MS;

export const wantsFull = (ticket: string): boolean => ticket.includes('.full');
export const askedAt = (ticket: string): number => Number.parseInt(ticket, 10);

/** A namespace's on-demand dreams, one ticket for each `enqueue`. Tickets and results are files, never in Redis. */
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

  /** Returns the open tickets, oldest first. */
  tickets(): string[] {
    const names = namesIn(this.#dir).sort();
    return names.filter((name) => TICKET.test(name));
  }

  report(tickets: string[], mail: Mail): void {
    for (const ticket of tickets) {
      if (ticket.endsWith('.wait') && this.isOpen(ticket)) this.#mailFor(ticket).write(mail);
    }
  }

  close(tickets: string[], answer: DreamResponse): void {
    this.report(tickets, { answer });
    const unclaimed = namesIn(this.#dir).filter(
      (name) => !TICKET.test(name) && Date.now() - (statOf(join(this.#dir, name))?.mtimeMs ?? Infinity) > UNCLAIMED_MS,
    );
    for (const name of [...tickets, ...unclaimed]) rmSync(join(this.#dir, name), { force: true });
  }

  /** Deletes the stored answers, which contain whole runs and so may quote a forgotten note. */
  dropAnswers(): void {
    for (const name of namesIn(this.#dir).filter((each) => !TICKET.test(each)))
      rmSync(join(this.#dir, name), { force: true });
  }

  isOpen(ticket: string): boolean {
    return existsSync(join(this.#dir, ticket));
  }

  /** Returns the latest progress or answer for a ticket. An answer is deleted once it has been collected. */
  collect(ticket: string): Mail | undefined {
    const mail = this.#mailFor(ticket).read();
    if (mail?.answer) this.#mailFor(ticket).clear();
    return mail;
  }

  #mailFor(ticket: string): RecordFile<Mail> {
    return new RecordFile(join(this.#dir, `${ticket}.json`), z.object({}));
  }
}
