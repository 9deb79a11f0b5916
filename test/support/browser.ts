import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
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
