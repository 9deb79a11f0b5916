import { spawnSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shippedFile } from '../../src/package.ts';
import { tempDir } from '../support/files.ts';

const APT = { 'apt-get': 'echo "apt-get $*"' };
const INSTALL = 'apt-get install -y -qq --no-install-recommends';

/** Runs the script on a machine that has only these programs, each a line of shell. */
function pretest(programs) {
  const scripts = Object.entries(programs).map(([name, line]) => [name, `#!/bin/sh\n${line}\n`]);
  const bin = tempDir(Object.fromEntries(scripts));
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
  for (const path of ['/usr/bin/env', '/bin/cat', '/usr/bin/true']) symlinkSync(path, join(bin, path.split('/').pop()));
  return spawnSync('/bin/sh', [shippedFile('scripts', 'install-test-programs.sh')], {
    env: { PATH: bin },
    encoding: 'utf8',
  });
}

test('with both programs there, it does nothing', () => {
  expect(pretest({ ...APT, id: 'echo 0', 'redis-server': '', chromium: '' })).toMatchObject({ status: 0, stdout: '' });
});

test('root installs only what is missing', () => {
  const { stdout, stderr } = pretest({ ...APT, id: 'echo 0', chromium: '' });
  expect(stdout).toContain(`${INSTALL} redis-server\n`);
  expect(stderr).toBe('');
});

test('another user installs through sudo, if it asks no password', () => {
  const { stdout } = pretest({ ...APT, id: 'echo 1000', sudo: '[ "$1" = -n ] && shift && exec "$@"' });
  expect(stdout).toContain(`${INSTALL} redis-server chromium\n`);
});

test.each([
  ['sudo wants a password', { ...APT, id: 'echo 1000', sudo: 'exit 1' }],
  ['there is no apt-get', { id: 'echo 0' }],
  ['apt-get fails', { id: 'echo 0', 'apt-get': 'exit 100' }],
])('when %s, it says how to get them and lets the tests run', (_, programs) => {
  const { status, stderr } = pretest(programs);
  expect(stderr).toContain('sudo apt-get install redis-server chromium');
  expect(status).toBe(0);
});
