import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { follow, isInView, SCREENS, useTabs } from '../support/browser.ts';
import { memdream } from '../support/cli.ts';
import { busyConsole, dreamed, serve } from '../support/console.ts';
import { tempDir, writeFiles } from '../support/files.ts';
import { gated, tempFleet } from '../support/fleet.ts';
import { human, session, tool } from '../support/logs.ts';
import { tempRepo } from '../support/repo.ts';

const openTab = useTabs();

describe.each(SCREENS)('%s', (_, screen) => {
  test('a deep link lands on its page, where a quote opens to the turns around it', async () => {
    const { linkTo, url } = await busyConsole({ shop: { held: 1 } });
    const tab = await openTab(`${linkTo('/namespaces/shop/note?path=service-10.md')}#line-5`, screen);
    expect(tab.url()).toBe(`${url}/namespaces/shop/note?path=service-10.md#line-5`);
    const earlier = tab.getByText('What is new about service-10.md?');
    expect(await earlier.isVisible()).toBe(false);
    await tab.getByText('The turns around it').click();
    expect(await earlier.isVisible()).toBe(true);
    expect(await tab.locator('.context mark').innerText()).toContain('I moved service 10 to port 9010');
  });

  test('a quote from the repository opens to the commit and the code', async () => {
    const config = 'state: ./state\nnamespaces:\n  shop: { memory: ./memory, repo: ./code }\n';
    const note = 'Uploads are retried 3 times: see `RETRY_LIMIT` in `src/retry.ts`.\n';
    const dir = tempDir({ 'memdream.yaml': config, 'memory/retries.md': note, 'code/README.md': '' });
    const repo = tempRepo(join(dir, 'code'));
    const retry = (limit) => ({
      'src/retry.ts': `// <b>Uploads</b> ${'-'.repeat(200)}\nconst RETRY_LIMIT = ${limit};\n`,
    });
    repo.commit('Start', retry(3));
    const { hash } = repo.commit('Retry more', retry(5));
    const fleet = new Fleet(loadConfig(undefined, dir));
    const edits = [{ old: '3 times', new: '5 times' }];
    await dreamed(fleet, 'shop', { corrections: [{ note: 'retries.md', quote: 'RETRY_LIMIT = 5', edits }] });

    const tab = await openTab((await serve(fleet, undefined)).linkTo('/namespaces/shop/runs/1'), screen);
    const quote = tab.locator('figure.quote').first();
    expect(await quote.locator('figcaption').innerText()).toContain(`commit ${hash.slice(0, 7)}`);
    expect(await quote.locator('mark').isVisible()).toBe(false);
    await quote.getByText('The commit and the code').click();
    expect(await quote.locator('.quoted').innerText()).toMatch(/src\/retry.ts, from line 1.*<b>Uploads<\/b>/s);
    expect(await quote.locator('mark').innerText()).toBe('RETRY_LIMIT = 5');
    expect(await tab.evaluate('document.documentElement.scrollWidth')).toBe(screen.width);
  });

  test('dead links are listed by target, and a place opens its note at that line', async () => {
    const { linkTo, write } = await busyConsole({ shop: {} });
    write('shop', {
      'MEMORY.md': '- [A](a.md)\n- [B](sub/b.md)\n',
      'a.md': `\ufeffSee [[Roadmap]].\r\n${'Filler.\r\n'.repeat(90)}And [the plan](roadmap.md#june).\r\n`,
      'sub/b.md': 'Ask [Ann](https://example.com/ann) about [[people|**the team**]], and [it](../roadmap.md).\n',
    });
    const tab = await openTab(linkTo('/namespaces/shop'), screen);
    expect(await tab.locator('#needs-you').innerText()).toMatch(/^Needs you\s+links\s+Look at 4 dead links\.$/);
    expect(await tab.locator('#notes').innerText()).toContain('Ask Ann about the team, and it.');
    expect(await tab.locator('#dead-links li').allInnerTexts()).toEqual([
      expect.stringMatching(/^Roadmap leads to no note.*3 links: a.md:1, a.md:92, sub\/b.md:1$/s),
      expect.stringMatching(/^people leads to no note.*1 link: sub\/b.md:1$/s),
    ]);
    await follow(tab.getByRole('link', { name: 'a.md:92' }));
    const marked = tab.locator(':target');
    expect(await marked.innerText()).toBe('And [the plan](roadmap.md#june).');
    expect(await isInView(marked)).toBe(true);
    expect(await marked.evaluate((line) => line.computedStyleMap().get('box-shadow').toString())).toContain('inset');
  });

  test('a rule finding and a dream that stopped early are listed, and the rule file opens', async () => {
    const fleet = await tempFleet(['shop'], { config: { budget: { dream: 0.0001 } } });
    await fleet.run('run shop');
    fleet.write({ 'tenants/shop/memory/CLAUDE.md': `# Rules\n${'Be brief.\n'.repeat(300)}` });
    const { linkTo } = await serve(fleet.fleet, fleet.redis.url);
    const tab = await openTab(linkTo('/namespaces/shop'), screen);
    const needs = await tab.locator('#needs-you').innerText();
    expect(needs).toMatch(/It stopped early\..*cap/s);
    expect(needs).toContain('1 finding about the rules');
    expect(needs).not.toContain('Nothing is waiting');
    await follow(tab.locator('#findings').getByRole('link', { name: 'CLAUDE.md:' }));
    expect(await tab.locator(':target').innerText()).toMatch(/Rules|Be brief/);
  });

  test('the search finds a word of the text without its accents, and leads to its line, also while paused', async () => {
    const { linkTo, write, dir } = await busyConsole({ shop: { held: 1 } });
    write('shop', { 'offices.md': '# Offices\n\nWe have two.\n\nThe larger one is in Zürich.\n' });
    await memdream(['pause', 'shop'], { cwd: dir });
    const tab = await openTab(linkTo('/namespaces/shop'), screen);
    expect(await tab.getByRole('button', { name: 'Re-dream' }).count()).toBe(0);
    expect(await tab.locator('.heading').innerText()).toContain('This memory is paused');
    await tab.getByLabel('Search notes').fill('zurich');
    await follow(tab.getByRole('button', { name: 'Filter' }));
    expect(await tab.locator('#notes td b').allInnerTexts()).toEqual(['offices.md']);
    expect(await tab.locator('#notes mark').innerText()).toBe('Zürich');
    await follow(tab.getByRole('link', { name: 'Line 5' }));
    expect(await tab.locator(':target').innerText()).toBe('The larger one is in Zürich.');
  });

  test("a note's page opens its own diff, and names the write that introduced a line", async () => {
    const { linkTo, write, dir, fleet } = await busyConsole({ shop: {} });
    const sources = ['a', 'b', 'c', 'd', 'e'].map((name) => [`${name}.md`, `Topic ${name} is in [it](road-map.md).\n`]);
    const content = 'We ship in June.\n';
    write('shop', { ...Object.fromEntries(sources), 'plans/road-map.md': content });
    const file_path = join(dir, 'tenants/shop/memory/plans/road-map.md');
    writeFiles(dir, {
      'tenants/shop/chats/two.jsonl': session('two', human('Note it.'), tool('Write', { file_path, content }, 'Done')),
    });
    await dreamed(fleet, 'shop', {});

    const tab = await openTab(linkTo('/namespaces/shop/note?path=e.md'), screen);
    const repair = tab.getByRole('article').filter({ hasText: 'Link repair' });
    expect(await repair.locator('ins:visible').allInnerTexts()).toEqual(['Topic e is in [it](plans/road-map.md).']);
    expect(await repair.innerText()).toContain('4 other files');
    await tab.goto(linkTo('/namespaces/shop/note?path=plans/road-map.md'));
    expect(await tab.locator('#written-by-the-agent').innerText()).toMatch(/line 1: We ship in June.*two.jsonl:2/s);
  });

  test('a re-dream shows as queued, running, and finished with its result', async () => {
    const model = gated();
    const fleet = await tempFleet(['shop'], { answer: model.answer });
    const { linkTo } = await serve(fleet.fleet, fleet.redis.url);
    const tab = await openTab(linkTo('/namespaces/shop'), screen);
    const shows = (text) => tab.getByRole('status').filter({ hasText: text }).waitFor({ timeout: 90_000 });
    await follow(tab.getByRole('button', { name: 'Re-dream' }));
    await shows(/Re-dream: queued.*no worker is running/);
    expect(await tab.getByRole('button', { name: 'Re-dream' }).count()).toBe(0);

    await follow(tab.getByRole('link', { name: 'Follow it' }));
    await fleet.worker();
    await shows('Re-dream: running');
    model.open();
    await shows(/Re-dream: finished.*It made 1 change/);
    await follow(tab.getByRole('link', { name: 'Back to the namespace' }));
    expect(await tab.getByRole('button', { name: 'Re-dream' }).count()).toBe(1);
    await follow(tab.getByRole('link', { name: 'See run 1' }));
    expect(await tab.locator('ins').first().innerText()).toContain('Postgres 17');
  });
});
