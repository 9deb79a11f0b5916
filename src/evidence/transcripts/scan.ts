import { shortDigest } from '../../text/digest.ts';
import { unpackedPath } from './archive.ts';
import { type Call, describeCall } from './calls.ts';
import { sessionOfFile } from './file-names.ts';
import type { Part } from './formats/format.ts';
import { memoryActions, type NoteAction } from './memory-access.ts';
import type { Position } from './records.ts';
import { parseTime } from './time.ts';
import { messageReader, type Transcript } from './transcript.ts';

/** What a record says, whatever was read before it. This is the costly part of reading, and it is plain JSON. */
export interface ScannedRecord {
  line: number;
  bytes: number;
  end: Position;
  skip?: string | undefined;
  items: Item[];
  /** The size of each message whose role is not known. */
  unknown?: number[] | undefined;
}

/** A part of a message, with the digests by which it and its copies are known. */
export interface Item {
  part: Exclude<Part, { kind: 'call' }> | DescribedCall;
  id: string;
  contentKey: string;
  session: string;
  time: string | undefined;
  /** Where the part stands in its log, if its message has no id of its own. */
  place: string | undefined;
}

interface DescribedCall extends Call {
  kind: 'call';
  id: string;
  /** Set if the call touches the memory. */
  actions?: NoteAction[];
}

/** A pasted log can be megabytes long. Longer speech is split into turns that each fit in a window. */
const LONGEST_SPEECH = 20_000;
const UP_TO_THE_HOUR = '2026-11-10T12'.length;

/**
 * Parses a log from a position to its end. A skim gives only the calls that touch the memory and, to show the period
 * that the log covers, the first part of each hour and the very last. It still parses every line, since nothing else
 * tells a sound line from one whose speech is lost.
 */
export function* scan(
  transcript: Transcript,
  from: Position,
  memoryFolder: string,
  isSkim = false,
): Generator<ScannedRecord> {
  const { path } = transcript;
  const [fileSession, log] = [sessionOfFile(path), transcript.origin ?? unpackedPath(path)];
  const messagesIn = messageReader(transcript, from);
  let hour: string | undefined;
  let passedOver: (() => Item) | undefined;
  let scanned: ScannedRecord | undefined;
  for (const record of transcript.records(from)) {
    const { line, bytes, ordinal, end } = record;
    const messages = messagesIn(record);
    const skip = typeof messages === 'string' ? messages : undefined;
    const items: Item[] = [];
    let unknown: number[] | undefined;
    if (typeof messages !== 'string') {
      messages.forEach(({ parts, uuid, session = fileSession, timestamp, unknownBytes }, m) => {
        if (unknownBytes) unknown = [...(unknown ?? []), unknownBytes];
        const time = parseTime(timestamp);
        (parts.some(isLongSpeech) ? parts.flatMap(splitLongSpeech) : parts).forEach((part, i) => {
          const actions = part.kind === 'call' ? memoryActions(part.tool, part.input, memoryFolder) : undefined;
          const item = (): Item => {
            const place = uuid ? undefined : `${ordinal}:${m}:${time}:${i}`;
            const [id, contentKey] = keysOf(uuid === undefined ? `${log}:${place}` : `${uuid}:${i}`, part, time);
            return { part: described(part, actions), id, contentKey, session, time, place };
          };
          if (!isSkim || actions) items.push(item());
          else if (time && hour && time.startsWith(hour)) passedOver = item;
          else if (time) {
            hour = time.slice(0, UP_TO_THE_HOUR);
            items.push(item());
          }
        });
      });
    }
    scanned = { line, bytes, end, skip, items, unknown };
    yield scanned;
  }
  if (scanned && passedOver) yield { line: scanned.line, bytes: 0, end: scanned.end, items: [passedOver()] };
}

function described(part: Part, actions: NoteAction[] | undefined): Item['part'] {
  if (part.kind !== 'call') return part;
  if (actions) return { kind: 'call', id: part.id, source: 'memory', actions };
  const { source, summary } = describeCall(part);
  return { kind: 'call', id: part.id, source, summary };
}

/** Returns a turn's id, and a digest of its time and text that detects copies with new ids in a fork. */
export function keysOf(origin: string, part: Part | DescribedCall, time: string | undefined): [string, string] {
  const content = part.kind === 'speech' ? `${part.speaker}:${part.text}` : `${part.kind}:${part.id}`;
  const id = shortDigest(`${origin}:${content}`);
  // A date without a time, or a short call id such as `call_1`, can occur in unrelated conversations.
  const isDistinctive = time && !time.endsWith('T00:00:00.000Z') && (part.kind === 'speech' || part.id.length >= 12);
  return [id, isDistinctive ? shortDigest(`${time}:${content}`) : id];
}

function isLongSpeech(part: Part): part is Part & { kind: 'speech' } {
  return part.kind === 'speech' && part.text.length > LONGEST_SPEECH;
}

function splitLongSpeech(part: Part): Part[] {
  if (!isLongSpeech(part)) return [part];
  const pieces: Part[] = [];
  for (let rest = part.text; rest !== ''; ) {
    const cut = rest.length <= LONGEST_SPEECH ? rest.length : safeCut(rest.slice(0, LONGEST_SPEECH));
    pieces.push({ ...part, text: rest.slice(0, cut) });
    rest = rest.slice(cut);
  }
  return pieces;
}

/** Avoids cutting inside a private key, a line or a word, because half a secret would escape redaction. */
function safeCut(text: string): number {
  const key = text.lastIndexOf('-----BEGIN');
  const cuts = [text.includes('-----END', key) ? -1 : key, text.lastIndexOf('\n'), text.lastIndexOf(' ')];
  return cuts.find((cut) => cut > text.length / 2) ?? text.replace(/[\ud800-\udbff]$/, '').length;
}
