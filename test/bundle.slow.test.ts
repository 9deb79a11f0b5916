import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openClawDatabase, zstd } from './evidence/transcripts/containers.ts';
import { built, memdream, start } from './support/cli.ts';
import { tempDir } from './support/files.ts';

/** Runs the built command after `preload`, a CommonJS script. */
function runAfter(preload, line, env = {}) {
  const dir = tempDir({ 'preload.cjs': preload, 'memory/MEMORY.md': '- [A](a.md)\n', 'memory/a.md': 'A fact.\n' });
  const nodeArgs = ['--require', join(dir, 'preload.cjs')];
  return memdream(line.split(' '), { cwd: dir, nodeArgs, env }).then((ran) => ({ ...ran, dir }));
}

/** The packages of which some code ran. In the bundle, each module is a function that is named after its file. */
async function packagesRunBy(line) {
  const { dir, code } = await runAfter('', line, { NODE_V8_COVERAGE: 'coverage' });
  expect(code).toBe(0);
  const [file] = readdirSync(join(dir, 'coverage'));
  const { result } = JSON.parse(readFileSync(join(dir, 'coverage', file), 'utf8'));
  const names = result.flatMap(({ url, functions }) => [
    url,
    ...functions.filter(({ ranges }) => ranges[0].count > 0).map(({ functionName }) => functionName),
  ]);
  return [...new Set(names.join('\n').match(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/g))].sort();
}

test.each(['--version', '--help', 'run --help'])(
  '%s runs only the libraries that define the commands',
  async (line) => {
    const packages = await packagesRunBy(line);
    expect(packages.filter((name) => name !== 'picocolors')).toEqual(['commander']);
  },
);

test.each(['check', 'hook'])('V8 accepts the compiled code that the build stored for %s', async (command) => {
  const preload = "process.on('exit', () => console.error(process.mainModule.exports.script.cachedDataRejected));";
  expect((await runAfter(preload, `${command} --help`)).stderr).toBe('false\n');
});

test('a Node for which no compiled code was stored gives the same result', async () => {
  const ran = await runAfter("Object.defineProperty(process, 'arch', { value: 'other' });", 'check memory --json');
  expect(ran.json()).toMatchObject({ notes: 1, findings: [] });
});

test("a bug's stack trace names its functions, and lines of the bundle that hold their source", async () => {
  const preload = "process.stdout.write = () => { throw new TypeError('Planted.'); };";
  const { code, stderr } = await runAfter(preload, 'check memory');
  const [, line] = /at print\d* \(.*memdream\.js:(\d+):/.exec(stderr);
  expect(code).toBe(2);
  expect(stderr).toContain('This is a bug in memdream.');
  expect(readFileSync(built('command/memdream.js'), 'utf8').split('\n')[line - 1]).toContain('stdout.write(');
});

test('every package in the bundle has its licence beside it', () => {
  const read = (name) => readFileSync(built(`command/${name}`), 'utf8');
  const bundled = new Set(read('memdream.js').match(/(?<=^\/\/ .*node_modules\/)(?:@[^/]+\/)?[^/]+/gm));
  const licensed = read('LICENSES.txt').match(/(?<=^== )\S+/gm);
  expect(bundled).toContain('commander');
  expect(licensed).toEqual(expect.arrayContaining([...bundled]));
});

test('the readers of SQLite and Zstandard, which stay outside the bundle, are found', async () => {
  const dir = tempDir({ 'memory/MEMORY.md': '# Memory\n' });
  const writer = openClawDatabase(join(dir, 'logs/agents/main/agent/openclaw-agent.sqlite'));
  writer.begin('a');
  writer.sayPacked('a', 'The ferry leaves at nine.');
  writeFileSync(join(dir, 'logs/b.jsonl.zst'), zstd('{"role":"user","content":"The ferry is late."}\n'));
  const { stdout } = await start(['search', 'memory', 'ferry', '--transcripts', 'logs'], { cwd: dir }).done;
  expect(stdout).toContain('leaves at nine');
  expect(stdout).toContain('is late');
});
