import { describe, expect, test } from 'vitest';
import { follow, isInView, SCREENS, useTabs } from '../support/browser.ts';
import { busyConsole } from '../support/console.ts';

const openTab = useTabs();
const cardOf = (tab, note) => tab.getByRole('article').filter({ has: tab.getByRole('heading', { name: note }) });
const press = (within, name) => follow(within.getByRole('button', { name, exact: true }));
const edit = (card) => follow(card.getByRole('link', { name: 'Edit', exact: true }));
const status = (tab) => tab.getByRole('status').innerText();
const titles = async (tab) =>
  (await tab.locator('article h3').allInnerTexts()).map((title) => title.split(' · ').at(-1));

describe.each(SCREENS)('%s', (_, screen) => {
  test('after a decision the next item is in view, and the search, filter and page are kept', async () => {
    const { linkTo, notes } = await busyConsole({ shop: { held: 16, doubts: 1 } });
    const tab = await openTab(linkTo('/namespaces/shop/queue?q=SERVICE&kind=change&page=2'), screen);
    const [, , , decided, next] = await titles(tab);
    await press(cardOf(tab, decided), 'Accept');

    expect(await status(tab)).toBe(`Done. Accepted the change to ${decided}. See run 2`);
    expect(notes('shop')[decided]).toContain('port 90');
    expect(tab.url()).toContain('/namespaces/shop/queue?q=SERVICE&kind=change&page=2&');
    expect(await isInView(tab.getByRole('status'))).toBe(true);
    expect(await isInView(cardOf(tab, next))).toBe(true);
    expect(await tab.locator('#notice + article h3').innerText()).toContain(next);

    await press(tab, 'Undo');
    expect(await status(tab)).toContain(`You can decide again on the change to ${decided}.`);
    expect(notes('shop')[decided]).toContain('port 80');
    expect(await titles(tab)).toContain(decided);
  });

  test('several are decided at once, across namespaces', async () => {
    const { linkTo, notes } = await busyConsole({ 'a & b': { held: 2 }, shop: { held: 1, doubts: 2 } });
    const tab = await openTab(linkTo('/queue'), screen);
    const bar = tab.getByRole('form', { name: 'Decide on the selected' });
    expect(await bar.isVisible()).toBe(false);
    for (const box of await tab.getByLabel('Select service-10.md').all()) await box.check();
    expect(await bar.getByRole('button').allInnerTexts()).toEqual(['Accept them', 'Reject them']);
    expect(await isInView(bar)).toBe(true);
    await press(bar, 'Accept them');
    expect(await tab.getByRole('status').allInnerTexts()).toEqual([
      'Done. a & b: Accepted the change to service-10.md. See run 2',
      'Done. shop: Accepted the change to service-10.md. See run 2',
    ]);
    expect(notes('a & b')).toMatchObject({
      'service-10.md': expect.stringContaining('9010'),
      'service-11.md': expect.stringContaining('8011'),
    });

    for (const box of await tab.getByRole('checkbox').all()) await box.check();
    await press(bar, 'All still true');
    expect(await status(tab)).toContain('Confirmed vendor-10.md and vendor-11.md as still true.');
    expect(await tab.getByRole('alert').innerText()).toContain('left 1 selected change waiting');
    expect(await titles(tab)).toEqual(['service-11.md']);
  });

  test('a change is edited with its description and index line, and what is typed stays text', async () => {
    const { linkTo, notes } = await busyConsole({ shop: { held: 2 } });
    const before = notes('shop');
    const tab = await openTab(linkTo('/queue?kind=change'), screen);
    await edit(cardOf(tab, 'service-10.md'));
    expect(await tab.getByLabel(/^Note/).inputValue()).toBe(before['service-10.md'].replace('8010', '9010'));
    const text = '---\ndescription: Its port\n---\n\nPort 9443 </textarea><i>now</i> &amp; "then".\n';
    await tab.getByLabel(/^Note/).fill(text);
    await tab.getByLabel(/^Index line/).fill('- [service-10](service-10.md) — on 9443');
    await press(tab, 'Save and accept');

    expect(await status(tab)).toContain('Saved your edit of service-10.md.');
    expect(tab.url()).toContain('/queue?kind=change&');
    expect(await titles(tab)).toEqual(['service-11.md']);
    expect(notes('shop')['service-10.md']).toBe(text);
    expect(notes('shop')['MEMORY.md']).toContain('(service-10.md) — on 9443\n');
    await follow(tab.getByRole('link', { name: 'See run 2' }));
    expect(await tab.locator('main').innerText()).toContain('</textarea><i>now</i> &amp;');
    expect(await tab.locator('i').count()).toBe(0);
    await press(tab, 'Undo this run');
    expect(notes('shop')).toEqual(before);
  });

  test('an edit that is empty, too large or outdated is refused, and what was typed is still there', async () => {
    const { linkTo, notes, write } = await busyConsole({ shop: { held: 1 } });
    const before = notes('shop');
    const tab = await openTab(linkTo('/namespaces/shop'), screen);
    await edit(cardOf(tab, 'service-10.md'));
    const line = '- [service-10](service-10.md) — "><i>typed</i>';
    await tab.getByLabel(/^Index line/).fill(line);
    const refusalOf = async (text) => {
      await tab.getByLabel(/^Note/).evaluate((field, value) => Object.assign(field, { value }) && null, text);
      await press(tab, 'Save and accept');
      expect((await tab.getByLabel(/^Note/).inputValue()) === text).toBe(true);
      expect(await tab.getByLabel(/^Index line/).inputValue()).toBe(line);
      expect(await tab.locator('i').count()).toBe(0);
      expect(await isInView(tab.getByRole('alert'))).toBe(true);
      return tab.getByRole('alert').innerText();
    };
    expect(await refusalOf('\n \n')).toContain('The note is empty.');
    expect(await refusalOf(`${'word '.repeat(200)}\n`.repeat(1001))).toContain('over the 1 MB limit');
    expect(notes('shop')).toEqual(before);

    write('shop', { 'service-10.md': `${before['service-10.md']}\nThe agent added this.\n` });
    expect(await refusalOf('</textarea><i>Port 9443.</i>\n')).toContain('has changed since you began');
    expect(await tab.locator('#the-present-text').innerText()).toContain('The agent added this.');
    await press(tab, 'Save and accept');
    expect(notes('shop')['service-10.md']).toBe('</textarea><i>Port 9443.</i>\n');
  });

  test('a doubt is settled as still true, by an edit, or by archiving', async () => {
    const { linkTo, notes, api } = await busyConsole({ shop: { doubts: 3 } });
    const tab = await openTab(linkTo('/namespaces/shop/queue'), screen);
    expect(await cardOf(tab, 'vendor-10.md').innerText()).toMatch(/changed its day.*delivers on Mondays/s);
    await press(cardOf(tab, 'vendor-10.md'), 'Still true');
    expect(await status(tab)).toContain('Confirmed vendor-10.md as still true.');
    await press(cardOf(tab, 'vendor-11.md'), 'Archive');
    expect(await status(tab)).toContain('Moved vendor-11.md to the archive.');
    await edit(cardOf(tab, 'vendor-12.md'));
    await tab.getByLabel(/^Note/).fill('Vendor 12 delivers on Fridays.');
    await press(tab, 'Save');

    await tab.getByText('No change or doubt waits').waitFor();
    expect(notes('shop')['vendor-12.md']).toBe('Vendor 12 delivers on Fridays.\n');
    expect((await api('/namespaces/shop')).notes.map(({ path, status }) => [path, status])).toEqual([
      ['vendor-10.md', 'fresh'],
      ['vendor-12.md', 'fresh'],
    ]);
  });

  test('an expired note is reached from what needs a person, and archived from its page', async () => {
    const { linkTo, notes, write } = await busyConsole({ shop: {} });
    write('shop', {
      'offers/sale.md': '---\nexpires: 2020-01-31\n---\nBread is half price.\n',
      'hours.md': 'From six.\n',
    });
    const tab = await openTab(linkTo('/namespaces/shop'), screen);
    await follow(tab.locator('#needs-you').getByRole('link', { name: '1 note' }));
    await follow(tab.locator('#notes').getByRole('link'));
    await press(tab, 'Archive');
    expect(await status(tab)).toContain('Moved offers/sale.md to the archive.');
    expect(await tab.locator('.heading').innerText()).toContain('This note is gone.');
    await press(tab, 'Undo');
    expect(notes('shop')['offers/sale.md']).toContain('half price');
  });

  test("a rejection shows in the note's history, and can be taken back", async () => {
    const { linkTo } = await busyConsole({ shop: { held: 1 } });
    const tab = await openTab(linkTo('/namespaces/shop/note?path=service-10.md'), screen);
    await press(tab, 'Reject');
    expect(await status(tab)).toContain('Rejected the change to service-10.md');
    expect(await tab.locator('#history').innerText()).toMatch(/port 9010.*Rejected on/s);
    await press(tab, 'Take back');
    expect(await status(tab)).toContain('You can decide again');
    expect(await tab.locator('#history').innerText()).toContain('taken back by run 3');
    expect(await tab.locator('#needs-you').getByRole('button', { name: 'Accept' }).count()).toBe(1);
  });

  test('a double click on any button reads as done, and does it once', async () => {
    const { linkTo, api, scope } = await busyConsole({ shop: { held: 3, doubts: 3 } });
    const tab = await openTab(linkTo('/namespaces/shop/queue'), screen);
    // The second click must come while the first is under way, so the page that it leads to is held back until then.
    let [posts, release] = [0, () => {}];
    const { report } = scope;
    tab.on('request', (request) => request.method() === 'POST' && ++posts % 2 === 0 && release());
    let runs = 1;
    const twice = async (within, name) => {
      const button = within.getByRole('button', { name, exact: true });
      await tab.evaluate('document.getAnimations().forEach((each) => each.finish())');
      await button.scrollIntoViewIfNeeded();
      const { x, y } = await button.boundingBox();
      const [reached, released] = [gate(), gate()];
      release = released.resolve;
      scope.report = (opened) => {
        reached.resolve();
        return released.promise.then(() => report(opened));
      };
      const loaded = tab.waitForEvent('load');
      await tab.mouse.click(x + 5, y + 5);
      await reached.promise;
      await tab.mouse.click(x + 5, y + 5);
      await loaded;
      expect(await tab.locator('#notice').innerText(), name).toMatch(/^Done\./);
      expect((await api('/namespaces/shop/runs')).total, name).toBe(++runs);
    };
    await twice(cardOf(tab, 'service-10.md'), 'Accept');
    await twice(tab, 'Undo');
    await twice(cardOf(tab, 'service-11.md'), 'Reject');
    await twice(cardOf(tab, 'vendor-10.md'), 'Still true');
    await twice(cardOf(tab, 'vendor-11.md'), 'Archive');
    await tab.getByLabel('Select service-12.md').check();
    await twice(tab, 'Accept them');
    await edit(cardOf(tab, 'vendor-12.md'));
    await twice(tab, 'Save');
    expect(posts).toBe(14);
  });

  test('a card shows the present text, and none is left once the note is corrected by hand', async () => {
    const { linkTo, notes, write } = await busyConsole({ shop: { held: 2 } });
    write('shop', {
      'service-10.md': notes('shop')['service-10.md'].replace('8010', '9010'),
      'service-11.md': `${notes('shop')['service-11.md']}It is behind the proxy.\n`,
    });
    for (const path of ['/queue', '/namespaces/shop', '/namespaces/shop/runs/1']) {
      const tab = await openTab(linkTo(path), screen);
      expect(await tab.locator('article.held').allInnerTexts(), path).toEqual([
        expect.stringMatching(/service-11.*behind the proxy/s),
      ]);
    }
  });
});

function gate() {
  let resolve = () => {};
  const promise = new Promise((done) => {
    resolve = done;
  });
  return { promise, resolve };
}
