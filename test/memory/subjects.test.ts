import { expect, test } from 'vitest';
import { claimKey } from '../../src/memory/claims.ts';
import { subjectsOf } from '../../src/memory/subjects.ts';
import { folderOf } from '../support/folder.ts';

test('a note comes with its entry, and the index with the sections that say something of their own', () => {
  const folder = folderOf({
    'MEMORY.md': '# Memory\n\n## Notes\n- [Db](db.md) — on 15\n\n## Net\nVPN needs 4443.\n\n## Net\nNo proxy.\n',
    'db.md': 'Postgres 15.\n',
    'CLAUDE.md': 'Be brief.\n',
  });
  expect(subjectsOf(folder).map(({ id, text, entries }) => [id, text, entries.map(({ hook }) => hook)])).toEqual([
    ['MEMORY.md#Net', '## Net\nVPN needs 4443.', []],
    ['MEMORY.md#Net (2)', '## Net\nNo proxy.', []],
    ['db.md', 'Postgres 15.', ['on 15']],
  ]);
});

test('a claim is the same after its link was repaired, and another after its fact changed', () => {
  expect(claimKey('- Port 80, see [[old]] and [x](old.md)')).toBe(
    claimKey('* Port 80,  see [[new]] and [x](new.md)\r'),
  );
  expect(claimKey('Port 80')).not.toBe(claimKey('Port 81'));
});
