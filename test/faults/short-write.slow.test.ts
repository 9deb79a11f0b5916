import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { built } from '../support/cli.ts';
import { readFiles, tempDir } from '../support/files.ts';

// A limit on file size makes the system write part of the bytes and report no error, as a disk that fills up does.
test('a record that only half fits on the disk leaves the earlier one whole', () => {
  const before = { 'pending.json': '{"format":1,"text":"earlier"}\n' };
  const dir = tempDir(before);
  const script = `import { z } from 'zod'; import { RecordFile } from '${pathToFileURL(built('src/store/record-file.js'))}';
    new RecordFile(process.argv[1], z.object({})).write({ text: 'a'.repeat(9000) });`;
  const node = [process.execPath, '--input-type=module', '-e', script, join(dir, 'pending.json')];
  const { stderr } = spawnSync('sh', ['-c', 'ulimit -f 1 && exec "$@"', 'sh', ...node], { encoding: 'utf8' });
  expect(readFiles(dir)).toEqual(before);
  expect(stderr).toContain('EFBIG');
});
