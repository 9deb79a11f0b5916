import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { errorCode } from '../errors.ts';
import type { Folder } from '../memory/folder.ts';
import { Note } from '../memory/note.ts';
import type { Rules } from '../memory/rules.ts';
import { readPlainFile } from '../store/disk.ts';
import { tooDeepAt } from '../store/nesting.ts';
import { overlapsAny } from '../text/spans.ts';
import type { Namespace } from './namespace.ts';
import { expandHome, homeOf, isWithin, realIfExists } from './paths.ts';
import { type RuleSource, ruleFilesAt, usualName } from './rule-sources.ts';

const MAX_HOPS = 5;
const MAX_FILES = 500;
const MAX_BYTES = 2_000_000;
const IMPORT = /(?<=^|\s)@((?:\\ |[^\s#])+)/g;

/** Reads the rule files and their imports, each once. Breadth first, so each file is reached in the fewest hops. */
export function readRules({ memory, rules = [] }: Pick<Namespace, 'memory' | 'rules'>, folder: Folder): Rules {
  const result: Rules = { files: [], faults: [], warnings: [] };
  const nameOf = (path: string): string => relative(memory, path).replaceAll(sep, '/');
  const fault = (rule: Rules['faults'][number]['rule'], path: string, message: string): number =>
    result.faults.push({ rule, file: nameOf(path), message });
  const queue: (RuleSource & { hops: number; from?: string })[] = [
    ...rules.flatMap(({ path, within }) => ruleFilesAt(path).map((file) => ({ path: file, within, hops: 0 }))),
    ...folder.files
      .filter(({ role }) => role === 'rules')
      .map(({ path }) => ({ path: join(memory, path), within: memory, hops: 0 })),
  ];
  const seen = new Set<string>();
  let room = MAX_BYTES;

  for (const { path, within, hops, from } of queue) {
    const real = realIfExists(path);
    if (seen.has(real)) continue;
    if (within !== undefined && !isWithin(real, within)) {
      const message = `Not followed: ${from ? 'an import' : 'this symlink'} that leads out of its folder. To include that file, list it and the others with --rules.`;
      const file = nameOf(from ?? path);
      if (!result.warnings.some((other) => other.file === file))
        result.warnings.push({ rule: 'rule-outside', file, message });
      continue;
    }
    // A missing import is not reported, because most words after an @ are people or packages.
    if (!existsSync(real) || !statSync(real).isFile()) continue;
    seen.add(real);
    if ((folder.get(nameOf(real))?.role ?? 'rules') !== 'rules') {
      if (!from) fault('rule-unread', path, 'It is in the memory folder, so it is dreamt as a note. Move it out.');
      continue;
    }
    const text = seen.size > MAX_FILES || statSync(real).size > room ? OVER_LIMIT : readText(real);
    if (typeof text !== 'string') {
      fault('rule-unread', path, text.why);
      continue;
    }
    const usual = from || isInRulesFolder(path) ? undefined : usualName(path);
    if (usual && usual !== basename(path))
      fault('rule-name', path, `Where letter case counts, as on Linux, only ${usual} is loaded. Rename it.`);
    room -= Buffer.byteLength(text);
    result.files.push({ path: nameOf(real), text });
    for (const address of hops < MAX_HOPS ? importsIn(new Note(path, text)) : []) {
      const target = resolve(dirname(real), expandHome(address, homeOf(process.env)));
      queue.push({ path: target, within, hops: hops + 1, from: real });
    }
  }
  return result;
}

const OVER_LIMIT = { why: `It is past the limit of ${MAX_FILES} rule files and 2 MB in all. Shorten the rules.` };

function readText(path: string): string | { why: string } {
  try {
    const text = readPlainFile(path)?.toString() ?? '';
    if (text.includes('\0')) return { why: 'It is binary, or not UTF-8. Save it as UTF-8 text.' };
    return tooDeepAt(text) === undefined ? text : { why: 'Its Markdown is nested too deep to parse. Flatten it.' };
  } catch (error) {
    return { why: `It cannot be read (${errorCode(error)}). Check its permissions.` };
  }
}

/** Claude Code loads every Markdown file in a `rules` folder, whatever its name. */
function isInRulesFolder(path: string): boolean {
  return dirname(path).split(sep).includes('rules');
}

function importsIn(file: Note): string[] {
  const isLiteral = (start: number): boolean => overlapsAny(file.outline.literals, { start, end: start + 1 });
  return [...file.text.matchAll(IMPORT)]
    .filter(({ index }) => index >= file.header.end && !isLiteral(index))
    .map(([, address = '']) => address.replaceAll('\\ ', ' ').replace(/(?<=\w)[.,;:!?)]+$/, ''));
}
