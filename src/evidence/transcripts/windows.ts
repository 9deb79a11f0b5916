import { setImmediate } from 'node:timers/promises';
import type { Call } from './calls.ts';
import { type Cursor, type Cursors, fingerprint } from './cursor.ts';
import type { Echoes } from './echoes.ts';
import type { Exclusions } from './exclusions.ts';
import { UNKNOWN_ROLE } from './formats/format.ts';
import { type KeptScans, LEFT_OUT } from './kept-scans.ts';
import type { NoteAccess } from './memory-access.ts';
import { Reader } from './reader.ts';
import { NOT_JSON, TOO_LONG } from './records.ts';
import { abandonedIn } from './rewinds.ts';
import { isToolResult, type Relevance, Selection } from './selection.ts';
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

/** Which of the windows' tool results are wanted, if not all. */
export interface Wanted {
  /** Only those that a dream keeps in memory, so that no log is read again. */
  isRecent?: boolean;
  /** Only these, which were chosen before. Maps their ids to their texts. */
  chosen?: Map<string, string> | undefined;
}

const BAD_LINES = new Set([NOT_JSON, TOO_LONG, UNKNOWN_ROLE]);
/** Reading yields to the event loop after this many bytes, so that locks and heartbeats are renewed. */
const BYTES_BETWEEN_YIELDS = 8 * 2 ** 20;
const MOST_CHOSEN_CHARS = 32 * 2 ** 20;

/**
 * Streams the unread bytes as windows. Where they end depends on the dialogue alone, so a dream that stops
 * resumes with the same ones. `relevance` ranks tool results; those it gives 0 are left out.
 */
export async function* windowsOf(
  unread: UnreadTranscripts,
  relevance: Relevance,
  { isRecent, chosen }: Wanted = {},
): AsyncGenerator<Window> {
  const due = unread.transcripts.filter(({ path, size }) => (unread.cursors[path]?.offset ?? 0) < size);
  if (due.length === 0 && !unread.hasArchived) return;
  const reader = new Reader(unread.memoryFolder, unread.cursors, unread.exclusions);
  let [window, selection] = [emptyWindow(), new Selection(relevance)];
  let bytesSinceYield = 0;

  for (const transcript of due) {
    const { path } = transcript;
    const cursor = structuredClone(unread.cursors[path]) as Cursor;
    let open: Iterable<[string, Call]> = Object.entries(cursor.open);
    const from = { ...cursor };
    const records = unread.scans?.records(transcript, from, isRecent || chosen ? 'recent results' : 'every result');
    for (const reading of reader.read(transcript, from, abandonedIn(transcript), records)) {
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
        for (const piece of pieces) {
          if (chosen && isToolResult(piece)) selection.restore(piece, chosen.get(piece.id));
          else if (piece.text !== LEFT_OUT) selection.add(piece);
        }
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

/**
 * Like `windowsOf`, but remembers which tool results were chosen. `ranking` identifies `relevance`: a dream that ranks
 * as its estimate did gets the same windows without reading or ranking a result again.
 */
export async function* rankedWindowsOf(
  unread: UnreadTranscripts,
  relevance: Relevance,
  ranking: () => string,
): AsyncGenerator<Window> {
  const earlier = unread.scans?.choices.size ? unread.scans.choices.get(ranking()) : undefined;
  if (earlier) return yield* windowsOf(unread, relevance, { chosen: earlier });
  const chosen = new Map<string, string>();
  let room = MOST_CHOSEN_CHARS;
  for await (const window of windowsOf(unread, relevance)) {
    for (const { id, text } of window.turns.filter(isToolResult)) {
      room -= text.length;
      if (room >= 0) chosen.set(id, text);
    }
    yield window;
  }
  if (room >= 0 && chosen.size > 0) unread.scans?.choices.set(ranking(), chosen);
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
