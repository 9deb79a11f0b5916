import { posix } from 'node:path';
import type { RepoFacts } from '../../evidence/repo/facts.ts';
import { claimKey } from '../../memory/claims.ts';
import type { Note } from '../../memory/note.ts';
import { keyOf } from '../../memory/references.ts';
import { parentsOf } from '../../memory/sentences.ts';
import { datesOf } from '../../state/claim-dates.ts';
import type { State } from '../../state/state.ts';
import { earliest, latest } from '../../text/lists.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { linesAround, type Span, textOf } from '../../text/spans.ts';
import type { DeadReference } from './dead.ts';
import { folderMove } from './findings.ts';

export type Moved = DeadReference & { whereabouts: { status: 'moved' } };

const firstCommitted = new WeakMap<RepoFacts, string>();
const lastDays = new WeakMap<Note, string>();
const PATH_CHARACTER = /[\w-]/;
const DATE = /(?<!\d)(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)/g;
const BLOCK_START = /^[ \t]*(?:[-*+|#>]|\d+[.)] |\r?\n|$)/;
const FILE_COMMAND = /(?:^|[\s`])(?:mv|rm|git (?:show|log|checkout|restore|diff|blame)) [^`]*$/;

/**
 * The text to write over a moved path, if it only changed folder and its line will stay true. No test here reads the
 * words of the sentence, so each holds in any language.
 */
export function repairOf(file: Note, moved: Moved, repo: RepoFacts, claims: State['claims']): string | undefined {
  const { from, to, onlyHere } = moved.whereabouts;
  if (file.isReadOnly || (onlyHere && !repo.tracksMemory)) return undefined;
  if (posix.basename(from) !== posix.basename(to) || `${from}${to}`.includes(REDACTED)) return undefined;
  const span = linesAround(file.text, moved);
  const line = textOf(file.text, span);
  const isAboutThePast =
    FILE_COMMAND.test(file.text.slice(Math.max(span.start, moved.start - 200), moved.start)) ||
    namesTheMove(line, moved) ||
    isDatedLater(file, line, moved) ||
    wasWrittenLater(file, line, moved, repo, claims);
  return isAboutThePast || namesAFolder(file.text, moved, repo) ? undefined : respelled(file.text, moved);
}

/** Whether a text has the place that a path moved to: enough of its end to tell it from the old one. */
export function givesNewPlace(text: string, { whereabouts: { from, to } }: Moved): boolean {
  const [old, now] = [segmentsOf(from), segmentsOf(to)];
  const differs = now.findLastIndex((segment, i) => segment !== old[old.length - now.length + i]);
  // Alone, a folder's name may be a plain word.
  const shortest = now.length - (now.at(-1)?.includes('.') ? 1 : 2);
  const tail = now.slice(Math.max(0, Math.min(differs, shortest))).join('/');
  return placesOf(text, /[/.]/.test(tail) ? tail : `${tail}/`).some(
    // A file that moved up keeps its whole new path as the end of its old one.
    (at) => differs !== -1 || !/\w\/$/.test(text.slice(Math.max(0, at - 2), at)),
  );
}

/** The new path in the note's own way: from the same folder if the file is still below it, and with the same ending. */
function respelled(text: string, { name, start, whereabouts }: Moved): string | undefined {
  const [written, old, now] = [segmentsOf(name), segmentsOf(whereabouts.from), segmentsOf(whereabouts.to)];
  const base = old.slice(0, Math.max(0, old.length - written.length));
  const last = written.at(-1) ?? '';
  const isTail = written.slice(0, -1).every((segment, i) => segment === old[base.length + i]);
  if (!isTail || ![old.at(-1), posix.parse(old.at(-1) ?? '').name].includes(last)) return undefined;
  // Outside a code span, two words with a slash may be just that, as "client/server" is.
  if (base.length > 0 && /^\p{L}+\/\p{L}+$/u.test(name) && !/[`/]/.test(text.charAt(start - 1))) return undefined;
  const staysBelow = base.every((segment, i) => segment === now[i]) && now.length > base.length;
  // After `./` or `@/` a path can only start from the same folder.
  if (!staysBelow && text[start - 1] === '/') return undefined;
  const path = [...now.slice(staysBelow ? base.length : 0, -1), last].join('/') + (name.endsWith('/') ? '/' : '');
  // A character such as a space or a quote could end the link, the command or the YAML string that the path is in.
  const isSafe = [...path].every((character) => /[\p{L}\p{N}_./@+-]/u.test(character) || name.includes(character));
  return isSafe && path !== name ? path : undefined;
}

function namesTheMove(line: string, { whereabouts: { commit } }: Moved): boolean {
  return commit.hash !== '' && line.includes(commit.hash.slice(0, 7));
}

/** The note itself may say when a line was written: in the line, in a heading above it, or in its own name. */
function isDatedLater(file: Note, line: string, { start, whereabouts: { commit } }: Moved): boolean {
  const day = commit.time.slice(0, 10);
  // Most files have no such date, and the search for headings is slow in a long one.
  const last = lastDays.get(file) ?? lastDayIn(`${file.path}\n${file.text}`);
  lastDays.set(file, last);
  if (commit.hash === '' || last < day) return false;
  return lastDayIn([line, ...parentsOf(file.text, start), file.title, file.path].join('\n')) >= day;
}

function lastDayIn(text: string): string {
  const days = Array.from(text.matchAll(DATE), ([, ...parts]) => parts.map((part) => part.padStart(2, '0')).join('-'));
  return latest(days) ?? '';
}

/**
 * Whoever wrote the old path after the move may have meant the past. The lines of the memory's first commit are older
 * than their date, so it says nothing about them.
 */
function wasWrittenLater(
  file: Note,
  line: string,
  { whereabouts: { commit } }: Moved,
  repo: RepoFacts,
  claims: State['claims'],
): boolean {
  if (commit.hash === '') return false;
  if (!repo.tracksMemory) return datesOf(claims, file.path, line).some((date) => date > commit.time);
  const written = repo.written[file.path]?.[claimKey(line) ?? ''];
  if (written === undefined || written < commit.time) return false;
  if (!firstCommitted.has(repo))
    firstCommitted.set(repo, earliest(Object.values(repo.written).flatMap(Object.values)) ?? '');
  return written !== firstCommitted.get(repo);
}

/** "Moved a/x.ts to b/" and "a/x.ts is alone in a/" are about where the file is, so a new path would make them false. */
function namesAFolder(text: string, moved: Moved, repo: RepoFacts): boolean {
  const { from, to } = moved.whereabouts;
  const folders = [posix.dirname(from), posix.dirname(to), folderMove(moved)?.to ?? ''].map(segmentsOf);
  const sentence = withWrappedLines(text, moved);
  return folders
    .flatMap((segments) => segments.map((_, i) => segments.slice(i).join('/')))
    .some((folder) =>
      placesOf(sentence, folder).some((at) => {
        const [name = ''] = /^[\w./-]*[\w/]/.exec(sentence.slice(at, at + folder.length + 2)) ?? [];
        const isFolder = name === `${folder}/` || (name === folder && (name.includes('/') || sentence[at - 1] === '`'));
        const whole = (/[\w./-]*$/.exec(sentence.slice(Math.max(0, at - 200), at))?.[0] ?? '') + name;
        // A folder that moved too is repaired with its file.
        return isFolder && repo.references[keyOf({ kind: 'path', name: whole })]?.status !== 'moved';
      }),
    );
}

/** A span's line, with the line before and the line after if the text runs on there. */
function withWrappedLines(text: string, span: Span): string {
  const { start, end } = linesAround(text, span);
  const runsOn = (at: number): boolean => at > 0 && !BLOCK_START.test(text.slice(at, at + 40));
  return textOf(
    text,
    linesAround(text, { start: runsOn(start) ? start - 1 : start, end: runsOn(end) ? end + 1 : end }),
  );
}

/** The offsets at which a text has a path, and not just a part of a longer name. */
function placesOf(text: string, path: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(path); at !== -1 && path !== ''; at = text.indexOf(path, at + 1)) {
    const after = path.endsWith('/') ? '' : text.charAt(at + path.length);
    if (!PATH_CHARACTER.test(text.charAt(at - 1) + after)) places.push(at);
  }
  return places;
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean);
}
