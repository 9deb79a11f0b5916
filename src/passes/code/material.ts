import { posix } from 'node:path';
import type { Evidence, Source } from '../../evidence/evidence.ts';
import type { Code, CodeFile } from '../../evidence/repo/code.ts';
import { isProse } from '../../evidence/repo/comments.ts';
import { type CodeExcerpt, excerptsFor, hasWord, hunkWith } from '../../evidence/repo/excerpts.ts';
import type { Commit } from '../../evidence/repo/facts.ts';
import { shortDigest } from '../../text/digest.ts';
import { fitting, groupBy } from '../../text/lists.ts';
import { terms } from '../../text/terms.ts';
import { clip, oneLine } from '../../text/wording.ts';
import type { DeadReference } from '../repo/dead.ts';
import type { Cited } from './cited.ts';

type Dated = Pick<Commit, 'hash' | 'time'>;

/** Characters of present code for a note: a few for each of its own, within these bounds. Diffs come on top. */
const ROOM = { perChar: 4, least: 6000, most: 18_000, diffs: 5000 };
const MOST = { files: 30, diffs: 8, filesSearched: 60, successors: 8, successorsRead: 2, subject: 200 };
const CITES_A_LINE = /\.\w+`?(?::|#L| L)\d|\blines? ~?\d/i;

/** All that the judge is shown of the repository for one text: what became of its dead references, then the code. */
export async function materialFor(text: string, cited: Cited, code: Code, head: Dated): Promise<Evidence[]> {
  const history: Evidence[] = [];
  const diffs: Evidence[] = [];
  const leads: string[] = [];
  for (const references of groupBy(cited.dead, ({ whereabouts }) => whereabouts.commit.hash).values()) {
    const { commit } = (references[0] as DeadReference).whereabouts;
    for (const reference of references) {
      const successors = await successorsOf(reference, code);
      const hunk = diffs.length < MOST.diffs ? await hunkFor(reference, code) : undefined;
      history.push(fact('git', fileOf(reference), commit, whatBecameOf(reference, successors)));
      if (hunk && !diffs.some((diff) => diff.text === hunk.text)) diffs.push(shown('git', hunk, commit));
      leads.push(fileOf(reference), ...(hunk ? [hunk.path] : []), ...successors.slice(0, MOST.successorsRead));
    }
    history.push(fact('prose', '', commit, clip(oneLine(commit.subject), MOST.subject)));
  }

  const paths = [...new Set([...cited.paths, ...leads, ...cited.files])].filter((path) => code.files.has(path));
  const files = await code.present(paths.slice(0, MOST.files));
  const added = diffs.flatMap((diff) => diff.text.match(/^\+.*/gm) ?? []);
  const room = Math.min(ROOM.most, Math.max(ROOM.least, ROOM.perChar * text.length));
  const excerpts = excerptsFor(files, { ...cited, text: [text, ...added].join('\n') }, room);
  const present: Evidence[] = [];
  for (const [path, own] of groupBy(excerpts, (excerpt) => excerpt.path)) {
    const commit = (await code.lastChange(path)) ?? head;
    const places = CITES_A_LINE.test(text) && cited.paths.includes(path) ? placesIn(files, path, cited.names) : '';
    if (places) present.push(fact('git', path, commit, places));
    present.push(...own.map((excerpt) => shown(isProse(path) ? 'prose' : 'code', excerpt, commit)));
  }
  return [...history, ...fitting(diffs, ROOM.diffs, (diff) => diff.text.length), ...present];
}

function fileOf({ whereabouts }: DeadReference): string {
  return whereabouts.status === 'merged' ? '' : whereabouts.status === 'moved' ? whereabouts.to : whereabouts.file;
}

function whatBecameOf({ kind, name, whereabouts }: DeadReference, successors: string[]): string {
  const day = whereabouts.commit.time.slice(0, 10);
  if (whereabouts.status === 'merged')
    return `${kind === 'pull' ? `Pull request #${name}` : `Branch ${name}`} was merged into the default branch on ${day}.`;
  if (whereabouts.status === 'moved') return `${whereabouts.from} was moved to ${whereabouts.to} on ${day}.`;
  if (kind !== 'path') return `${name} was removed from ${whereabouts.file} on ${day}, and no code has it now.`;
  const added = successors.length > 0 ? ` Among the files that the same commit added: ${successors.join(', ')}` : '';
  return `${whereabouts.file} was deleted on ${day}.${added}`;
}

/** The files that came when a path left and are still there, those with the most words of its path first. */
async function successorsOf({ kind, whereabouts }: DeadReference, code: Code): Promise<string[]> {
  if (kind !== 'path' || whereabouts.status !== 'gone') return [];
  const wordsOf = (path: string): string[] => terms(path.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));
  const old = [...wordsOf(whereabouts.file), ...wordsOf(posix.parse(whereabouts.file).name)];
  return (await code.changedBy(whereabouts.commit))
    .filter(({ path, before }) => !before && code.files.has(path))
    .map(({ path }) => ({ path, shared: old.filter((word) => wordsOf(path).includes(word)).length }))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, MOST.successors)
    .map(({ path }) => path);
}

/** Where the commit took the name out of a file that it kept. That usually shows what took its place. */
async function hunkFor(reference: DeadReference, code: Code): Promise<CodeExcerpt | undefined> {
  const { kind, name, whereabouts } = reference;
  if (whereabouts.status !== 'gone') return undefined;
  const word = kind === 'path' ? posix.parse(name).name : name;
  const edited = (await code.changedBy(whereabouts.commit))
    .flatMap(({ path, before, after }) => (before && after && !isProse(path) ? { path, blob: before, after } : []))
    .sort((a, b) => Number(b.path === whereabouts.file) - Number(a.path === whereabouts.file));
  const [version] = await code.having(word, edited.slice(0, MOST.filesSearched));
  const [before, after] = version ? await code.read([version, { path: version.path, blob: version.after }]) : [];
  return before && after && hunkWith(word, before, after);
}

/** Excerpts have no line numbers, so that a shift costs nothing. A note that gives some is told where its names are. */
function placesIn(files: CodeFile[], path: string, names: string[]): string {
  const bare = files.find((file) => file.path === path)?.bare ?? [];
  const places = names.flatMap((name) => {
    const numbers = bare.flatMap((line, i) => (hasWord(line, name) ? i + 1 : []));
    return numbers.length > 0 && numbers.length <= 6 ? `${name} on line ${numbers.join(', ')}` : [];
  });
  return `${path} has ${[`${bare.length} lines`, ...places].join('; ')}.`;
}

/** Line 0 marks a text that stands in no file. */
function fact(source: Source, file: string, { hash, time }: Dated, text: string): Evidence {
  const id = shortDigest(`${file}\n${text}`);
  return { id, speaker: 'tool', source, kind: 'result', text, file, line: 0, session: '', time, commit: hash };
}

/** The path counts as part of the evidence, as the command does for a tool's result. */
function shown(source: Source, { path, line, text, bare }: CodeExcerpt, commit: Dated): Evidence {
  return { ...fact(source, path, commit, text), line, bare, call: path };
}
