import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { loadConfig } from '../config/config.ts';
import { MemdreamError } from '../errors.ts';
import { lastDailyFile, nextDaily } from '../setup/daily.ts';
import { launchWords } from '../setup/launcher.ts';
import type { Places } from '../setup/places.ts';
import { planSetup } from '../setup/plan.ts';
import { readReceipt } from '../setup/receipt.ts';
import { DAY_MS } from '../text/durations.ts';
import { minute } from '../text/wording.ts';
import type { Diagnoses } from './diagnoses.ts';

const AGAIN = 'Run memdream setup again.';
const MISSING = {
  hooks: "The hooks in Claude Code's settings are not as setup would leave them.",
  server: "The MCP server in Claude Code's settings is not as setup would leave it.",
  timer: 'The timer of the daily dream is not as setup would leave it, or is not running.',
};
/** A laptop may be shut for a weekend. */
const OVERDUE_MS = 3 * DAY_MS;

/** Checks what `setup` has added, if it has been run. */
export function checkSetup(found: Diagnoses, places: Places, now: Date = new Date()): void {
  if (!existsSync(places.receipt)) return;
  const { hooks = false, schedule = false, since } = readReceipt(places.receipt);
  const { steps, standing } = planSetup(places, { hooks, schedule });
  if (!existsSync(places.config)) throw new MemdreamError(`${places.config} is gone. ${AGAIN}`);
  const [program = '', ...words] = launchWords(places);
  const needsLauncher = schedule || (hooks && !standing?.hasPlugin);
  if (needsLauncher && spawnSync(program, [...words, '--version'], { env: places.env, stdio: 'ignore' }).status !== 0)
    found.add(
      'setup',
      'wrong',
      `The hooks and the timer cannot start memdream, because it or Node has moved. ${AGAIN}`,
    );
  const unsound = steps.flatMap(({ part, changes, problem }) =>
    part === 'config' || part === 'launcher'
      ? []
      : (problem ?? (changes.length > 0 ? `${MISSING[part]} ${AGAIN}` : [])),
  );
  for (const message of new Set(unsound)) found.add('setup', 'warning', message);

  const last = schedule ? lastDailyFile(places).read() : undefined;
  const dueAt = nextDaily(loadConfig(places.config), last, new Date(last?.startedAt ?? since ?? now));
  if (last?.trouble) found.add('setup', 'wrong', `The last daily dream did not finish. ${last.trouble}`);
  if (schedule && now.getTime() - dueAt.getTime() > OVERDUE_MS) {
    const message = `The daily dream has been due since ${minute(dueAt.toISOString())}. Unless the machine was off, its scheduler is not running.`;
    found.add('setup', 'warning', message);
  } else if (unsound.length === 0) {
    const daily = last ? ` The last daily dream began at ${minute(new Date(last.startedAt).toISOString())}.` : '';
    found.pass('setup', `What setup added is in place.${daily}`);
  }
}
