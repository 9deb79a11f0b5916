import { lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { errorCode } from '../../errors.ts';
import type { Problem } from '../../problem.ts';
import { compareText } from '../../text/lists.ts';
import { clip, count } from '../../text/wording.ts';
import { unpackedPath } from './archive.ts';
import { contentSize, logExists } from './bytes.ts';
import { type Cursors, isReadUpTo, matchLogs, resume } from './cursor.ts';
import { looksLikeDialogue, unheardIn } from './dialogue.ts';
import { formerPaths, mayHoldLogs } from './file-names.ts';
import { FORMATS } from './formats/known.ts';
import { isDatabase, OPENCLAW_DATABASE, sessionsIn } from './session-database.ts';
import { DatabaseError } from './sqlite.ts';
import { type LogFile, openTranscript, type Transcript } from './transcript.ts';
import type { UnreadTranscripts } from './windows.ts';
import { isZstd } from './zstd.ts';

/** Lists logs and their sizes. Only databases are opened. Symlinks below a source are not followed. */
export function listTranscripts(
  sources: string[],
  memoryFolder: string,
  unnamed: string[] = [],
): { files: LogFile[]; problems: Problem[] } {
  const files = new Map<string, LogFile>();
  const problems: Problem[] = [];
  const visit = (path: string, isNamed = false): void => {
    const stats = statSync(path);
    if (stats.isDirectory()) list(path);
    if (!stats.isFile()) return;
    if (isDatabase(path)) for (const session of sessionsIn(path, isNamed)) files.set(session.path, session);
    else files.set(path, { path, size: stats.size, mtimeMs: stats.mtimeMs, isNamed });
  };
  const list = (path: string): void => {
    if (path === memoryFolder) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if ((entry.isDirectory() || entry.isFile()) && mayHoldLogs(path, entry.name, entry.isDirectory()))
        attempt(join(path, entry.name), problems, entry.isFile() ? visit : list);
    }
  };
  const visitIfPlain = (path: string): void => {
    if (lstatSync(dirname(path)).isDirectory() && lstatSync(path).isFile()) visit(realpathSync.native(path));
  };
  const found = new Set(unnamed);
  for (const source of sources) {
    attempt(source, problems, () => visit(realpathSync.native(source), !found.has(source)));
    const database = databaseBeside(source);
    if (database) attempt(database, problems, () => visitIfPlain(database));
  }
  return { files: [...files.values()].sort((a, b) => compareText(a.path, b.path)), problems };
}

/** OpenClaw moved its live sessions from `agents/ID/sessions` to a database, so naming the folder names that too. */
function databaseBeside(source: string): string | undefined {
  const isOpenClaws = basename(source) === 'sessions' && basename(dirname(dirname(source))) === 'agents';
  return isOpenClaws ? join(dirname(source), 'agent', OPENCLAW_DATABASE) : undefined;
}

/** Files the cursors of moved or renamed logs under their new paths. `moves` maps each old path to the new one. */
export function followLogs(files: LogFile[], stored: Cursors): { cursors: Cursors; moves: Map<string, string> } {
  if (files.every(({ path }) => stored[path])) return { cursors: stored, moves: new Map() };
  const isReadable = <T>(read: () => T): T | undefined => {
    let result: T | undefined;
    attempt('', [], () => {
      result = read();
    });
    return result;
  };
  // The cursor of a Zstandard archive is that of the plain log, so it is compared with the unpacked size.
  const sized = (file: LogFile): LogFile => (isZstd(file.path) ? { ...file, size: contentSize(file) ?? 0 } : file);
  // A rotated log leaves its path to a new one, so a cursor is also free if its file no longer begins as it did.
  const isInPlace = (file: LogFile): boolean => {
    const cursor = stored[file.path];
    return cursor !== undefined && isReadable(() => isReadUpTo(sized(file), cursor)) !== false;
  };
  const inPlace = new Set(files.filter(isInPlace).map(({ path }) => path));
  const free = Object.entries(stored).filter(([path]) => !inPlace.has(path));
  const strays = files.filter(({ path }) => !inPlace.has(path));
  const matches =
    isReadable(() => matchLogs(free.length > 0 ? strays.map(sized) : [], Object.fromEntries(free))) ??
    new Map<string, string>();
  const cursors = { ...stored };
  for (const former of matches.values()) delete cursors[former];
  for (const [path, former] of matches) {
    const cursor = stored[former] as Cursors[string];
    const origin = cursor.origin ?? unpackedPath(former);
    cursors[path] = origin === unpackedPath(path) ? cursor : { ...cursor, origin };
  }
  return { cursors, moves: new Map(Array.from(matches, ([path, former]) => [former, path])) };
}

/** Returns cursors from which every log is read again. A moved log keeps its origin, so its turns keep their ids. */
export function rewound(cursors: Cursors): Cursors {
  const moved = Object.entries(cursors).filter(([, { origin }]) => origin);
  const start = { offset: 0, lines: 0, fingerprint: '', open: {}, seen: '', skipped: {} };
  return Object.fromEntries(moved.map(([path, { origin }]) => [path, { ...start, origin }]));
}

/** Opens the files, oldest session first, and finds the cursor from which each one continues. */
export function openUnread(
  files: LogFile[],
  recorded: Cursors,
  memoryFolder: string,
): { unread: UnreadTranscripts; problems: Problem[]; warnings: Problem[] } {
  const warnings: Problem[] = [];
  const transcripts: Transcript[] = [];
  const stored = followLogs(files, recorded).cursors;
  const cursors = { ...stored };
  let hasArchived = false;
  const problems: Problem[] = [];
  for (const file of files) {
    delete cursors[file.path];
    attempt(file.path, problems, () => {
      const transcript = open(file, problems);
      if (!transcript) return;
      const earlier = [file.path, ...formerPaths(file.path)].map((path) => stored[path]).find(Boolean);
      const cursor = { ...resume(transcript, earlier) };
      const mayBeSilent = !transcript.hasMessages && !cursor.seen && cursor.offset < transcript.size;
      const unheard = mayBeSilent && typeof transcript.format === 'object' ? unheardIn(transcript) : undefined;
      if (unheard?.held === 0 && !file.isNamed && !earlier && !looksLikeDialogue(file.path)) return;
      if (unheard?.lost.length) warnings.push(noDialogue(file.path, unheard.lost));
      hasArchived ||= earlier !== stored[file.path];
      if (typeof transcript.format === 'object' && transcript.format.isCumulative) cursor.keepsSeen = true;
      if (transcript.unclearTime !== undefined && cursor.offset < transcript.size) {
        const message = `The timestamp ${clip(JSON.stringify(transcript.unclearTime), 40)} is ambiguous or no date, so turns like it are read undated. Write times as 2026-11-10T12:00:00Z.`;
        warnings.push({ rule: 'unclear-time', file: file.path, message });
      }
      cursors[file.path] = cursor;
      transcripts.push({ ...transcript, ...(cursor.origin && { origin: cursor.origin }) });
    });
  }
  transcripts.sort(
    (a, b) => compareText(a.startTime ?? '', b.startTime ?? '') || compareText(basename(a.path), basename(b.path)),
  );
  return { unread: { memoryFolder, transcripts, cursors, hasArchived }, problems, warnings };
}

function noDialogue(file: string, reasons: string[]): Problem {
  const why = clip([...new Set(reasons)].join('; '), 120);
  const message = `It holds ${count(reasons.length, 'message')}, but no dialogue could be read from it (${why}). If it matters, convert it to {role, content} lines.`;
  return { rule: 'no-dialogue', file, message };
}

function open(file: LogFile, problems: Problem[]): Transcript | undefined {
  const refuse = (rule: string, message: string): undefined => void problems.push({ rule, file: file.path, message });
  const size = contentSize(file);
  if (size === undefined) {
    const tool = isZstd(file.path) ? 'zstd' : 'gzip';
    const message = `This ${tool} archive is cut short or damaged, so none of it was read. Copy it again, or unpack what is left with ${tool} -dc.`;
    return logExists(file.path) ? refuse('unreadable-transcript', message) : undefined;
  }
  const transcript = openTranscript({ ...file, size });
  if (transcript || (!file.isNamed && !looksLikeDialogue(file.path))) return transcript;
  const known = FORMATS.map((format) => format.name).join(', ');
  return refuse(
    'unknown-format',
    `Not a log in a known format (${known}; UTF-8, with LF or CRLF), so it was not read. Convert it, or move it out of the transcripts.`,
  );
}

/** Reports file errors as problems. A missing file is ignored, because Claude Code deletes old logs. */
function attempt(path: string, problems: Problem[], work: (path: string) => void): void {
  try {
    work(path);
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    const message =
      error instanceof DatabaseError ? error.message : `Could not be read (${code}). Check its permissions.`;
    if (code !== 'ENOENT') problems.push({ rule: 'unreadable-transcript', file: path, message });
  }
}
