import { structuredPatch } from 'diff';
import { compareText, groupBy } from '../../text/lists.ts';
import { terms } from '../../text/terms.ts';
import { clip } from '../../text/wording.ts';
import type { CodeFile } from './code.ts';
import { isTest } from './file-kinds.ts';

/** Consecutive lines of a file or of a diff. `bare` is `text` without its comments. */
export interface CodeExcerpt {
  path: string;
  line: number;
  text: string;
  bare: string;
}

/** What to look for. */
export interface Query {
  text: string;
  /** Symbols and scripts. Their definitions matter most. */
  names: string[];
  /** The files that are cited by their paths. */
  paths: string[];
}

interface Passage {
  file: CodeFile;
  /** Line indexes. `end` is excluded. */
  start: number;
  end: number;
  size: number;
  /** It is part of a document, or has nothing but comments. */
  isProse: boolean;
  terms: Set<string>;
}

const LONGEST_LINE = 300;
/** A passage ends at a blank line once it has `soft` lines, and anywhere once it has `hard`. */
const PASSAGE_LINES = { soft: 24, hard: 40 };
/** A short passage says too little to win by its density alone. */
const PASSAGE_OVERHEAD = 600;
/** Prose helps to understand the code, but proves nothing. */
const PROSE_SHARE = 0.2;
const WEIGHTS = { name: 4, definition: 12, citedFile: 2, test: 0.3, base: 0.5 };
const IMPORT = /^\s*(?:import|using|from \S+ import|require|use|#include)\b/;
const DEFINES =
  /\b(?:def|class|function|func|fn|const|let|var|type|interface|enum|struct|record|module|model|public|private|static|export)\b/;
const HUNK = { context: 3, lines: 24, mostEdits: 2000 };

/** The passages that bear most on the query and fit in `room` characters, in the order of their files and lines. */
export function excerptsFor(files: CodeFile[], query: Query, room: number): CodeExcerpt[] {
  const passages = files.flatMap(passagesOf);
  const wanted = new Set(termsOf(query.text));
  const features = new Map(passages.map((passage) => [passage, featuresOf(passage, wanted, query.names)]));
  const weights = new Map<string, number>();
  for (const [feature, { length }] of groupBy([...features.values()].flat(), (each) => each)) {
    const kind = feature.startsWith('=') ? WEIGHTS.definition : feature.startsWith('`') ? WEIGHTS.name : 1;
    weights.set(feature, kind * Math.log(1 + passages.length / length));
  }
  const standing = new Map(files.map((file) => [file, weightOf(file.path, query)]));
  const worth = (passage: Passage): number => {
    const base = query.paths.includes(passage.file.path) ? WEIGHTS.base : 0;
    const sum = (features.get(passage) ?? []).reduce((total, feature) => total + (weights.get(feature) ?? 0), base);
    return (sum * (standing.get(passage.file) ?? 1)) / Math.sqrt(passage.size + PASSAGE_OVERHEAD);
  };

  const chosen = new Set<Passage>();
  let proseLeft = room * PROSE_SHARE;
  for (let left = room; ; ) {
    const [best] = passages
      .filter((passage) => !chosen.has(passage) && passage.size <= (passage.isProse ? Math.min(left, proseLeft) : left))
      .map((passage) => ({ passage, worth: worth(passage) }))
      .sort((a, b) => b.worth - a.worth);
    if (!best?.worth) break;
    chosen.add(best.passage);
    left -= best.passage.size;
    if (best.passage.isProse) proseLeft -= best.passage.size;
    // What has been shown counts for less, so that each claim of a note gets its code.
    for (const feature of features.get(best.passage) ?? []) weights.set(feature, (weights.get(feature) ?? 0) / 2);
  }
  return joined(passages.filter((passage) => chosen.has(passage))).sort((a, b) => compareText(a.path, b.path));
}

function weightOf(path: string, { paths }: Query): number {
  if (paths.includes(path)) return WEIGHTS.citedFile;
  return isTest(path) ? WEIGHTS.test : 1;
}

/** The query's terms that a passage has, then its names with a backtick, and those that it defines with `=`. */
function featuresOf({ file, start, end, terms: own }: Passage, wanted: Set<string>, names: string[]): string[] {
  const code = file.bare.slice(start, end).filter((line) => !IMPORT.test(line));
  const named = names.flatMap((name) => {
    const lines = code.filter((line) => hasWord(line, name));
    const isDefined = lines.some((line) => {
      const [before = '', after = ''] = line.split(name);
      return DEFINES.test(before) ? !/[=(]/.test(before) : /^[\s"']*$/.test(before) && /^["']?\s*[:=]/.test(after);
    });
    return [...(lines.length > 0 ? [`\`${name}`] : []), ...(isDefined ? [`=${name}`] : [])];
  });
  return [...[...own].filter((term) => wanted.has(term)), ...named];
}

/** A note says "retry limit" where the code says `retryLimit`. */
function termsOf(text: string): string[] {
  return terms(`${text} ${text.replace(/(?<=[a-z\d])(?=[A-Z])/g, ' ')}`);
}

export function hasWord(line: string, word: string): boolean {
  const parts = line.split(word);
  return parts.slice(1).some((after, i) => !/\w/.test(parts[i]?.at(-1) ?? '') && !/^\w/.test(after));
}

const passagesByFile = new WeakMap<CodeFile, Passage[]>();

/** Splits at blank lines that end a block, so that an edit elsewhere in the file leaves a passage as it is. */
function passagesOf(file: CodeFile): Passage[] {
  const known = passagesByFile.get(file);
  if (known) return known;
  const { lines } = file;
  const indent = (i: number): number => (lines[i] ?? '').search(/\S/);
  const starts = [0];
  for (let i = 1, start = 0; i < lines.length; i++) {
    const followsBlank = indent(i - 1) === -1 && indent(i) !== -1;
    const ends = followsBlank && (indent(i) <= indent(start) || i - start >= PASSAGE_LINES.soft);
    if (!ends && i - start < PASSAGE_LINES.hard) continue;
    starts.push(i);
    start = i;
  }
  const passages = starts.map((start, i) => {
    const end = starts[i + 1] ?? lines.length;
    const text = shown(lines.slice(start, end));
    const said = text.split('\n').filter((line) => !IMPORT.test(line));
    const isProse = shown(file.bare.slice(start, end)) === '';
    return { file, start, end, size: text.length + 1, isProse, terms: new Set(termsOf(said.join('\n'))) };
  });
  passagesByFile.set(file, passages);
  return passages;
}

function joined(passages: Passage[]): CodeExcerpt[] {
  const runs: Passage[] = [];
  for (const passage of passages) {
    const last = runs.at(-1);
    if (last?.file === passage.file && last.end === passage.start) last.end = passage.end;
    else runs.push({ ...passage });
  }
  return runs.map(({ file, start, end }) => ({
    path: file.path,
    line: start + 1,
    text: shown(file.lines.slice(start, end)),
    bare: shown(file.bare.slice(start, end)),
  }));
}

function shown(lines: string[]): string {
  return lines
    .map((line) => clip(line.trimEnd(), LONGEST_LINE))
    .join('\n')
    .trimEnd();
}

/** The lines of a diff around the first removed line of code that has `word`. */
export function hunkWith(word: string, before: CodeFile, after: CodeFile): CodeExcerpt | undefined {
  const [old, now] = [`${before.lines.join('\n')}\n`, `${after.lines.join('\n')}\n`];
  const patch = structuredPatch('', '', old, now, '', '', { context: HUNK.context, maxEditLength: HUNK.mostEdits });
  for (const { oldStart, newStart, lines } of patch?.hunks ?? []) {
    let [oldAt, newAt] = [oldStart - 1, newStart - 1];
    const bare = lines.map(([sign]) => {
      const code = sign === '+' ? after.bare[newAt] : before.bare[oldAt];
      if (sign !== '+') oldAt++;
      if (sign !== '-') newAt++;
      return `${sign}${code ?? ''}`;
    });
    const at = bare.findIndex((line) => line.startsWith('-') && hasWord(line, word));
    if (at === -1) continue;
    const start = Math.max(0, at - HUNK.context);
    const cut = (all: string[]): string => shown(all.slice(start, start + HUNK.lines));
    return { path: after.path, line: newStart, text: cut(lines), bare: cut(bare) };
  }
  return undefined;
}
