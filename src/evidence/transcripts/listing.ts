import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorCode } from '../../errors.ts';
import type { Problem } from '../../problem.ts';
import { compareText } from '../../text/lists.ts';
import { clip } from '../../text/wording.ts';
import { contentSize } from './bytes.ts';
import { type Cursors, isReadUpTo, matchLogs, resume } from './cursor.ts';
import { formerPaths, isClearlyNotALog, mayHoldLogs } from './file-names.ts';
import { FORMATS } from './formats/known.ts';
import { unpackedPath } from './gzip.ts';
import { type LogFile, openTranscript, type Transcript } from './transcript.ts';
import type { UnreadTranscripts } from './windows.ts';

/** Lists log files and their sizes without opening them. Symlinks below a source are not followed. */
export function listTranscripts(sources: string[], memoryFolder: string): { files: LogFile[]; problems: Problem[] } {
  const files = new Map<string, LogFile>();
  const problems: Problem[] = [];
  const visit = (path: string, isNamed = false): void => {
    const stats = statSync(path);
    if (stats.isFile()) files.set(path, { path, size: stats.size, mtimeMs: stats.mtimeMs, isNamed });
    else if (stats.isDirectory()) list(path);
  };
  const list = (path: string): void => {
    if (path === memoryFolder) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if ((entry.isDirectory() || entry.isFile()) && mayHoldLogs(path, entry.name, entry.isDirectory()))
        attempt(join(path, entry.name), problems, entry.isFile() ? visit : list);
    }
  };
  for (const source of sources) attempt(source, problems, () => visit(realpathSync.native(source), true));
  return { files: [...files.values()].sort((a, b) => compareText(a.path, b.path)), problems };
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
  // A rotated log leaves its path to a new one, so a cursor is also free if its file no longer begins as it did.
  const isInPlace = (file: LogFile): boolean => {
    const cursor = stored[file.path];
    return cursor !== undefined && isReadable(() => isReadUpTo(file, cursor)) !== false;
  };
  const inPlace = new Set(files.filter(isInPlace).map(({ path }) => path));
  const free = Object.entries(stored).filter(([path]) => !inPlace.has(path));
  const strays = files.filter(({ path }) => !inPlace.has(path));
  const matches = isReadable(() => matchLogs(strays, Object.fromEntries(free))) ?? new Map<string, string>();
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
      hasArchived ||= earlier !== stored[file.path];
      const cursor = { ...resume(transcript, earlier) };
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

function open(file: LogFile, problems: Problem[]): Transcript | undefined {
  const refuse = (rule: string, message: string): undefined => void problems.push({ rule, file: file.path, message });
  if (/\.zst$/i.test(file.path))
    return refuse('unknown-format', 'Zstandard is not supported, so it was not read. Unpack it: zstd -d --rm FILE');
  const size = contentSize(file);
  if (size === undefined) {
    const message =
      'This gzip archive is cut short or damaged, so none of it was read. Copy it again, or unpack what is left with gzip -dc.';
    return existsSync(file.path) ? refuse('unreadable-transcript', message) : undefined;
  }
  const transcript = openTranscript({ ...file, size });
  if (transcript || (!file.isNamed && isClearlyNotALog(file.path))) return transcript;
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
    const message = `Could not be read (${code}). Check its permissions.`;
    if (code !== 'ENOENT') problems.push({ rule: 'unreadable-transcript', file: path, message });
  }
}
