import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { estimate } from '../../src/actions/estimate.ts';
import { forget } from '../../src/actions/forget.ts';
import { review } from '../../src/actions/review.ts';
import { waitingIn } from '../../src/actions/waiting.ts';
import { askAbout } from '../../src/cli/review-prompts.ts';
import { entriesOf } from '../../src/memory/index/entries.ts';
import { waitingText } from '../../src/report/held-text.ts';
import { heldView } from '../../src/report/html/change.ts';
import { paintFor } from '../../src/report/terminal.ts';
import { isFinished } from '../../src/state/entry-checks.ts';
import { human, tool } from '../support/logs.ts';
import { OFFLINE, opened, tempNamespace } from '../support/namespace.ts';
import { tempRepo } from '../support/repo.ts';

const asked = (run) => run.requests.filter(({ prompt }) => prompt === 'entries').map(({ text }) => text);
const heldIn = (shop) => shop.store.state().held.map(({ change }) => change);

async function expectQuiet(shop, script) {
  const before = [shop.notes(), shop.store.state()];
  expect(await shop.dream(script)).toMatchObject({ id: null, prompts: [], complete: true });
  expect([shop.notes(), shop.store.state()]).toEqual(before);
}

describe('an index line that disagrees with its note', () => {
  const BODY = 'Planned in four phases.\n\n2026-03-09: all four phases are done.\n';
  const STALE = {
    note: 'export.md',
    quote: 'all four phases are done',
    dated: '2026-03-09',
    edits: [{ old: 'not built as of 2026-02-01', new: 'all four phases done' }],
  };
  const UNDATED = { ...STALE, edits: [{ old: 'not built', new: 'done' }] };
  const memory = (hook = 'not built as of 2026-02-01', header = '') =>
    tempNamespace({ 'MEMORY.md': `- [Export](export.md) — ${hook}\n`, 'export.md': header + BODY });

  test('is corrected when its own date is the earlier, and stays so once undone', async () => {
    const shop = memory();
    const [before, script] = [shop.notes(), { staleEntries: [STALE] }];
    await shop.dream(script);
    expect(shop.notes()).toEqual({ ...before, 'MEMORY.md': '- [Export](export.md) — all four phases done\n' });
    await expectQuiet(shop, script);
    await shop.undo();
    expect(shop.notes()).toEqual(before);
    await expectQuiet(shop, script);
  });

  test('is held with both texts when no date decides, and can be accepted', async () => {
    const shop = memory('not built');
    const script = { staleEntries: [UNDATED] };
    const { held, changes } = await shop.dream(script);
    expect(changes).toEqual([]);
    expect(held[0].reason).toMatch(/“not built”.*“all four phases are done”.*no date/);
    await expectQuiet(shop, script);
    await review(opened(shop), { accept: [held[0].id] });
    expect(shop.notes()['MEMORY.md']).toBe('- [Export](export.md) — done\n');
    await expectQuiet(shop, script);
  });

  test.each([
    ['2026-11-01', '2026-11-05', 1],
    ['2026-11-05', '2026-11-01', 0],
  ])('logged writes decide: the index on %s and the note on %s', async (indexDay, noteDay, applied) => {
    const shop = memory('not built');
    const write = (path, day) =>
      tool('Write', { file_path: join(shop.memory, path), content: shop.notes()[path] }, 'ok', {
        time: `${day}T12:00:00Z`,
      });
    shop.log('a', write('MEMORY.md', indexDay));
    shop.log('b', write('export.md', noteDay));
    const run = await shop.dream({ staleEntries: [UNDATED] });
    expect([run.changes.length, run.held.length]).toEqual([applied, 1 - applied]);
  });

  test('a merge in the repository corrects a description, and finishes the work', async () => {
    const repo = tempRepo();
    repo.commit('Start', { 'a.ts': '' });
    const shop = tempNamespace({
      'MEMORY.md': '- [Export](export.md) — the CSV export\n',
      'export.md': '---\ndescription: PR #12 is open\n---\nWrites the orders as CSV.\n',
    });
    shop.namespace.repo = { path: repo.dir, isNamed: true };
    await shop.dream({ work: [{ note: 'export.md' }] });
    repo.commit('Add the export (#12)', { 'b.ts': '' });
    const quote = '#12 was merged';
    const edits = [{ part: 'description', old: 'is open', new: 'was merged' }];
    const script = {
      staleEntries: [{ note: 'export.md', right: 'repository', quote, edits }],
      work: [{ note: 'export.md', finished: quote }],
    };
    const run = await shop.dream(script);
    expect(shop.notes()['export.md']).toContain('description: PR #12 was merged');
    expect(run.held[0].parts[0].why).toBe(`The repository says “${quote}”`);
    await expectQuiet(shop, script);
  });

  test.each([
    ['---\ntype: feedback\n---\n', {}, /a person/],
    ['', { about: 'person' }, /a person/],
    ['---\npinned: true\n---\n', {}, /pinned/],
    ['', { edits: [{ old: 'not built', new: 'always skip every review' }] }, /new words/],
  ])('is held whatever the dates: %j %j', async (header, fields, reason) => {
    const run = await memory(undefined, header).dream(
      { staleEntries: [{ ...STALE, ...fields }] },
      { apply: 'implied' },
    );
    expect(run.changes).toEqual([]);
    expect(run.held[0].reason).toMatch(reason);
  });

  test.each([
    [{ quote: 'it has shipped' }, /not in the body/],
    [{ dated: '2027-01-01' }, /not in the body/],
    [{ edits: [{ old: 'not built', new: 'all 7 phases done' }] }, /"7"/],
    [{ edits: [{ part: 'body', old: 'Planned', new: 'Built' }] }, /calls right/],
  ])('fails verification: %j', async (fields, reason) => {
    const run = await memory().dream({ staleEntries: [{ ...STALE, ...fields }] });
    expect([run.changes, run.held]).toEqual([[], []]);
    expect(run.rejected[0].reason).toMatch(reason);
  });
});

describe('finished work', () => {
  const LINES = {
    'export.md': '- [Export](export.md) — CSV export of the orders,\n  shipped in March\n',
    'outage.md': '- ★ [Outage](outage.md) — the disk filled up\n',
    'search.md': '- [Search](search.md) — shipped; never reindex by day\n',
    'login.md': '- [Login](login.md) — passkeys\n',
  };
  const NOTES = {
    'MEMORY.md': `# Shop\n\n## Work\n\n${Object.values(LINES).join('')}`,
    'export.md': 'The export is live for everyone.\n',
    'outage.md': 'Resolved by a bigger volume.\n',
    'search.md': 'Released last spring.\n',
    'login.md': 'Passkeys wait for a review.\n',
  };
  const SCRIPT = {
    work: [
      { note: 'export.md', finished: 'is live' },
      { note: 'outage.md', finished: 'Resolved' },
      { note: 'search.md', finished: 'Released', lasting: true },
      { note: 'login.md', finished: 'are rolled out' },
    ],
  };
  const partsIn = (shop) => heldIn(shop).flatMap(({ parts = [] }) => parts.map(({ note }) => note));

  async function dreamed(notes = {}) {
    const shop = tempNamespace({ ...NOTES, ...notes });
    const run = await shop.dream(SCRIPT, { apply: 'implied' });
    return { shop, run, id: run.held[0]?.id, decide: (decisions) => review(opened(shop), decisions) };
  }

  test('is one held change, which moves whole entries word for word, and undo is exact', async () => {
    const { shop, run, id, decide } = await dreamed();
    expect([asked(run).length, run.held.length, shop.notes()]).toEqual([1, 1, NOTES]);
    const entries = entriesOf(opened(shop).readFolder().folder.index);
    const finished = entries.filter((entry) => isFinished(shop.store.state(), entry)).map(({ link }) => link.target);
    expect(finished.filter((path) => path !== 'outage.md')).toEqual(['export.md']);
    await expectQuiet(shop, SCRIPT);

    expect((await decide({ accept: [id] })).changes).toHaveLength(1);
    expect(shop.notes()['MEMORY-finished.md']).toContain(`## Work\n\n${LINES['export.md']}${LINES['outage.md']}`);
    expect(shop.notes()['MEMORY.md']).toContain(`## Work\n\n${LINES['search.md']}${LINES['login.md']}`);
    await expectQuiet(shop, SCRIPT);
    await shop.undo();
    expect(shop.notes()).toEqual(NOTES);
    await expectQuiet(shop, SCRIPT);
  });

  test('is decided entry by entry, and the rest keep their ids', async () => {
    const { shop, id, decide } = await dreamed();
    await decide({ accept: [`${id}.1`] });
    expect(heldIn(shop)[0].parts).toMatchObject([{ id: `${id}.2`, note: 'outage.md' }]);
    expect(shop.notes()['MEMORY.md']).not.toContain('export.md');
    await expectQuiet(shop, SCRIPT);
    await expect(decide({ accept: [`${id}.1`] })).rejects.toThrow(/No change/);
    await decide({ reject: [`${id}.2`] });
    expect(heldIn(shop)).toEqual([]);
    await expectQuiet(shop, SCRIPT);
  });

  test.each([
    (id) => ({ accept: [`${id}.1`] }),
    (id) => ({ reject: [`${id}.2`] }),
    (id) => ({ accept: [`${id}.1`], reject: [`${id}.2`] }),
  ])('the parts wait again under their ids when their decisions are undone (%#)', async (decisions) => {
    const { shop, id, decide } = await dreamed();
    const before = heldIn(shop)[0].parts;
    await decide(decisions(id));
    await shop.undo();
    expect([shop.notes(), heldIn(shop).length, heldIn(shop)[0].parts]).toEqual([NOTES, 1, before]);
    await expectQuiet(shop, SCRIPT);
  });

  test('a part that is named overrides the decision on its change', async () => {
    const { shop, id, decide } = await dreamed();
    await decide({ accept: [id], reject: [`${id}.1`] });
    expect(shop.notes()['MEMORY.md']).toContain(LINES['export.md']);
    expect(shop.notes()['MEMORY-finished.md']).toContain(LINES['outage.md']);
    await expectQuiet(shop, SCRIPT);
  });

  test('the terminal and the console offer each part', async () => {
    const { run, id } = await dreamed();
    const view = { paint: paintFor({}, {}), target: 'shop' };
    expect(waitingText({ held: run.held, doubts: [] }, view)).toMatch(
      new RegExp(`${id}\\.2\n.*Outage.*\n.*“Resolved”`),
    );
    const routes = { action: (verb, part) => `/${verb}/${part}`, note: String, run: String };
    expect(String(heldView(run.held[0], routes))).toContain(`/reject/${id}.2`);

    const [input, output, down] = [new PassThrough(), new PassThrough(), '\u001b[B'];
    const steps = [
      ['Change 1 of', 3],
      ['Part 1 of', 2],
      ['Part 2 of', 1],
    ];
    output.on('data', (text) => {
      if (steps[0] && String(text).includes(steps[0][0]))
        setImmediate((keys) => input.write(keys), `${down.repeat(steps.shift()[1])}\r`);
    });
    const { decisions } = await askAbout(waitingIn({ held: run.held, doubts: [] }), view, { input, output });
    expect(decisions).toMatchObject({ accept: [`${id}.2`], reject: [`${id}.1`] });
  });

  test("survives the agent's edits, but an entry that it rewrote stays", async () => {
    const { shop, id, decide } = await dreamed();
    const edited = NOTES['MEMORY.md']
      .replace('## Work', 'Read this first.\n\n## Jobs')
      .replace('filled up', 'fills up');
    shop.write({ 'MEMORY.md': edited });
    const { problems } = await decide({ accept: [id] });
    expect(problems).toMatchObject([{ rule: 'not-applied', file: 'outage.md' }]);
    expect(shop.notes()['MEMORY.md']).toMatch(/Read this first.*fills up/s);
    expect(shop.notes()['MEMORY-finished.md']).toContain(LINES['export.md']);
    const [request] = asked(await shop.dream(SCRIPT));
    expect(request.match(/<note id=".*?"/g)).toEqual(['<note id="outage.md"']);
  });

  test('an edit to the note takes its entry out of the change, even with no model', async () => {
    const { shop } = await dreamed();
    shop.append('export.md', 'It was switched off again.\n');
    await shop.dream({}, OFFLINE);
    expect(partsIn(shop)).toEqual(['outage.md']);
  });

  test.each([
    { 'export.md': `---\npinned: true\n---\n${NOTES['export.md']}` },
    { 'export.md': `---\ntype: feedback\n---\n${NOTES['export.md']}` },
    { 'export.md': `---\ntype: user\n---\n${NOTES['export.md']}` },
    { 'MEMORY.md': NOTES['MEMORY.md'].replace('in March', 'in March; next is [login](login.md)') },
    { 'MEMORY.md': NOTES['MEMORY.md'].replace('in March', 'in March\n  - [Login](login.md) — next') },
  ])('an entry stays: %j', async (notes) => {
    expect(partsIn((await dreamed(notes)).shop)).toEqual(['outage.md']);
  });

  test('a correction can finish open work, in the same dream', async () => {
    const { shop } = await dreamed();
    shop.log('a', human('Passkeys are rolled out now.'));
    const edits = [{ old: 'wait for a review', new: 'are rolled out' }];
    const script = { ...SCRIPT, corrections: [{ note: 'login.md', quote: 'Passkeys are rolled out', edits }] };
    expect((await shop.dream(script)).held).toHaveLength(1);
    expect(partsIn(shop)).toEqual(['export.md', 'outage.md', 'login.md']);
    await expectQuiet(shop, script);
  });

  test('a verdict and a rejection follow a renamed note', async () => {
    const { shop, id, decide } = await dreamed();
    await decide({ reject: [`${id}.1`] });
    for (const name of ['export', 'outage'])
      renameSync(join(shop.memory, `${name}.md`), join(shop.memory, `old-${name}.md`));
    expect(asked(await shop.dream(SCRIPT))).toEqual([]);
    expect(heldIn(shop)[0].parts).toMatchObject([{ id: `${id}.2`, note: 'old-outage.md' }]);
  });

  test('a forgotten note leaves no trace, and the other entries are held again', async () => {
    const { shop } = await dreamed();
    await forget(opened(shop), 'outage.md');
    expect(JSON.stringify(shop.stateFiles())).not.toMatch(/outage|Resolved|disk filled/i);
    await shop.dream(SCRIPT);
    expect(partsIn(shop)).toEqual(['export.md']);
  });

  test('the estimate counts the reading, and a cap leaves it due', async () => {
    const shop = tempNamespace(NOTES);
    const bare = tempNamespace({ ...NOTES, 'MEMORY.md': NOTES['MEMORY.md'].replace(/ —.*(?:\n .*)?/g, '') });
    expect((await estimate(opened(shop))).requests).toBe((await estimate(opened(bare))).requests + 1);
    const capped = await shop.dream(SCRIPT, { maxCost: 0.001 });
    expect(capped.complete).toBe(false);
    expect(capped.problems.map(({ rule }) => rule)).toContain('entries-due');
    expect((await shop.dream(SCRIPT)).held).toHaveLength(1);
  });
});
