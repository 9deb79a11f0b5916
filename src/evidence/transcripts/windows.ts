import { setImmediate } from 'node:timers/promises';
import type { Call } from './calls.ts';
import { type Cursor, type Cursors, fingerprint } from './cursor.ts';
import type { Echoes } from './echoes.ts';
import type { Exclusions } from './exclusions.ts';
import { UNKNOWN_ROLE } from './formats/format.ts';
import { type KeptScans, LEFT_OUT } from './kept-scans.ts';
import type { NoteAccess } from './memory-access.ts';
import { Reader, type Reading } from './reader.ts';
import { NOT_JSON, TOO_LONG } from './records.ts';
import { searchForRewinds } from './rewinds.ts';
import { scan } from './scan.ts';
import { type Relevance, Selection } from './selection.ts';
import type { Transcript } from './transcript.ts';
import type { Turn } from './turn.ts';

/** As much dialogue as one screening request holds. Small files share a window. */
export interface Window {
  /** Every human turn, the agent's prose, each call, and the tool results that matter most. */
  turns: Turn[];
  accesses: NoteAccess[];
  /** Where the cursors stand once this window and all before it have been screened. */
  cursors: Cursors;
  badLines: { file: string; line: number; reason: string }[];
}

export interface UnreadTranscripts {
  memoryFolder: string;
  transcripts: Transcript[];
  /** Includes the cursors of transcripts that are not listed, because a fork may repeat their turns. */
  cursors: Cursors;
  exclusions?: Exclusions | undefined;
  /** Takes the agent's words and the notes' out of human turns. It is built when it is first needed. */
  echoes?: () => Echoes;
  /** Set if an archived log inherited a cursor. Only windows save cursors, so one is yielded even if empty. */
  hasArchived?: boolean;
  /** Without this, every reading scans the logs again. */
  scans?: KeptScans | undefined;
}

/** What is wanted of the windows, if not everything. */
interface Wanted {
  /** Only the accesses, the bad lines and the cursors' times. Such turns must not be used, nor such cursors stored. */
  isSkim?: boolean;
  /** Only the tool results that a dream keeps in memory, so that no log is read again. */
  isRecent?: boolean;
}

const BAD_LINES = new Set([NOT_JSON, TOO_LONG, UNKNOWN_ROLE]);
/** Reading yields to the event loop after this many bytes, so that locks and heartbeats are renewed. */
const BYTES_BETWEEN_YIELDS = 8 * 2 ** 20;

/**
 * Streams the unread bytes as windows. Where they end depends on the dialogue alone, so a dream that stops
 * resumes with the same ones. `relevance` ranks tool results; those it gives 0 are left out.
 */
export async function* windowsOf(
  unread: UnreadTranscripts,
  relevance: Relevance,
  { isSkim, isRecent }: Wanted = {},
): AsyncGenerator<Window> {
  const due = unread.transcripts.filter(({ path, size }) => (unread.cursors[path]?.offset ?? 0) < size);
  if (due.length === 0 && !unread.hasArchived) return;
  const reader = new Reader(unread.memoryFolder, unread.cursors, unread.exclusions);
  const readingsOf = (transcript: Transcript, from: Cursor): Iterable<Reading> => {
    if (isSkim) return reader.read(transcript, from, undefined, scan(transcript, from, unread.memoryFolder, true));
    const { log, abandoned } = searchForRewinds(transcript);
    return reader.read(
      log,
      from,
      abandoned,
      unread.scans?.records(log, from, isRecent ? 'recent results' : 'every result'),
    );
  };
  let [window, selection] = [emptyWindow(), new Selection(relevance)];
  let bytesSinceYield = 0;

  for (const transcript of due) {
    const { path } = transcript;
    const cursor = structuredClone(unread.cursors[path]) as Cursor;
    let open: Iterable<[string, Call]> = Object.entries(cursor.open);
    for (const reading of readingsOf(transcript, { ...cursor })) {
      if (reading.kind === 'accesses') {
        window.accesses.push(...reading.accesses);
        cursor.seen += reading.keys;
      } else if (reading.kind === 'turn') {
        const { turn } = reading;
        const pieces = unread.echoes?.().split(turn) ?? [turn];
        if (pieces.some((piece) => selection.isFullFor(piece))) {
          window.cursors[path] = storableCursor(path, cursor, open);
          yield { ...window, turns: selection.turns };
          [window, selection] = [emptyWindow(), new Selection(relevance)];
        }
        for (const piece of pieces) if (piece.text !== LEFT_OUT) selection.add(piece);
        cursor.seen += reading.keys;
        if (turn.time && turn.time <= (cursor.firstTime ?? turn.time)) cursor.firstTime = turn.time;
        if (turn.time && turn.time >= (cursor.lastTime ?? turn.time)) cursor.lastTime = turn.time;
      } else {
        const { skip, bytes, line } = reading;
        cursor.offset = reading.end.offset;
        cursor.lines = reading.end.lines;
        open = reading.open;
        if (skip) cursor.skipped[skip] = (cursor.skipped[skip] ?? 0) + bytes;
        if (skip && BAD_LINES.has(skip)) window.badLines.push({ file: path, line, reason: skip });
        bytesSinceYield += bytes;
        if (bytesSinceYield > BYTES_BETWEEN_YIELDS) bytesSinceYield = await setImmediate(0);
      }
    }
    window.cursors[path] = storableCursor(path, cursor, open);
  }
  yield { ...window, turns: selection.turns };
}

function emptyWindow(): Window {
  return { turns: [], accesses: [], cursors: {}, badLines: [] };
}

/** Also deletes the summaries from the reader's own open calls, so that it continues as a resumed one would. */
function storableCursor(path: string, cursor: Cursor, calls: Iterable<[string, Call]>): Cursor {
  const open = Object.fromEntries(calls);
  for (const call of Object.values(open)) delete call.summary;
  return { ...cursor, open, skipped: { ...cursor.skipped }, fingerprint: fingerprint(path, cursor.offset) };
}
