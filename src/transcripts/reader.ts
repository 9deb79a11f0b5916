import { basename } from 'node:path';
import { shortDigest, unpackDigests } from '../text/digest.ts';
import { type Call, describeCall } from './calls.ts';
import type { Cursor, Cursors } from './cursor.ts';
import { asObject, type Message, type Part } from './formats/format.ts';
import { type Access, type Action, memoryActions } from './memory-access.ts';
import type { Position } from './records.ts';
import { parseTime } from './time.ts';
import type { Transcript } from './transcript.ts';
import type { Turn } from './turn.ts';

/** What reading a transcript gives, in order. */
export type Reading =
  /** `keys` are what a fork's copy of the turn would be known by. */
  | { kind: 'turn'; turn: Turn; keys: string }
  | { kind: 'access'; access: Access }
  /** The end of a record: a place where a cursor may rest. */
  | { kind: 'record'; line: number; bytes: number; end: Position; skip: string | undefined; open: Cursor['open'] };

/** A pasted log can be megabytes long. It becomes several turns, so that all of it is read and any window can hold one. */
const LONGEST_SPEECH = 20_000;
const MOST_OPEN_CALLS = 100;
/** A result whose call was never seen could be anything. */
const UNKNOWN_CALL: Call = { source: 'fetched' };

/** Reads transcripts into turns, giving each turn once however many forks hold it. */
export class Reader {
  readonly #memoryFolder: string;
  /** Key to the transcript that it was first seen in. */
  readonly #seen = new Map<string, string>();

  constructor(memoryFolder: string, alreadyRead: Cursors = {}) {
    this.#memoryFolder = memoryFolder;
    for (const [path, cursor] of Object.entries(alreadyRead)) {
      for (const key of unpackDigests(cursor.seen)) this.#seen.set(key, path);
    }
  }

  *read(transcript: Transcript, from: Position & Pick<Cursor, 'open'>): Generator<Reading> {
    const { format, path } = transcript;
    const fileSession = basename(path).replace(/\.jsonl?$/i, '');
    const calls = { open: from.open };
    let [lastLine, nth] = [0, 0];

    for (const { value, skip, line, bytes, end } of transcript.records(from)) {
      const messages = skip ?? (typeof format === 'string' ? format : format.read(asObject(value) ?? {}));
      let reason = typeof messages === 'string' ? messages : 'copies in forks';
      if (line !== lastLine) [lastLine, nth] = [line, 0];

      for (const message of typeof messages === 'string' ? [] : messages) {
        const place = { file: path, line, session: message.session ?? fileSession, time: parseTime(message.timestamp) };
        for (const [i, part] of message.parts.flatMap(inPieces).entries()) {
          const [id, twin] = keysOf(message, part, i, `${path}:${line}:${nth++}`, place.time);
          const content = this.#interpret(part, calls);
          // Within one file, the same words at the same coarse time can really have been said twice.
          if (this.#seen.has(id) || (this.#seen.get(twin) ?? path) !== path) continue;
          this.#seen.set(id, path).set(twin, path);
          reason = '';
          if (Array.isArray(content)) {
            for (const action of content)
              yield { kind: 'access', access: { ...action, id, session: place.session, time: place.time } };
          } else {
            yield { kind: 'turn', turn: { id, ...content, ...place }, keys: id === twin ? id : id + twin };
          }
        }
      }
      yield { kind: 'record', line, bytes, end, skip: reason || undefined, open: calls.open };
    }
  }

  /** Pairs results with their calls, which decide who is speaking. */
  #interpret(part: Part, calls: Pick<Cursor, 'open'>): Omit<Turn, 'id' | 'file' | 'line' | 'session'> | Action[] {
    if (part.kind === 'speech') return part;
    if (part.kind === 'call') {
      const actions = memoryActions(part.tool, part.input, this.#memoryFolder);
      const call: Call = actions ? { source: 'memory' } : describeCall(part.tool, part.input);
      calls.open = Object.fromEntries([...Object.entries(calls.open).slice(-MOST_OPEN_CALLS), [`#${part.id}`, call]]);
      return actions ?? { kind: 'call', speaker: 'agent', text: call.summary ?? part.tool };
    }
    const { [`#${part.id}`]: call = UNKNOWN_CALL, ...stillOpen } = calls.open;
    calls.open = stillOpen;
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

/** A turn's id, and the key of its time and text, which catches a fork that gives its copies new ids. */
function keysOf(
  message: Message,
  part: Part,
  index: number,
  place: string,
  time: string | undefined,
): [string, string] {
  const content = part.kind === 'speech' ? `${part.speaker}:${part.text}` : `${part.kind}:${part.id}`;
  const id = shortDigest(`${message.uuid ?? place}:${index}:${content}`);
  return [
    id,
    time === undefined || (part.kind !== 'speech' && part.id.length < 12) ? id : shortDigest(`${time}:${content}`),
  ];
}

function inPieces(part: Part): Part[] {
  if (part.kind !== 'speech' || part.text.length <= LONGEST_SPEECH) return [part];
  const pieces: Part[] = [];
  for (let rest = part.text; rest !== ''; ) {
    const cut = rest.length <= LONGEST_SPEECH ? rest.length : safeCut(rest.slice(0, LONGEST_SPEECH));
    pieces.push({ ...part, text: rest.slice(0, cut) });
    rest = rest.slice(cut);
  }
  return pieces;
}

/** Not inside a private key, a line or a word: half a secret would escape redaction. */
function safeCut(text: string): number {
  const key = text.lastIndexOf('-----BEGIN');
  const cuts = [text.includes('-----END', key) ? -1 : key, text.lastIndexOf('\n'), text.lastIndexOf(' ')];
  return cuts.find((cut) => cut > text.length / 2) ?? text.length;
}
