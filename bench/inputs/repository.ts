import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { madeUpWord, type Prose } from './prose.ts';

const FILES_PER_COMMIT = 4;
const FUNCTIONS_PER_FILE = 12;
const FUNCTION_BYTES = 600;
const COMMITS_PER_MOVE = 10;
const FIRST_SECOND = 1_700_000_000;
const ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };

interface SourceFile {
  path: string;
  functions: { name: string; text: string }[];
}

/** What a repository has at its head, and what it once had. */
export interface Project {
  files: SourceFile[];
  formerPaths: string[];
  formerSymbols: string[];
}

/** Each commit replaces a function in each of a few files, and some commits move a file too. */
export async function writeRepository(dir: string, prose: Prose, files: number, commits: number): Promise<Project> {
  const { random } = prose;
  let made = 0;
  const newFunction = (): SourceFile['functions'][number] => {
    const name = `${madeUpWord(made++)}Of`;
    return { name, text: `export function ${name}() {\n  ${prose.code(FUNCTION_BYTES)}\n}\n` };
  };
  const project: Project = {
    files: Array.from({ length: files }, (_, i) => ({
      path: `src/${madeUpWord(i % 15)}/${madeUpWord(i % 200)}/${madeUpWord(i)}.ts`,
      functions: Array.from({ length: FUNCTIONS_PER_FILE }, newFunction),
    })),
    formerPaths: [],
    formerSymbols: [],
  };
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const written = ({ path, functions }: SourceFile): string =>
    `M 100644 inline ${path}\n${data(functions.map(({ text }) => text).join(''))}`;

  function* history(): Generator<string> {
    for (let n = 0; n < commits; n++) {
      yield `commit refs/heads/main\ncommitter Bench <bench@example.com> ${FIRST_SECOND + n * 600} +0000\n`;
      yield data(`Change ${madeUpWord(n)} (#${n + 1})`);
      if (n === 0) yield* project.files.map(written);
      for (let i = 0; n > 0 && i < FILES_PER_COMMIT; i++) {
        const file = project.files[random.below(files)] as SourceFile;
        const [removed] = file.functions.splice(random.below(FUNCTIONS_PER_FILE), 1, newFunction());
        project.formerSymbols.push(removed?.name ?? '');
        if (i === 0 && n % COMMITS_PER_MOVE === 0) {
          yield `D ${file.path}\n`;
          project.formerPaths.push(file.path);
          file.path = file.path.replace(/[^/]+(?=\/[^/]+$)/, `moved-${n}`);
        }
        yield written(file);
      }
    }
  }

  execFileSync('git', ['init', '-q', '-b', 'main', dir], { env: ENV });
  const importer = spawn('git', ['-C', dir, '-c', 'pack.compression=1', 'fast-import', '--quiet', '--depth=0'], {
    env: ENV,
    stdio: ['pipe', 'inherit', 'inherit'],
  });
  await Promise.all([pipeline(history(), importer.stdin), once(importer, 'close')]);
  execFileSync('git', ['-C', dir, 'reset', '-q', '--hard'], { env: ENV });
  return project;
}

/**
 * Every note cites live code, and a symbol that was never there, for which the whole history is read. One in ten also
 * cites a moved file, and one in ten a removed function. Returns the names of these stale notes.
 */
export function writeCodeNotes(dir: string, prose: Prose, project: Project, notes: number): string[] {
  const pick = <T>(items: T[]): T => items[prose.random.below(items.length)] as T;
  const names = Array.from({ length: notes }, (_, i) => `${madeUpWord(i)}.md`);
  mkdirSync(dir);
  for (const [i, name] of names.entries()) {
    const live = [pick(project.files), pick(project.files)].flatMap(({ path, functions }) => [
      path,
      pick(functions).name,
    ]);
    const stale = [project.formerPaths, project.formerSymbols][i % 10];
    const cited = [...live, `${madeUpWord(i)}Elsewhere`, ...(stale ? [pick(stale)] : [])];
    const body = cited.map((each) => `See \`${each}\` for ${prose.text(140)}.\n`).join('\n');
    writeFileSync(
      join(dir, name),
      `---\nname: ${madeUpWord(i)}\ndescription: ${prose.text(60)}\ntype: project\n---\n${body}`,
    );
  }
  writeFileSync(join(dir, 'MEMORY.md'), names.map((name) => `- [${name.slice(0, -3)}](${name})\n`).join(''));
  return names.filter((_, i) => i % 10 < 2);
}
