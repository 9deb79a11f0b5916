import type { Call } from '../calls.ts';
import type { LogRecord, Position } from '../records.ts';

export type JsonObject = Record<string, unknown>;

export type Part =
  /** `answers` is the call in whose result the speech arrived. */
  | { kind: 'speech'; speaker: 'human' | 'agent'; text: string; answers?: string }
  | {
      kind: 'call';
      id: string;
      tool: string;
      input: JsonObject;
      /** Overrides the guess that `describeCall` makes from the tool's name. */
      source?: Call['source'] | undefined;
      /** The log is an application's, whose tools are its own and can have any name. */
      ofApplication?: boolean;
    }
  | { kind: 'result'; id: string; text: string; failed: boolean };

export interface Message {
  parts: Part[];
  /** The log's own id for the message, if that id stays the same in a fork. */
  uuid?: string | undefined;
  session?: string | undefined;
  timestamp?: unknown;
  /** The size of a message whose role is not known, or that has a person's words in an unknown field or block. */
  unknownBytes?: number;
}

/** This skip reason is reported to the user, because the skipped speaker may be a human. */
export const UNKNOWN_ROLE = 'messages of an unknown role or type';

/** Returns a record's messages, or the reason to skip it. `following` reads the later records lazily. */
export type Read = (record: JsonObject, following: Iterable<JsonObject>) => Message[] | string;

/** Maps each line that a person took back to the line that shows the rewind. */
export type Abandoned = Map<number, number>;

export interface SearchableLog {
  /** The lines that have a text, once for each text. This reads the log once, and is many times faster than parsing. */
  linesWith(...texts: string[]): Iterable<Buffer>;
  /** Every record, with its line. */
  records(): Iterable<[number, JsonObject]>;
}

/** One kind of log. To add one, write a file here and list it in `known.ts`. */
export type Format = {
  name: string;
  recognises(record: JsonObject, following: Iterable<JsonObject>): boolean;
  /** Splits a plain-text log into records. JSON formats leave this out. */
  records?(path: string, from: Position, size: number): Generator<LogRecord>;
  /** Gives the log's start time from its first record, when that differs from the first message's time. */
  began?(record: JsonObject): unknown;
  /** Finds the rewinds, if the log keeps what they took back. */
  abandoned?(log: SearchableLog): Abandoned;
  /** Set if each new file repeats everything in the earlier ones, as data exports do. */
  isCumulative?: true;
} & (
  | { read: Read }
  /** `follow` is for stateful formats. The reader that it returns is given every record from the first on. */
  | { follow(): Read }
);

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
}

export function objectsIn(list: unknown[]): JsonObject[] {
  return list.map(asObject).filter((item) => item !== undefined);
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
