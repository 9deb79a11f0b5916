import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { staleness } from '../../src/actions/staleness.ts';
import { SAMPLE_REPLIES } from '../../src/dream/sample.ts';
import { fleetReportHtml, namespaceReportHtml } from '../../src/report/html/report.ts';
import { follow, launchChromium } from '../support/browser.ts';
import { memdream, start } from '../support/cli.ts';
import { tempConsole } from '../support/console.ts';
import { readFiles, writeFiles } from '../support/files.ts';
import { sampleCopy } from '../support/sample.ts';

let browser = null;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** `complaints` are the browser's own, such as a breach of the policy. */
async function newTab(options = {}) {
  const tab = await browser.newPage(options);
  onTestFinished(() => tab.close());
  const complaints = [];
  tab.on('console', (message) => complaints.push(message.text()));
  return { tab, complaints };
}

test("with no JavaScript, a person accepts the sample's held change by keyboard, and undoes it", async () => {
  const cwd = sampleCopy();
  await memdream(['run', 'memory', '--state', 'state', '--replies', SAMPLE_REPLIES], { cwd });
  const dreamed = readFiles(join(cwd, 'memory'));
  const serve = start(['serve', 'memory', '--state', 'state', '--port', '0'], { cwd });
  onTestFinished(() => void serve.child.kill('SIGKILL'));
  const [link] = await vi.waitUntil(() => serve.output.stdout.match(/http:\S+(?=\n)/), { timeout: 60_000 });

  const { tab, complaints } = await newTab({ javaScriptEnabled: false });
  await tab.goto(link);
  expect(tab.url()).not.toContain('token');
  const accept = tab.getByRole('article').filter({ hasText: 'ferry-pass.md' }).getByRole('button', { name: 'Accept' });
  await follow(accept, () => accept.press('Enter'));
  expect(await tab.getByRole('status').innerText()).toContain('changed 2 files');
  expect(readFileSync(join(cwd, 'memory/ferry-pass.md'), 'utf8')).toContain('The ferry pass is obtained.');

  await follow(tab.getByRole('link', { name: 'See run 2' }));
  await follow(tab.getByRole('button', { name: 'Undo this run' }));
  expect(await tab.getByRole('status').innerText()).toContain('Took back 1 change');
  expect(readFiles(join(cwd, 'memory'))).toEqual(dreamed);

  await follow(tab.getByRole('navigation').getByRole('link').first());
  await tab.getByText('To dream it again, run').waitFor();
  expect(await tab.getByRole('button', { name: 'Re-dream' }).count()).toBe(0);
  await follow(tab.getByRole('link', { name: 'route-to-town.md' }));
  expect(tab.url()).toContain('/note?');
  expect(await tab.locator('#who-was-misled li').count()).toBe(3);
  expect(complaints).toEqual([]);
  serve.child.kill('SIGINT');
  expect((await serve.done).code).toBe(0);
});

test('odd names and text stay text on every page, every link leads somewhere, and all fits a phone', async () => {
  const [name, note] = ['<i>"a&b" 100%25 #1? é\u202e', "q+a 50% #2? it's é.md"];
  const extra = ` <i>x</i><script>document.title = 1</script>\u202e\u001b[2J ${'w'.repeat(120)}`;
  const { link, url, text } = await tempConsole({ name, note, extra });
  const { tab, complaints } = await newTab({ viewport: { width: 390, height: 800 } });
  await tab.goto(link);
  const addresses = new Set([`${url}/`]);
  for (const address of addresses) {
    expect((await tab.goto(address)).status(), address).toBe(200);
    expect(await tab.locator('i, script, [style]').count()).toBe(0);
    expect(await tab.locator('body').innerText()).not.toContain('\u202e');
    expect(await tab.evaluate('document.documentElement.scrollWidth'), address).toBe(390);
    for (const href of await tab.evaluate('Array.from(document.links, (link) => link.href)'))
      addresses.add(href.split('#')[0]);
  }
  const pages = [...addresses].map((address) => new URL(address).pathname.split('/').slice(1).toSpliced(1, 1)[1] ?? '');
  expect([...new Set(pages)].sort()).toEqual(['', 'edit', 'note', 'runs']);

  await tab.goto([...addresses].find((address) => address.includes('path=q%2Ba')));
  expect(await tab.locator('h1').innerText()).toBe(note);
  expect(await tab.locator('.text').innerText()).toContain('</script>\\u202e\\u001b[2J');
  await follow(tab.getByRole('button', { name: 'Accept' }));
  await tab.getByRole('status').waitFor();
  expect(text()).toContain('Postgres 17');
  expect(complaints).toEqual([]);
});

test('a report is one styled file, with no request, form or outward link', async () => {
  const { dir, scope } = await tempConsole();
  const reports = {
    'shop.html': namespaceReportHtml(await staleness(scope.open('shop'))),
    'fleet.html': fleetReportHtml(await scope.summaries.report()),
  };
  writeFiles(dir, reports);
  for (const file of Object.keys(reports)) {
    const { tab, complaints } = await newTab({ colorScheme: 'dark' });
    const requests = [];
    tab.on('request', (request) => requests.push(request.url()));
    await tab.goto(pathToFileURL(join(dir, file)).href);
    expect(await tab.locator('main').innerText()).toContain('1 contradicted');
    expect(await tab.evaluate('getComputedStyle(document.body).backgroundColor')).toBe('rgb(19, 21, 26)');
    expect(await tab.locator('form, script, a:not([href^="#"])').count()).toBe(0);
    expect([requests.length, complaints]).toEqual([1, []]);
  }
});
