// Adds numbered lines to files, taking no lock. Each line of input gives the milliseconds over which to spread some.
// When the input ends, it prints how many it wrote.
import { appendFileSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const LINES_A_DREAM = 8;
const WAYS = {
  append: appendFileSync,
  rename(path, line) {
    const draft = join(dirname(path), `.${basename(path)}.draft`);
    writeFileSync(draft, readFileSync(path, 'utf8') + line);
    renameSync(draft, path);
  },
};

const [way, ...paths] = process.argv.slice(2);
let lines = 0;
process.stdout.write('\n');
for await (const ms of createInterface(process.stdin)) {
  for (let i = 0; i < LINES_A_DREAM; i++, lines++) {
    await sleep((((lines * 0.618) % 1) * 2 * ms) / LINES_A_DREAM);
    WAYS[way](paths[lines % paths.length], `- Fact ${lines} stands.\n`);
  }
}
process.stdout.write(String(lines));
