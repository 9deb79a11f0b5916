import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { onlyInSlowTests } from './slow.ts';

const NOT_INSTALLED =
  'These tests need chromium on the PATH. Install it with `sudo apt-get install chromium` (Debian), or set CHROMIUM to the path of a Chromium or Chrome.';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

export function launchChromium() {
  onlyInSlowTests('Chromium');
  const { CHROMIUM, PATH = '' } = process.env;
  const candidates = CHROMIUM ? [CHROMIUM] : PATH.split(delimiter).map((dir) => join(dir, 'chromium'));
  const executablePath = candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error(NOT_INSTALLED);
  return chromium.launch({ executablePath, args: QUIET });
}

export const SCREENS = [
  ['on a desktop', { width: 1280, height: 800 }],
  ['on a phone', { width: 390, height: 800 }],
];

/** Starts one browser for a test file. The function that it returns opens an address in a tab with no JavaScript. */
export function useTabs() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return async (address, viewport) => {
    const tab = await browser.newPage({ viewport, javaScriptEnabled: false });
    onTestFinished(() => tab.close());
    await tab.goto(address);
    return tab;
  };
}

/**
 * Clicks a link or a button, waits for the page that it leads to, and checks that the page fits the screen's width.
 * Use it for every click that leaves a page. A bare click returns while Chromium is still swapping the pages, and what
 * the test does next may then fail, or see half a page.
 */
export async function follow(locator, activate = () => locator.click()) {
  const tab = locator.page();
  // The page that is left may have reloaded itself, and its own load must not be taken for the next page's.
  await tab.waitForLoadState();
  await tab.evaluate('document.getAnimations().forEach((each) => each.finish())');
  await Promise.all([tab.waitForEvent('load'), activate()]);
  expect(await tab.evaluate('document.documentElement.scrollWidth')).toBe(tab.viewportSize().width);
}

export async function isInView(locator) {
  const { y } = await locator.boundingBox();
  return y >= 0 && y < locator.page().viewportSize().height - 20;
}
