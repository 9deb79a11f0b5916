import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fleetScope } from '../src/console/scope.ts';
import { listen } from '../src/console/server.ts';
import { count } from '../src/text/wording.ts';
import { generatedFleet } from './generated-fleet.ts';

const [SMALL, LARGE, TARGET, ROUNDS, SEED] = [500, 5000, 12, 9, 1];
const token = 'a-token-for-the-benchmark';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'memdream-bench-')));
const stop = new AbortController();

/** Starts a console, and gives a function that times one request for its fleet page. */
async function timerFor(size: number): Promise<() => Promise<number>> {
  const scope = fleetScope(generatedFleet(join(root, String(size)), size, SEED));
  const { url, link } = await listen(scope, { port: 0, token, signal: stop.signal });
  // This round ends after the console's own first one, which would otherwise be timed too.
  await scope.summaries.refreshOld();
  const cookie = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie')?.split(';')[0] ?? '';
  return async () => {
    const start = performance.now();
    const page = await (await fetch(url, { headers: { cookie } })).text();
    if (!page.includes(count(size, 'namespace'))) throw new Error('That was not the fleet page.');
    return performance.now() - start;
  };
}

try {
  const [timeSmall, timeLarge] = [await timerFor(SMALL), await timerFor(LARGE)];
  const rounds: [number, number][] = [];
  for (let i = 0; i < ROUNDS; i++) rounds.push([await timeSmall(), await timeLarge()]);
  const median = (side: 0 | 1): number => rounds.map((round) => round[side]).sort((a, b) => a - b)[ROUNDS >> 1] ?? 0;
  const ratio = median(1) / median(0);
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}, median of ${ROUNDS}`);
  console.log(`${count(SMALL, 'namespace')}: ${median(0).toFixed(0)} ms`);
  console.log(`${count(LARGE, 'namespace')}: ${median(1).toFixed(0)} ms`);
  console.log(`Ratio: ${ratio.toFixed(1)} (target: at most ${TARGET})`);
  process.exitCode = ratio <= TARGET ? 0 : 1;
} finally {
  stop.abort();
  rmSync(root, { recursive: true, force: true });
}
