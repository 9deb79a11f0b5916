import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { follow, useTabs } from '../support/browser.ts';
import { dreamedFleet, heldLesson } from '../support/troubled-fleet.ts';

const openTab = useTabs();

describe.each([1280, 375])('the fleet page, %i pixels wide and without JavaScript', (width) => {
  async function visit(ids, options = {}) {
    const site = await dreamedFleet(ids, options);
    const tab = await openTab(site.link, { width, height: 700 });
    const rows = async () => {
      expect(await tab.evaluate('document.documentElement.scrollWidth')).toBe(width);
      const cells = (n) => tab.locator(`tbody td:nth-child(${n})`).allInnerTexts();
      const needs = await cells(2);
      return (await cells(1)).map((name, i) => `${name}: ${needs[i].replace(/\s+/g, ' ')}`);
    };
    const reloaded = () => tab.reload().then(rows);
    return { site, tab, rows, reloaded };
  }
  const HEALTHY = ['a: Nothing', 'z: Nothing'];
  const failed = (cause) => [expect.stringMatching(new RegExp(`^z: failed .*${cause}`)), 'a: Nothing'];

  test('a refused key is a notice at the top, and its namespace is first', async () => {
    const { site, tab, rows, reloaded } = await visit(['a', 'z']);
    await site.refuse('z');
    expect(await reloaded()).toEqual(failed('refused the key'));
    expect(await tab.getByRole('alert').innerText()).toContain('The fleet has been stopped');
    expect((await tab.getByRole('alert').boundingBox()).y).toBeLessThan(200);
    await follow(tab.getByRole('link', { name: 'Failed namespaces: 1' }));
    expect(await rows()).toEqual(failed('refused the key').slice(0, 1));
  });

  test('a tenant whose folder was moved fails until it is back or erased', async () => {
    const { site, reloaded } = await visit(['a', 'z']);
    const moveBack = site.move('tenants/z/memory');
    expect(await reloaded()).toEqual(failed('is gone'));
    moveBack();
    expect(await reloaded()).toEqual(HEALTHY);
    site.move('tenants/z');
    await site.run('erase z --yes');
    expect(await reloaded()).toEqual(['a: Nothing']);
  });

  test('a truncated state fails before anyone opens it, and clears when it is restored', async () => {
    const { site, tab, rows, reloaded } = await visit(['a', 'z']);
    const restore = site.damage(join(site.store('z').dir, 'state.json'));
    expect(await reloaded()).toEqual(failed('state.json is damaged'));
    await follow(tab.getByRole('link', { name: 'z', exact: true }));
    restore();
    await tab.goto(site.url);
    expect(await rows()).toEqual(HEALTHY);
  });

  test('a damaged summary or allowance costs at most its row', async () => {
    const { site, tab, reloaded } = await visit(['a', 'z']);
    site.damage(join(site.store('z').dir, 'summary.json'), (text) => text.replace('"notes"', '"x"'));
    expect(await reloaded()).toEqual(['a: Nothing', 'z: Not counted yet']);
    site.damage(join(site.store('z').dir, 'allowance.json'));
    site.damage(join(site.fleet.stateRoot, 'allowance.json'));
    expect(await reloaded()).toEqual(failed('allowance.json is damaged'));
    expect(await tab.getByRole('alert').innerText()).toContain("The fleet's spend is unknown");
  });

  test('marks sort and filter the rows, and the tiles are links', async () => {
    const { site, tab, rows, reloaded } = await visit(['a', 'b', 'c', 'd'], { answer: heldLesson });
    await site.run('pause b');
    await site.teach('c');
    await site.neglect('d');
    const all = ['d: 1 log near deletion', 'c: 1 held', 'b: paused', 'a: Nothing'];
    expect(await reloaded()).toEqual(all);
    for (const [i, name] of ['1 with logs near deletion', '1 with held changes', '1 paused'].entries()) {
      await follow(tab.getByRole('link', { name }));
      expect(await rows()).toEqual([all[i]]);
    }
    await follow(tab.getByRole('button', { name: 'Filter' }));
    expect(await rows()).toEqual(['b: paused']);
    await follow(tab.getByRole('link', { name: 'All', exact: true }));
    expect(await rows()).toEqual(all);

    const tile = tab.locator('.tiles div', { hasText: 'Notes in question' });
    await follow(tile, () => tile.click({ position: { x: 20, y: 20 } }));
    expect(tab.url()).toContain('mark=questioned');
    expect(await rows()).toEqual([]);

    site.damage(join(site.store('a').dir, 'state.json'));
    await follow(tab.getByRole('link', { name: 'Waiting for you: 1' }));
    expect(await tab.getByRole('article').allInnerTexts()).toEqual([expect.stringContaining('ledger lock')]);
  });
});
