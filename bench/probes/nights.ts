import { appendFileSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { mock } from 'node:test';
import { dream as dreamNamespace } from '../../src/actions/dream.ts';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { writeLog } from '../inputs/logs.ts';
import { notePath } from '../inputs/notes.ts';
import { Prose } from '../inputs/prose.ts';
import { timed } from './timed.ts';

const DAY_MS = 86_400_000;
const LOG_BYTES = 500_000;

// Dreams the nights from `first` to `last`, counted from today, and times the last.
const [config, seed, first, last] = process.argv.slice(2);
const fleet = new Fleet(loadConfig(config));
const namespace = namespaceNamed(fleet.config, 'tenant-1');
const modelAccess = await modelAccessFor(namespace.settings, { env: process.env });
const prose = new Prose(Number(seed));
const today = Date.now();
mock.timers.enable({ apis: ['Date'] });

for (let night = Number(first); night <= Number(last); night++) {
  mock.timers.setTime(today + night * DAY_MS);
  const now = new Date();
  const session = { id: `day${night}`, start: now.getTime() - DAY_MS / 2, bytes: LOG_BYTES, objects: true };
  utimesSync(writeLog(namespace.transcripts[0] ?? '', prose, session), now, now);
  // A misspelt link gives each run something to repair, so that each run stores an undo copy.
  const line = `\nDay ${night}: see [[${notePath(0).replace('.md', 'n')}]].\n`;
  appendFileSync(join(namespace.memory, notePath(1 + (Math.abs(night) % 50))), line);

  const dream = async (): Promise<number> => {
    const { run } = await dreamNamespace(fleet.open(namespace), { modelAccess });
    if (!run?.complete || run.changes.length === 0) throw new Error(`A night went wrong: ${JSON.stringify(run)}`);
    return run.spend.requests;
  };
  await (night === Number(last) ? timed(dream) : dream());

  // File times do not follow the mocked clock, so the new replies are backdated here.
  const replies = join(fleet.store(namespace).dir, 'replies');
  for (const path of readdirSync(replies).map((name) => join(replies, name))) {
    if (statSync(path).mtimeMs > now.getTime()) utimesSync(path, now, now);
  }
}
