import { shortDigest, unpackDigests } from '../../text/digest.ts';
import type { Call } from './calls.ts';
import type { Cursor, Cursors } from './cursor.ts';
import { type Exclusions, FORGOTTEN, type Silence, silenceIn } from './exclusions.ts';
import { type Abandoned, UNKNOWN_ROLE } from './formats/format.ts';
import type { NoteAccess, NoteAction } from './memory-access.ts';
import type { Position } from './records.ts';
import { type Item, keysOf, type ScannedRecord, scan } from './scan.ts';
import { START, type Transcript } from './transcript.ts';
import { PASTED, type Turn } from './turn.ts';

export type Reading =
  /** `keys` holds the digests that identify a copy of this turn in a fork. */
  | { kind: 'turn'; turn: Turn; keys: string }
  /** A part that is not evidence, with any note accesses that it made. */
  | { kind: 'accesses'; accesses: NoteAccess[]; keys: string }
  /** The end of a record, where a cursor's offset may advance. Each unknown message in it is reported as one more. */
  | { kind: 'record'; line: number; bytes: number; end: Position; skip: string | undefined; open: OpenCalls };

/** The list is copied on every change, which is quicker than copying a map. */
type OpenCalls = readonly [key: string, call: Call][];

type Content = Pick<Turn, 'kind' | 'speaker' | 'text' | 'call' | 'failed' | 'fetched'>;

const REWOUND = 'turns that a rewind took back';
const MAX_OPEN_CALLS = 100;
/** A result whose call was never seen could come from anywhere, so it is untrusted. */
const UNKNOWN_CALL: Call = { source: 'fetched' };
const PASTE: Call = { source: 'fetched', summary: PASTED };

/** Reads transcripts into turns. A turn that several forks contain is yielded only once. */
export class Reader {
  /** A key for each forgotten turn that was met, by which it is known in a copy of its log at any path. */
  readonly forgottenKeys: string[] = [];
  readonly #memoryFolder: string;
  /** Maps each turn key to the transcript in which it was first seen. */
  readonly #seen = new Map<string, string>();
  readonly #silences: Silence[];
  readonly #forgotten: Set<string>;

  constructor(memoryFolder: string, alreadyRead: Cursors = {}, exclusions?: Exclusions) {
    this.#silences = exclusions?.silences ?? [];
    this.#forgotten = new Set(exclusions?.turns);
    this.#memoryFolder = memoryFolder;
    for (const [path, cursor] of Object.entries(alreadyRead)) {
      for (const key of unpackDigests(cursor.seen)) this.#seen.set(key, path);
    }
  }

  /** The `abandoned` lines give no turns. They still give their note accesses, since a rewind does not undo those. */
  *read(
    transcript: Transcript,
    from: Position & Pick<Cursor, 'open' | 'seen' | 'keepsSeen'>,
    abandoned?: Abandoned,
    records: Iterable<ScannedRecord> = scan(transcript, from, this.#memoryFolder),
  ): Generator<Reading> {
    const { path } = transcript;
    const calls = { open: Object.entries(from.open) };
    const silenceAt = silenceIn(path, this.#silences);
    const own = new Set(from.keepsSeen ? unpackDigests(from.seen) : []);
    const opening = this.#forgotten.size > 0 ? openingOf(transcript) : undefined;

    for (const record of records) {
      const { line, end } = record;
      let { bytes } = record;
      let skip: string | undefined = record.skip ?? 'copies of earlier turns';

      for (const item of record.items) {
        const { id, contentKey, session, time } = item;
        const isForgotten = opening !== undefined && this.#noteIfForgotten(item, opening);
        const withheld = silenceAt(end.offset, time) ?? (isForgotten ? FORGOTTEN : undefined);
        if (withheld) {
          skip &&= withheld;
          continue;
        }
        const content = this.#interpret(item.part, calls);
        if (abandoned?.has(line) && !(Array.isArray(content) && content.length > 0)) {
          skip &&= REWOUND;
          continue;
        }
        // A new export records the turns that it repeats, so that the user can delete the earlier export.
        if (from.keepsSeen && this.#seen.has(id) && !own.has(id)) yield { kind: 'accesses', accesses: [], keys: id };
        // A time-and-text match counts only across files: within one, the words may really have been said twice.
        if (this.#seen.has(id) || (this.#seen.get(contentKey) ?? path) !== path) continue;
        this.#seen.set(id, path).set(contentKey, path);
        skip = undefined;
        const keys = id === contentKey ? id : id + contentKey;
        yield Array.isArray(content)
          ? {
              kind: 'accesses',
              accesses: content.map((action) => ({ ...action, id, file: path, line, session, time })),
              keys,
            }
          : { kind: 'turn', turn: Object.assign(content, { id, file: path, line, session, time }), keys };
      }
      for (const unknownBytes of record.unknown ?? []) {
        const share = Math.min(unknownBytes, bytes);
        bytes -= share;
        yield { kind: 'record', line, bytes: share, end, skip: UNKNOWN_ROLE, open: calls.open };
      }
      yield { kind: 'record', line, bytes, end, skip, open: calls.open };
    }
  }

  #noteIfForgotten({ part, id, contentKey, time, place }: Item, opening: string): boolean {
    const [anywhere] = place === undefined ? [id] : keysOf(`${opening}:${place}`, part, time);
    const isForgotten = [id, contentKey, anywhere].some((key) => this.#forgotten.has(key));
    if (isForgotten) this.forgottenKeys.push(anywhere, contentKey);
    return isForgotten;
  }

  /** Pairs results with their calls, which decide who is speaking. */
  #interpret(part: Item['part'], calls: { open: OpenCalls }): Content | NoteAction[] {
    if (part.kind === 'speech') {
      // Any tool can return a field named `answers`, so only the built-in question tool counts as human speech.
      const source = part.answers === undefined ? undefined : openCall(calls.open, `#${part.answers}`)?.source;
      if (source === undefined || source === 'echo') return { kind: 'speech', speaker: part.speaker, text: part.text };
      return { kind: 'result', speaker: 'tool', text: part.text, fetched: true };
    }
    if (part.kind === 'call') {
      const { source, summary, actions } = part;
      const key = `#${part.id}`;
      calls.open = [...without(calls.open.slice(-MAX_OPEN_CALLS), key), [key, { source, summary }]];
      return actions ?? { kind: 'call', speaker: 'agent', text: summary ?? '' };
    }
    const key = `#${part.id}`;
    const call = openCall(calls.open, key) ?? (part.id.startsWith('outside:') ? PASTE : UNKNOWN_CALL);
    calls.open = without(calls.open, key);
    if (call.source === 'memory' || (call.source === 'echo' && !part.failed) || part.text.trim() === '') return [];
    const speaker = call.source === 'agent' ? 'agent' : 'tool';
    return {
      kind: 'result',
      speaker,
      text: part.text,
      call: call.summary,
      failed: part.failed,
      fetched: call.source === 'fetched',
    };
  }
}

function openCall(open: OpenCalls, key: string): Call | undefined {
  return open.find((entry) => entry[0] === key)?.[1];
}

function without(open: OpenCalls, key: string): OpenCalls {
  return open.filter((entry) => entry[0] !== key);
}

/** A digest of a log's first record, which stands in for its path. */
function openingOf({ records }: Transcript): string {
  for (const { value } of records(START)) if (value !== undefined) return shortDigest(JSON.stringify(value));
  return shortDigest('');
}
