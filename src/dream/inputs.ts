import type { Cursors } from '../evidence/transcripts/cursor.ts';
import { isCutShort } from '../evidence/transcripts/dialogue.ts';
import { Echoes } from '../evidence/transcripts/echoes.ts';
import { KeptScans } from '../evidence/transcripts/kept-scans.ts';
import { followLogs, openUnread, rewound } from '../evidence/transcripts/listing.ts';
import type { NoteAccess } from '../evidence/transcripts/memory-access.ts';
import { takenBack } from '../evidence/transcripts/taken-back.ts';
import { type UnreadTranscripts, type Window, windowsOf } from '../evidence/transcripts/windows.ts';
import type { Folder } from '../memory/folder.ts';
import type { Problem } from '../problem.ts';
import { datesOf, LoggedWrites } from '../state/claim-dates.ts';
import { recordDeletions } from '../state/deletions.ts';
import type { Move } from '../state/finding.ts';
import { followNotes } from '../state/follow-notes.ts';
import { addMoves, addReads, follow, updateLedger } from '../state/ledger.ts';
import type { Read, Run } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { takeBack } from '../state/taken-back.ts';
import { recordWrites, type WritePlaces } from '../state/writes.ts';
import { earliest, groupBy, latest } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { givenUpNotice } from './notices.ts';
import { folderIn, type Snapshot } from './snapshot.ts';

/** All that is known of a namespace before the model is asked. */
export interface Inputs {
  snapshot: Snapshot;
  /** The notes, with secrets redacted. */
  folder: Folder;
  unread: UnreadTranscripts;
  /** The stored state, with the ledger and the claims' dates updated to the time of the snapshot. */
  state: State;
  /** Notes that someone else has changed or removed since the last run. */
  edited: Set<string>;
  problems: Problem[];
  /** Lines that were skipped or read undated. Running again would not help, so they leave no work undone. */
  warnings: Problem[];
}

/** Scans all unread log bytes for the agent's reads and writes of notes. No model is used, so no cost cap applies. */
export async function readInputs(
  snapshot: Snapshot,
  stored: State,
  memoryFolder: string,
  runs: Iterable<Run>,
  purpose: 'dream' | 'report' = 'dream',
): Promise<Inputs> {
  const state = structuredClone(stored);
  const folder = folderIn(snapshot);
  const { cursors, moves } = followLogs(snapshot.transcripts, state.cursors);
  state.cursors = cursors;
  for (const place of [...state.gaps, ...Object.values(state.writes ?? {})])
    place.file = moves.get(place.file) ?? place.file;
  const { problems, ...opened } = openUnread(
    snapshot.transcripts,
    snapshot.full ? rewound(cursors) : cursors,
    memoryFolder,
  );
  // A report shows no dialogue, so it needs neither the turns nor their echoes.
  const isSkim = purpose === 'report';
  const scans = isSkim ? undefined : new KeptScans(opened.unread);
  const unread = { ...opened.unread, exclusions: snapshot.exclusions, scans };
  const echoes = new Echoes(state.echoes);
  const writes = new LoggedWrites(folder);
  const places: WritePlaces = {};
  const reads: (Read & { note: string })[] = [];
  const renames: Move[] = [];
  const written = new Set<string>();
  const ends: Cursors = {};
  const badLines = new Map<string, Window['badLines'][number] & { lines: number }>();

  for await (const window of windowsOf(unread, ({ speaker }) => Number(speaker === 'agent'), { isSkim })) {
    if (!isSkim) for (const turn of window.turns) echoes.addTurn(turn);
    for (const access of window.accesses) {
      if (access.kind === 'write' && !isSkim) addWrite(echoes, access);
      if (access.kind === 'write' && access.time)
        places[access.time] ??= { session: access.session, file: access.file, line: access.line };
      if (access.kind === 'write' && access.replaced === undefined) written.add(access.note);
      if (access.kind === 'write') writes.add(access, folder.get(access.note));
      else if (access.kind === 'rename') renames.push({ from: access.note, to: access.to });
      else reads.push({ note: access.note, id: access.id, session: access.session, time: access.time });
    }
    Object.assign(ends, window.cursors);
    state.watched = widened(state.watched, window);
    for (const bad of window.badLines) {
      const first = badLines.get(bad.file) ?? { ...bad, lines: 0 };
      badLines.set(bad.file, { ...first, lines: first.lines + 1 });
    }
  }

  const newRenames = renames.filter(({ from }) => !state.moves.some((move) => move.from === from));
  addMoves(state, newRenames);
  const givenUp = followNotes(state, snapshot, folder);
  const edited = editedSince(state, snapshot, folder);
  state.claims = writes.claims(state, (path) => follow(state.moves, path, (next) => folder.get(next) !== undefined));
  recordWrites(state, places);
  state.pinnedAt = snapshot.time;
  if (snapshot.layout || state.layout) state.layout = snapshot.layout;
  updateLedger(state, snapshot);
  recordDeletions(state, stored, written, snapshot);
  const dropped = takeBack(state, takenBack(unread, cursors), folder, runs);
  let withNotes: Echoes | undefined;
  const allEchoes = (): Echoes => {
    withNotes ??= addNotes(echoes, folder, state);
    return withNotes;
  };
  const records = { ...state.missing?.ledger, ...state.ledger };
  for (const [note, group] of groupBy(reads, (read) => read.note)) {
    const record = records[follow(state.moves, note, (path) => Object.hasOwn(records, path)) ?? ''];
    const noteReads = group.map(({ note: _, ...read }) => read);
    if (record) addReads(record, noteReads);
  }
  const warnings = Array.from(badLines.values(), ({ file, line, reason, lines }) => ({
    rule: 'bad-log-line',
    file,
    line,
    message: `Skipped ${count(lines, 'line')}, from this one on (${reason}). The rest was read. If they matter, repair them and run with --full.`,
  }));
  const ofLogs = [...warnings, ...cutShort(unread, ends), ...opened.warnings];
  return {
    snapshot,
    folder,
    unread: { ...unread, echoes: allEchoes },
    state,
    edited,
    problems: [...snapshot.problems, ...problems],
    // A report stores nothing, so it drops no held change.
    warnings: isSkim ? ofLogs : [...ofLogs, ...givenUp.map(givenUpNotice), ...dropped],
  };
}

/** A log's last line is often half written, but an export that breaks off would wait for ever. */
function cutShort({ transcripts }: UnreadTranscripts, ends: Cursors): Problem[] {
  const message =
    'It ends in the middle of a record, so the rest was not read. Unless it is still being written, export or copy it again.';
  return transcripts
    .filter((transcript) => isCutShort(transcript, ends[transcript.path]?.offset ?? transcript.size))
    .map(({ path }) => ({ rule: 'bad-log-line', file: path, message }));
}

/** A harness may recite a note as it was, so the text that a write replaced counts too. */
function addWrite(echoes: Echoes, { text, replaced = '', time }: NoteAccess & { kind: 'write' }): void {
  echoes.addNote(replaced, undefined);
  echoes.addNote(text, time);
}

/** Each line has its own date, because a turn from before it is its source and no recital. */
function addNotes(echoes: Echoes, { files }: Folder, { claims }: State): Echoes {
  for (const { path, text, description } of files) {
    const add = (words: string, lines = words): void => echoes.addNote(words, latest(datesOf(claims, path, lines)));
    for (const line of text.split('\n')) add(line);
    // A sentence may be wrapped over several lines.
    for (const paragraph of text.split(/\n\s*\n/))
      if (paragraph.trim().includes('\n')) add(paragraph.replaceAll('\n', ' '), paragraph);
    if (description) add(description, text);
  }
  return echoes;
}

function widened(watched: State['watched'], { cursors, accesses }: Window): State['watched'] {
  const times = [
    ...Object.values(cursors).flatMap((cursor) => [cursor.firstTime, cursor.lastTime]),
    ...accesses.map(({ time }) => time),
  ];
  const [from, to] = [earliest([watched?.from, ...times]), latest([watched?.to, ...times])];
  return from && to ? { from, to } : undefined;
}

function editedSince({ ledger }: State, snapshot: Snapshot, folder: Folder): Set<string> {
  const edited = new Set(Object.keys(ledger));
  for (const { path, hash } of snapshot.notes) {
    if (hash === ledger[path]?.hash || folder.get(path)?.role !== 'note') edited.delete(path);
  }
  return edited;
}
