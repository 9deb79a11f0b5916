import { describe, expect, it } from 'vitest';
import { Note } from '../../src/memory/note.ts';
import { keyOf, mentionsIn } from '../../src/memory/references.ts';

function keysIn(text, path = 'note.md') {
  const mentions = mentionsIn(new Note(path, text));
  for (const { name, start, end } of mentions) expect(text.slice(start, end)).toBe(name);
  return mentions.map(keyOf);
}

const ofKind = (kinds, text) => keysIn(text).filter((key) => kinds.includes(key.split(':')[0]));

describe('paths', () => {
  it.each([
    ['See `src/db.ts`.', ['src/db.ts']],
    ['It is in src/db.ts.', ['src/db.ts']],
    ['`db.ts:42`, `src/a.py::test_it` and src/b.go#L3-L9', ['db.ts', 'src/a.py', 'src/b.go']],
    ['Run `./scripts/seed.sh --all`', ['scripts/seed.sh']],
    ['Import `@/lib/db`', ['lib/db']],
    ['[the client](../../src/db.ts) (see docs/db.md)', ['src/db.ts', 'docs/db.md']],
    ['**src/old/** and _lib/a.rb_', ['src/old/', 'lib/a.rb']],
    ['```sh\npython tools/gen.py --out=build/x.json\n```', ['tools/gen.py', 'build/x.json']],
    ['入口在src/main.py\uff0c配置见\uff08conf/app.yaml\uff09。', ['src/main.py', 'conf/app.yaml']],
    ['見 `docs/設計.md`、см. документы/план.md', ['docs/設計.md', 'документы/план.md']],
    ['`app/(shop)/[id]/page.tsx`', ['app/(shop)/[id]/page.tsx']],
    ['`Dockerfile`, `.eslintrc` and `sync-rates`', ['Dockerfile', '.eslintrc', 'sync-rates']],
    ['`reports/YYYY-MM-DD.md`, `src/*.ts`, `src/{a,b}.ts`, `logs/<id>/out.txt`, `src/.../a.ts`, *.test.ts', []],
    ['`/etc/app/a.conf`, `~/src/a.ts`, `$ROOT/src/a.ts`, `git show v1:src/a.ts`', []],
    ['https://example.com/o/r/blob/v1/src/a.ts', []],
    ['[Deploys](deploy.md), [deploy.md](deploy.md) and [[project_deploy]]', []],
  ])('%s', (text, paths) => {
    expect(ofKind(['path'], text)).toEqual(paths.map((path) => `path:${path}`));
  });

  it('takes a path with spaces from a code span', () => {
    expect(keysIn('`docs/User Guide/intro.md`')).toContain('path:docs/User Guide/intro.md');
  });

  it('reads the description, and no other field', () => {
    const text = '---\nname: db_rules\ndescription: "Queries are in src/db.ts"\nsource: a/b.ts\n---\nBody.\n';
    expect(keysIn(text)).toEqual(['path:src/db.ts']);
  });
});

describe('symbols and scripts', () => {
  it.each([
    ['`useSync` calls `flush()` and `Cart.add_item(sku)`', ['useSync', 'flush', 'Cart', 'add_item']],
    ['`Billing::TaxRate` in `a.py::test_rate`', ['Billing', 'TaxRate', 'test_rate']],
    ['Set APP_DEV, `$TOKEN` or `DEBUG=1`', ['APP_DEV', 'TOKEN', 'DEBUG']],
    ['调用load_config()即可', ['load_config']],
    ['`zoom`, `Ruler`, `TODO`, `4f9a1c2`, `APP_*`, `UserCard.tsx`, iOS and an ImportError', []],
    ['TaxRate uses `onOpen/onClose`', ['TaxRate', 'onOpen', 'onClose']],
    ['```js\nconst myExample = makeOne();\n```', []],
  ])('%s', (text, symbols) => {
    expect(ofKind(['symbol'], text)).toEqual(symbols.map((name) => `symbol:${name}`));
  });

  it.each([
    ['Use npm run test:e2e. Or `pnpm lint`, `yarn run build`', ['test:e2e', 'lint', 'build']],
    ['```\n$ CI=1 make -j4 seed-db && just fmt\n```', ['seed-db', 'fmt']],
    ['`make\u00a0seed`', ['seed']],
    ['We make sure, and just wait. `npm run test:*`, `make <target>`', []],
  ])('%s', (text, scripts) => {
    expect(ofKind(['script'], text)).toEqual(scripts.map((name) => `script:${name}`));
  });
});

describe('open work', () => {
  it.each([
    ['PR #12 is open.', ['pull:12']],
    ['**PR #126 is OPEN, NOT merged** — branch `feat/gates`', ['pull:126', 'branch:feat/gates']],
    ['Open PRs: #3, #4 and #5', ['pull:3', 'pull:4', 'pull:5']],
    ['PR #1 merged, PR #2 awaiting review', ['pull:2']],
    ['It is on branch `sync`, not yet merged.', ['branch:sync']],
    ['分支 `feat/pg` 未合 main', ['branch:feat/pg']],
    ['PR #7 ist noch offen.', ['pull:7']],
    ['merged #301; open: two glitches', []],
    ['Merged PR #301, open questions remain', []],
    ['#212 (open)', []],
    ['This PR greys the label Open (#2)', []],
    ['Issue #212 (open) has no PR', []],
    ['PR #12 added it. The port is open.', []],
    ['PR #12 is open.\n\nUpdate: PR #12 was merged.', []],
  ])('%s', (text, keys) => {
    expect(ofKind(['pull', 'branch'], text)).toEqual(keys);
  });
});

describe('history', () => {
  it.each([
    ['~~Use `oldSync`.~~ Use `newSync`.', ['symbol:newSync']],
    ['`Ruler.tsx` replaces `Chips.tsx`', ['path:Ruler.tsx']],
    ['use `APP_DEV`, not `DEBUG_BUILD`', ['symbol:APP_DEV']],
    ['`oldSync` -> `newSync`', ['symbol:newSync']],
    ['run_a→run_b、`get_a -> get_b`', ['symbol:run_b', 'symbol:get_b']],
    ['`a_b` 字段 + `c_d` 列全部移除。`e_f` 还在。', ['symbol:e_f']],
    ['`readIt` → `parseIt` → `saveIt`', ['symbol:readIt', 'symbol:parseIt', 'symbol:saveIt']],
    ['`a.ts` and `b.ts` were removed. Avoid the mistakes of `a.ts`.', []],
    ['Removed the cache from `a.ts`.', ['path:a.ts']],
    ['`a.py` 已删除\uff0c改用 `b.py`', ['path:b.py']],
    ['- 2026-03-01: wrote `a.ts`\n  and `b.ts`\n- Now `c.ts`', ['path:c.ts']],
    ['## 2026-03-01\n`a.ts`\n### More\n`b.ts`\n## Today\n`c.ts`', ['path:c.ts']],
  ])('%s', (text, keys) => {
    expect(keysIn(text)).toEqual(keys);
    expect(keysIn(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toEqual(keys);
  });

  it('lets each line of the index stand alone', () => {
    expect(keysIn('- [A](a.md) — `x.ts` was removed\n- [B](b.md) — see `x.ts`\n', 'MEMORY.md')).toEqual(['path:x.ts']);
  });
});
