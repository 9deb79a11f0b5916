import type { Call } from '../calls.ts';
import type { LogRecord, Position } from '../records.ts';

export type JsonObject = Record<string, unknown>;

export type Part =
  /** `answers` is the call in whose result the speech arrived. */
  | { kind: 'speech'; speaker: 'human' | 'agent'; text: string; answers?: string }
  /** `source` is for a tool that the format knows better than its name tells. */
  | { kind: 'call'; id: string; tool: string; input: JsonObject; source?: Call['source'] | undefined }
  | { kind: 'result'; id: string; text: string; failed: boolean };

export interface Message {
  parts: Part[];
  /** The log's own id for it, if that survives a fork. */
  uuid?: string | undefined;
  session?: string | undefined;
  timestamp?: unknown;
}

/** A reason to skip that the user must hear of, since the speaker may be a human. */
export const UNKNOWN_ROLE = 'messages whose role is not user or assistant';

/** The messages in a record, or the reason to skip it. The records that follow it are only read if asked for. */
export type Read = (record: JsonObject, following: Iterable<JsonObject>) => Message[] | string;

/** One kind of log. To add one, write a file here and list it in `known.ts`. */
export type Format = {
  name: string;
  recognises(record: JsonObject, following: Iterable<JsonObject>): boolean;
  /** How a log that is text, and not JSON, divides into records. */
  records?(path: string, from: Position, size: number): Generator<LogRecord>;
  /** When a log began, by its first record, if that is not the time of its first message. */
  began?(record: JsonObject): unknown;
  /** A later file repeats all of an earlier one, however long after. */
  isCumulative?: true;
} & (
  | { read: Read }
  /** For records whose meaning depends on earlier ones: what it returns is given each record from the first on. */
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
