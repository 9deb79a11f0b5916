import { describe, expect, it } from 'vitest';
import { claimKey } from '../../src/memory/claims.ts';
import { ALLOW_ALL, Plan } from '../../src/passes/plan.ts';
import { repoPass } from '../../src/passes/repo/pass.ts';
import { shortDigest } from '../../src/text/digest.ts';
import { filesOf, folderOf, noteWith } from '../support/folder.ts';

const commit = { hash: 'abc1234def', time: '2026-03-02T10:00:00.000Z', subject: 'Reorganise' };
const CITED = 'in abc1234 (2026-03-02, "Reorganise").';
const STATE = { ledger: {}, claims: {} };

const moved = (from, to, onlyHere = false) => ({ status: 'moved', from, to, commit, onlyHere });
const factsWith = (references, more = {}) => ({ references, tracksMemory: false, written: {}, ...more });
const DB = factsWith({ 'path:src/old/db.ts': moved('src/old/db.ts', 'src/data/db.ts') });

function repaired(files, repo, state = STATE) {
  const plan = new Plan(folderOf(files), ALLOW_ALL);
  for (const finding of repoPass.repair({ plan, repo, state })) expect(plan.offer(finding)).toBe('applied');
  return filesOf(plan.folder);
}

const findingsIn = (files, repo) => repoPass.check({ folder: folderOf(files), state: STATE, repo });

describe('findings', () => {
  it('cites the commit for each place', () => {
    const repo = factsWith({
      'path:src/old/db.ts': moved('src/old/db.ts', 'src/data/db.ts'),
      'path:cache.ts': { status: 'gone', file: 'src/cache.ts', commit, onlyHere: true },
      'script:seed': { status: 'gone', file: 'Makefile', commit: { ...commit, hash: '' }, onlyHere: true },
      'symbol:openDb': { status: 'live', files: [] },
      'pull:12': { status: 'merged', commit },
    });
    const text = '[src/old/db.ts](src/old/db.ts)\n`cache.ts`, `openDb`, `neverThere`\n`make seed`\nPR #12 is open.\n';
    expect(findingsIn({ 'a.md': text }, repo).map(({ rule, line, message }) => [rule, line, message])).toEqual([
      ['repo-moved', 1, `src/old/db.ts moved to src/data/db.ts ${CITED}`],
      ['repo-gone', 2, `cache.ts was removed on this branch, ${CITED}`],
      ['repo-gone', 3, 'The script seed was removed from Makefile in the staged changes.'],
      ['repo-merged', 4, `Pull request #12 was merged ${CITED}`],
    ]);
  });

  it('gives the places of one folder move one group', () => {
    const repo = factsWith({
      'path:src/old/a.ts': moved('src/old/a.ts', 'src/data/a.ts'),
      'path:old/sub/b.ts': moved('src/old/sub/b.ts', 'src/data/sub/b.ts'),
    });
    const [first, second] = findingsIn({ 'a.md': '`src/old/a.ts`', 'b.md': '`old/sub/b.ts`' }, repo);
    expect(first.group.message).toBe(`Files moved from src/old/ to src/data/ ${CITED}`);
    expect(second.group).toEqual(first.group);
  });

  it('keeps control characters in a subject out of the message', () => {
    const repo = factsWith({ 'pull:1': { status: 'merged', commit: { ...commit, subject: 'a\u001b[2J\nb' } } });
    expect(findingsIn({ 'a.md': 'PR #1 is open' }, repo)[0].message).toContain('"a [2J b"');
  });

  it('has none for a note that gives the new place too', () => {
    const files = { 'a.md': 'Ennen `src/old/db.ts`, nyt `data/db.ts`.\n' };
    expect(findingsIn(files, DB)).toEqual([]);
    expect(repaired(files, DB)).toEqual(files);
  });
});

describe('repairs', () => {
  it('rewrites the body, the description and the index line', () => {
    const files = (path) => ({
      'MEMORY.md': `- [A](a.md) — see ${path}\n- [B](b.md) — \`${path}\`\n`,
      'a.md': noteWith({ description: `"Queries: ${path}"` }, `\`${path}:42\` and [it](../${path}#L3).`),
      'b.md': `查询在${path}。\r\n`,
    });
    expect(repaired(files('src/old/db.ts'), DB)).toEqual(files('src/data/db.ts'));
  });

  it.each([
    ['hooks/use.ts', 'web/src/hooks/use.ts', 'web/src/lib/sync/use.ts', 'lib/sync/use.ts'],
    ['hooks/use.ts', 'web/src/hooks/use.ts', 'core/sync/use.ts', 'core/sync/use.ts'],
    ['@/lib/db', 'src/lib/db.ts', 'src/data/db.ts', '@/data/db'],
    ['./bin/seed.sh', 'bin/seed.sh', 'tools/seed.sh', './tools/seed.sh'],
    ['src/old/', 'src/old', 'lib/old', 'lib/old/'],
    ['@/lib/db', 'src/lib/db.ts', 'core/db.ts', '@/lib/db'],
    ['src/a.ts', 'src/a.ts', 'src/b.ts', 'src/a.ts'],
    ['src/a.ts', 'src/a.ts', 'my files/a.ts', 'src/a.ts'],
    ['src/a.ts', 'src/a.ts', '‹redacted›/a.ts', 'src/a.ts'],
  ])('writes %s, moved from %s to %s, as %s', (written, from, to, expected) => {
    const repo = factsWith({ [`path:${written.replace(/^[@.]\//, '')}`]: moved(from, to) });
    expect(repaired({ 'a.md': `See \`${written}\`.` }, repo)).toEqual({ 'a.md': `See \`${expected}\`.` });
  });

  it.each([
    'Siirsimme `src/old/db.ts` kansioon `src/data/`.',
    'Siirsimme `src/old/db.ts`\nkansioon `data`.',
    '`src/old/db.ts` on ainoa tiedosto kansiossa src/old.',
    '`src/old/db.ts` siirtyi (abc1234).',
    '## Virheet (2026-03-04)\n\nSkripti kirjoittaa väärän polun `src/old/db.ts`.',
    'Run `git log --follow -- src/old/db.ts`.',
  ])('only reports a path in a line about the move: %s', (text) => {
    expect(repaired({ 'a.md': text }, DB)).toEqual({ 'a.md': text });
    expect(findingsIn({ 'a.md': text }, DB)).toHaveLength(1);
  });

  it('repairs a folder together with its file', () => {
    const repo = factsWith({
      ...DB.references,
      'path:src/old/sub/': moved('src/old/sub', 'src/data/sub'),
      'path:src/old/sub/a.ts': moved('src/old/sub/a.ts', 'src/data/sub/a.ts'),
    });
    const files = (at) => ({ 'a.md': `\`${at}/sub/\` has \`${at}/sub/a.ts\`, which calls \`${at}/db.ts\`.` });
    expect(repaired(files('src/old'), repo)).toEqual(files('src/data'));
  });

  it('repairs several moves on one line', () => {
    const repo = factsWith({ ...DB.references, 'path:a/x.ts': moved('a/x.ts', 'much/deeper/x.ts') });
    const files = (x, db) => ({ 'MEMORY.md': `- [A](a.md) — ${db}, ${x}\n`, 'a.md': `${x}, ${db}, ${x} and ${db}` });
    expect(repaired(files('a/x.ts', 'src/old/db.ts'), repo)).toEqual(files('much/deeper/x.ts', 'src/data/db.ts'));
  });

  it('does not take two words with a slash for a tail', () => {
    const repo = factsWith({ 'path:client/server': moved('demo/client/server', 'demo/net/server') });
    const files = { 'a.md': 'It is a client/server design.' };
    expect(repaired(files, repo)).toEqual(files);
  });

  it('leaves a line that was written after the move', () => {
    const [early, late] = ['Katso `src/old/db.ts`.', 'Tiedostoa `src/old/db.ts` ei enää ole.'];
    const files = { 'a.md': early, 'b.md': late };
    const expected = { 'a.md': 'Katso `src/data/db.ts`.', 'b.md': late };
    // The memory's first commit is later than the move too, but its lines may have any age.
    const written = { 'a.md': { [claimKey(early)]: '2026-03-05' }, 'b.md': { [claimKey(late)]: '2026-03-06' } };
    expect(repaired(files, { ...DB, tracksMemory: true, written })).toEqual(expected);
    const claims = { [shortDigest('b.md') + claimKey(late)]: '2026-03-06' };
    expect(repaired(files, DB, { ...STATE, claims })).toEqual(expected);
  });

  it('follows a move on this branch only if the branch tracks the memory', () => {
    const references = { 'path:a/db.ts': moved('a/db.ts', 'b/db.ts', true) };
    const files = { 'a.md': '`a/db.ts`' };
    expect(repaired(files, factsWith(references))).toEqual(files);
    expect(repaired(files, factsWith(references, { tracksMemory: true }))).toEqual({ 'a.md': '`b/db.ts`' });
  });

  it('leaves the index line of a note that tells of the move, and rule files', () => {
    const files = {
      'CLAUDE.md': 'See `src/old/db.ts`.\n',
      'MEMORY.md': '- [A](a.md) — src/old/db.ts siirtyi\n',
      'a.md': 'Ennen `src/old/db.ts`, nyt `src/data/db.ts`.\n',
    };
    expect(repaired(files, DB)).toEqual(files);
  });
});

describe('a path that only gained a folder in front', () => {
  const repo = factsWith({ 'path:lib/db.ts': moved('lib/db.ts', 'web/lib/db.ts') });

  it('is repaired', () => {
    expect(repaired({ 'a.md': 'See `lib/db.ts`.\n' }, repo)).toEqual({ 'a.md': 'See `web/lib/db.ts`.\n' });
  });

  it.each(['Import `@/lib/db.ts`.\n', 'Run `cd web`.\n\nThen open `lib/db.ts`.\n'])('is a tail in %j', (text) => {
    expect([findingsIn({ 'a.md': text }, repo), repaired({ 'a.md': text }, repo)]).toEqual([[], { 'a.md': text }]);
  });
});
