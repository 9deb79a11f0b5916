import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { shippedFile } from '../src/package.ts';
import { memdream } from './support/cli.ts';
import { readFiles, tempDir } from './support/files.ts';

const manifest = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8'));
const IMPORT =
  /(?:^(?:import|export) (?:[^;'"]* from )?|(?:\bimport|\brequire|createRequire\(import\.meta\.url\))\()['"]([^'"]+)['"]/gm;

/** Of a copy with no scripts: npm would otherwise build again, under the other tests. */
function packed() {
  const dir = tempDir();
  for (const name of readdirSync(shippedFile()).filter((name) => !['node_modules', '.git'].includes(name)))
    cpSync(shippedFile(name), join(dir, name), { recursive: true });
  writeFileSync(join(dir, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const listing = execFileSync('npm', ['pack', '--dry-run', '--json', '--offline'], { cwd: dir, encoding: 'utf8' });
  return JSON.parse(listing)[0].files.map(({ path }) => path);
}

/** The files that these import, directly or not, and the packages. */
function reach(entries, extension) {
  const [files, packages] = [new Set(entries.map(posix.normalize)), new Set()];
  for (const file of files) {
    for (const [, name] of readFileSync(shippedFile(file), 'utf8').matchAll(IMPORT)) {
      if (name.startsWith('.')) files.add(posix.join(posix.dirname(file), name.replace(/\.[jt]s$/, extension)));
      else if (!isBuiltin(name) && !name.startsWith(`${manifest.name}/`))
        packages.add(/^(?:@[^/]+\/)?[^/]+/.exec(name)[0]);
    }
  }
  return { files: [...files], packages: [...packages].sort() };
}

/** Some versions of npm take a UUID for a token, and hide it. */
const masked = (paths) => paths.map((path) => path.replace(/[\da-f]{8}-[\da-f-]{27}/, '***')).sort();

const library = () => reach([manifest.exports['.'].default], '.js');
const BUNDLE = ['memdream.js', 'LICENSES.txt'].map((name) => `dist/command/${name}`);

test('the package has all that the command and the library use, and nothing else', () => {
  const types = reach([manifest.types], '.d.ts');
  const data = ['prompts', 'assets', 'fixtures/sample'].flatMap((dir) =>
    Object.keys(readFiles(shippedFile(dir))).map((path) => `${dir}/${path}`),
  );
  const isCode = (path) => /^dist\/(?:(?:src|jobs)\/.*\.js|command\/.*|src\/cli\/package\.json)$/.test(path);
  const files = packed();
  expect(files.filter(isCode)).toEqual(
    expect.arrayContaining([...library().files, ...BUNDLE, manifest.bin.memdream, 'dist/src/cli/package.json']),
  );
  expect(masked(files.filter((path) => !isCode(path)))).toEqual(
    masked([...types.files, ...data, 'LICENSE', 'README.md', 'package.json']),
  );
  expect(types.packages).toEqual([]);
});

test('the dependencies are exactly the packages that the code imports', () => {
  const { packages } = reach(['src/cli/main.ts', 'src/index.ts'], '.ts');
  const imported = packages.filter(
    (name) => !manifest.devDependencies[`@types/${name}`] || manifest.dependencies[name],
  );
  expect(imported).toEqual(Object.keys(manifest.dependencies).sort());
});

test('the command reference has a row for each command in --help, and for no other', async () => {
  const { stdout } = await memdream(['--help']);
  const commands = stdout.split('Examples:')[0].match(/(?<=^ {2})[a-z][\w-]*/gm);
  const rows = readFileSync(shippedFile('docs', 'commands.md'), 'utf8').match(/(?<=^\| \[?`)[a-z][\w-]*/gm);
  expect(commands).toContain('run');
  expect(rows.sort()).toEqual(commands.sort());
});

test("the README's first output is what check prints on the sample", async () => {
  const readme = readFileSync(shippedFile('README.md'), 'utf8');
  const [, command, shown] = /```\n\$ memdream (check .*)\n([^`]*)```/.exec(readme);
  const { stdout } = await memdream(command.split(' '), { cwd: shippedFile() });
  expect(stdout.split('\n')).toEqual(expect.arrayContaining(shown.split('\n').filter((line) => line !== '…')));
});
