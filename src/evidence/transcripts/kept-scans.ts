import { readRange } from './bytes.ts';
import { type Cursors, fingerprint } from './cursor.ts';
import { asObject, type Part } from './formats/format.ts';
import { packRecords, unpackRecords } from './packing.ts';
import { type Position, parsedLine } from './records.ts';
import { type Item, type ScannedRecord, scan } from './scan.ts';
import type { Transcript } from './transcript.ts';

/** Stands for the text of a tool result that is too old to be kept. */
export const LEFT_OUT = '\0left out';

export interface Room {
  /** The tool results in this many of the latest log bytes are kept. */
  recentBytes: number;
  /** When this many compressed bytes are kept, the rest is scanned again whenever it is needed. */
  packedBytes: number;
}

const ROOM: Room = { recentBytes: 64 * 2 ** 20, packedBytes: 64 * 2 ** 20 };
const STRETCH_BYTES = 2 ** 19;

/** Consecutive records of one log. */
interface Stretch {
  packed: Buffer;
  /** Undefined if the log ends here. */
  next: Position | undefined;
  lacksResults: boolean;
}

interface Logs {
  memoryFolder: string;
  transcripts: Transcript[];
  cursors: Cursors;
}

/**
 * Keeps what a dream has scanned, so that its later stages need not parse the logs again. It is unredacted, so it is
 * held in memory and never written. What it gives does not depend on what it had room for, or requests would.
 */
export class KeptScans {
  readonly #memoryFolder: string;
  readonly #recentFrom: Map<string, number>;
  /** Each log's stretches, by the offset at which they start. */
  readonly #logs = new Map<string, { print: string; stretches: Map<number, Stretch> }>();
  #room: number;

  constructor(logs: Logs, room = ROOM) {
    this.#memoryFolder = logs.memoryFolder;
    this.#recentFrom = recentOffsets(logs, room.recentBytes);
    this.#room = room.packedBytes;
  }

  *records(
    transcript: Transcript,
    from: Position,
    wanted: 'every result' | 'recent results',
  ): Generator<ScannedRecord> {
    const stretches = this.#stretchesOf(transcript);
    const recentFrom = this.#recentFrom.get(transcript.path) ?? 0;
    const wantsAll = wanted === 'every result';
    let scanning: Iterator<ScannedRecord> | undefined;
    for (let at: Position | undefined = from; at; ) {
      const kept: Stretch | undefined = stretches.get(at.offset);
      if (kept && (!kept.lacksResults || !wantsAll || isRereadable(transcript))) {
        const records = unpackRecords(kept.packed);
        if (kept.lacksResults && wantsAll) for (const record of records) rereadResults(record, transcript);
        yield* records;
        [at, scanning] = [kept.next, undefined];
        continue;
      }
      scanning ??= scan(transcript, at, this.#memoryFolder);
      const { records, next } = nextStretch(scanning, at, stretches);
      const slim = records.map((record) => (record.end.offset > recentFrom ? record : withoutResults(record)));
      if (!kept && this.#room > 0) {
        const packed = packRecords(slim);
        this.#room -= packed.length;
        stretches.set(at.offset, { packed, next, lacksResults: slim.some((record, i) => record !== records[i]) });
      }
      yield* wantsAll ? records : slim;
      at = next;
    }
  }

  /** What was kept of a log that has since been replaced is dropped, or a cursor would pass its new bytes unread. */
  #stretchesOf({ path, size }: Transcript): Map<number, Stretch> {
    const [known, print] = [this.#logs.get(path), fingerprint(path, size)];
    const log = known?.print === print ? known : { print, stretches: new Map() };
    this.#logs.set(path, log);
    return log.stretches;
  }
}

/** Gives each log the offset after which it is recent. Unread bytes are more recent than any that a dream has read. */
function recentOffsets({ transcripts, cursors }: Logs, bytes: number): Map<string, number> {
  const offsets = new Map<string, number>();
  let left = bytes;
  for (const readBefore of [cursors, {} as Cursors]) {
    for (const { path, size } of transcripts.toReversed()) {
      const end = offsets.get(path) ?? size;
      const taken = Math.min(left, Math.max(0, end - (readBefore[path]?.offset ?? 0)));
      offsets.set(path, end - taken);
      left -= taken;
    }
  }
  return offsets;
}

/** A stretch also ends where a kept one starts. */
function nextStretch(
  scanning: Iterator<ScannedRecord>,
  start: Position,
  stretches: Map<number, Stretch>,
): { records: ScannedRecord[]; next: Position | undefined } {
  const records: ScannedRecord[] = [];
  for (let step = scanning.next(); !step.done; step = scanning.next()) {
    const { end } = step.value;
    records.push(step.value);
    const bytes = end.offset - start.offset;
    if (bytes >= STRETCH_BYTES || (bytes > 0 && stretches.has(end.offset))) return { records, next: end };
  }
  return { records, next: undefined };
}

/** Blank results and pasted text are not ranked, so they stay. */
function isRanked(part: Part | Item['part']): part is Part & { kind: 'result' } {
  return part.kind === 'result' && !part.id.startsWith('outside:') && part.text.trim() !== '';
}

function withoutResults(record: ScannedRecord): ScannedRecord {
  if (!record.items.some(({ part }) => isRanked(part))) return record;
  const leftOut = (item: Item): Item =>
    isRanked(item.part) ? { ...item, part: { ...item.part, text: LEFT_OUT } } : item;
  return { ...record, items: record.items.map(leftOut) };
}

function isRereadable({ isSeekable, format }: Transcript): boolean {
  return Boolean(isSeekable) && typeof format === 'object' && 'read' in format;
}

/** If the log is gone by now, its results are blank, and so give no turns. */
function rereadResults({ items, bytes, end }: ScannedRecord, { path, format }: Transcript): void {
  const lacking = items.map(({ part }) => part).filter(isRanked);
  if (!lacking.some(({ text }) => text === LEFT_OUT) || typeof format === 'string' || !('read' in format)) return;
  const { value } = parsedLine(readRange(path, end.offset - bytes, end.offset));
  const messages = format.read(asObject(value) ?? {}, []);
  const results = typeof messages === 'string' ? [] : messages.flatMap(({ parts }) => parts).filter(isRanked);
  for (const [i, part] of lacking.entries()) part.text = results[i]?.id === part.id ? results[i].text : '';
}
