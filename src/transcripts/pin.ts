import { readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorCode } from '../errors.ts';
import type { Problem } from '../problem.ts';
import { compareText } from '../text/lists.ts';
import { clip } from '../text/wording.ts';
import { type Cursors, resume } from './cursor.ts';
import { FORMATS } from './formats/known.ts';
import { openTranscript, type PinnedFile, type Transcript } from './transcript.ts';
import type { Unread } from './windows.ts';

const LOG_FILE = /\.(?:jsonl?|ndjson)$/i;
/** What Claude Code keeps beside its logs. */
const NOT_A_LOG = /^\.|\.meta\.json$|^(?:sessions-index\.json|tool-results|node_modules)$/;

/** The log files under the sources, with their sizes. It opens none, and follows no symlink below a source. */
export function listTranscripts(sources: string[], memoryFolder: string): { files: PinnedFile[]; problems: Problem[] } {
  const files = new Map<string, PinnedFile>();
  const problems: Problem[] = [];
  const visit = (path: string): void => {
    const stats = statSync(path);
    if (stats.isFile()) files.set(path, { path, size: stats.size, mtimeMs: stats.mtimeMs });
    else if (stats.isDirectory()) list(path);
  };
  const list = (path: string): void => {
    if (path === memoryFolder) return;
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      const wanted = entry.isDirectory() || (entry.isFile() && LOG_FILE.test(entry.name));
      if (wanted && !NOT_A_LOG.test(entry.name))
        attempt(join(path, entry.name), problems, entry.isFile() ? visit : list);
    }
  };
  for (const source of sources) attempt(source, problems, () => visit(realpathSync(source)));
  return { files: [...files.values()].sort((a, b) => compareText(a.path, b.path)), problems };
}

/** Opens the files, oldest session first, and gives each the cursor that it goes on from. */
export function openUnread(
  files: PinnedFile[],
  stored: Cursors,
  memoryFolder: string,
): { unread: Unread; problems: Problem[] } {
  const transcripts: Transcript[] = [];
  const cursors = { ...stored };
  const problems: Problem[] = [];
  for (const file of files) {
    delete cursors[file.path];
    attempt(file.path, problems, () => {
      const transcript = openTranscript(file);
      if (!transcript) {
        const known = FORMATS.map((format) => format.name).join(', ');
        const message = `Not a log in a known format (${known}; UTF-8 JSON), so it was not read. Convert it, or move it out of the transcripts.`;
        problems.push({ rule: 'unknown-format', file: file.path, message });
        return;
      }
      const cursor = resume(file, stored[file.path]);
      if (transcript.unclearTime !== undefined && cursor.offset < file.size) {
        const message = `The timestamp ${clip(JSON.stringify(transcript.unclearTime), 40)} is ambiguous or no date, so turns like it are read undated. Write times as 2026-11-10T12:00:00Z.`;
        problems.push({ rule: 'unclear-time', file: file.path, message });
      }
      cursors[file.path] = cursor;
      transcripts.push(transcript);
    });
  }
  transcripts.sort(
    (a, b) => compareText(a.startTime ?? '', b.startTime ?? '') || compareText(basename(a.path), basename(b.path)),
  );
  return { unread: { memoryFolder, transcripts, cursors }, problems };
}

/** A log that has vanished is no problem: Claude Code deletes old ones. */
function attempt(path: string, problems: Problem[], work: (path: string) => void): void {
  try {
    work(path);
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    if (code !== 'ENOENT')
      problems.push({
        rule: 'unreadable-transcript',
        file: path,
        message: `Could not be read (${code}). Check its permissions.`,
      });
  }
}
