export type JsonObject = Record<string, unknown>;

export type Part =
  /** `answers` is the call in whose result the speech arrived. */
  | { kind: 'speech'; speaker: 'human' | 'agent'; text: string; answers?: string }
  | { kind: 'call'; id: string; tool: string; input: JsonObject }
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

/** One kind of log. To add one, write a file here and list it in `known.ts`. */
export interface Format {
  name: string;
  recognises(record: JsonObject): boolean;
  /** The messages in a record, or the reason to skip it. The records that follow it are only read if asked for. */
  read(record: JsonObject, following: Iterable<JsonObject>): Message[] | string;
}

export function asObject(value: unknown): JsonObject | undefined {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as JsonObject) : undefined;
}

export function objectsIn(list: unknown[]): JsonObject[] {
  return list.map(asObject).filter((item) => item !== undefined);
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}
