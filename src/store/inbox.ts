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

const endingSchema = z.object({
  run: z.int().optional(),
  changes: z.int(),
  held: z.int(),
  problems: z.int(),
  halt: z.string().optional(),
  error: z.string().optional(),
});
const latestSchema = z.object({
  ticket: z.string(),
  time: z.string(),
  /** Why a worker has put the dream off. */
  putOff: z.string().optional(),
  ending: endingSchema.optional(),
});

/** A response in counts and our own messages, without the text of its run. */
export type Ending = z.infer<typeof endingSchema>;
type Latest = z.infer<typeof latestSchema>;

/** A ticket is an empty file with all of its data in its name, so it cannot be half written. */
const TICKET = /^\d+-[\da-f]+(\.full)?(\.wait)?$/;
const UNCLAIMED_MS = DAY_MS;

export const wantsFull = (ticket: string): boolean => ticket.includes('.full');
export const askedAt = (ticket: string): number => Number.parseInt(ticket, 10);

/** A namespace's on-demand dreams, one ticket for each `enqueue`. Tickets and results are files, never in Redis. */
export class Inbox {
  readonly #dir: string;
  readonly #latest: RecordFile<Latest>;

  constructor(stateDir: string) {
    this.#dir = join(stateDir, 'inbox');
    this.#latest = new RecordFile(join(this.#dir, 'latest.json'), latestSchema);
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

  putOff(tickets: string[], why: string): void {
    this.report(tickets, { doing: why });
    this.#noteLatest(tickets, { putOff: why });
  }

  /** What a worker last did about a request, if that was within a day. */
  latest(): Latest | undefined {
    const latest = this.#latest.read();
    return latest && Date.now() - Date.parse(latest.time) < UNCLAIMED_MS ? latest : undefined;
  }

  /** The run of a `withdrawn` dream has one problem, which names the pause or erasure that cancelled it. */
  close(tickets: string[], answer: DreamResponse, withdrawn = false): void {
    this.report(tickets, { answer });
    this.#noteLatest(tickets, { ending: endingOf(answer, withdrawn) });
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

  /** Writes nothing once the ticket is gone, so that an erased namespace is not recreated. */
  #noteLatest([ticket]: string[], news: Pick<Latest, 'putOff' | 'ending'>): void {
    if (ticket && this.isOpen(ticket)) this.#latest.write({ ticket, time: new Date().toISOString(), ...news });
  }

  #mailFor(ticket: string): RecordFile<Mail> {
    return new RecordFile(join(this.#dir, `${ticket}.json`), z.object({}));
  }
}

function endingOf({ run, halt, error }: DreamResponse, withdrawn: boolean): Ending {
  return {
    run: run?.id ?? undefined,
    changes: run?.changes.length ?? 0,
    held: run?.held.length ?? 0,
    // A complete run's problems are only warnings.
    problems: run && !run.complete && !withdrawn ? run.problems.length : 0,
    halt: withdrawn ? run?.problems[0]?.message : halt?.message,
    error,
  };
}
