import { shortDigest } from '../../text/digest.ts';
import { unpackedPath } from './archive.ts';
import { type Call, describeCall } from './calls.ts';
import { sessionOfFile } from './file-names.ts';
import type { Part } from './formats/format.ts';
import { memoryActions, memoryHint, type NoteAction } from './memory-access.ts';
import type { LineFilter, Position } from './records.ts';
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
/** A skim reads this much of each end of a log in full, which shows the period that the log covers. */
const SKIMMED_END = 2 ** 16;

/**
 * Parses a log from a position to its end. Between its ends, a skim gives only the calls that touch the memory, and
 * does not parse a line that cannot hold one.
 */
export function* scan(
  transcript: Transcript,
  from: Position,
  memoryFolder: string,
  isSkim = false,
): Generator<ScannedRecord> {
  const { path, size, format } = transcript;
  const [fileSession, log] = [sessionOfFile(path), transcript.origin ?? unpackedPath(path)];
  const messagesIn = messageReader(transcript, from);
  const isInMiddle = (start: number, end: number): boolean =>
    isSkim && start > from.offset + SKIMMED_END && end < size - SKIMMED_END;
  const hint = memoryHint(memoryFolder);
  const mayMatter: LineFilter = (text, end) =>
    !isInMiddle(end - text.length, end) || hint.test(text.toString('latin1'));
  // A stateful format must be given every record.
  const isStateful = typeof format === 'object' && 'follow' in format;
  for (const record of transcript.records(from, isSkim && !isStateful ? mayMatter : undefined)) {
    const { line, bytes, ordinal, end } = record;
    const messages = messagesIn(record);
    const skip = typeof messages === 'string' ? messages : undefined;
    const scanned: ScannedRecord = { line, bytes, end, skip, items: [], unknown: undefined };
    const isSkimmed = isInMiddle(end.offset - bytes, end.offset);
    if (typeof messages !== 'string') {
      messages.forEach(({ parts, uuid, session = fileSession, timestamp, unknownBytes }, m) => {
        if (unknownBytes) scanned.unknown = [...(scanned.unknown ?? []), unknownBytes];
        (parts.some(isLongSpeech) ? parts.flatMap(splitLongSpeech) : parts).forEach((part, i) => {
          const actions = part.kind === 'call' ? memoryActions(part.tool, part.input, memoryFolder) : undefined;
          if (isSkimmed && !actions) return;
          const time = parseTime(timestamp);
          const place = uuid ? undefined : `${ordinal}:${m}:${time}:${i}`;
          const [id, contentKey] = keysOf(uuid === undefined ? `${log}:${place}` : `${uuid}:${i}`, part, time);
          scanned.items.push({ part: described(part, actions), id, contentKey, session, time, place });
        });
      });
    }
    yield scanned;
  }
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
