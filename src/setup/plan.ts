import { existsSync, mkdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, isSystemError, MemdreamError } from '../errors.ts';
import { holds, ignoring, remove, writeWhole } from '../store/disk.ts';
import { type Change, ownFile } from './change.ts';
import { planHooks, planServer, type Standing, standingIn } from './claude-code.ts';
import { launcherText } from './launcher.ts';
import type { Places } from './places.ts';
import { type Receipt, readReceipt } from './receipt.ts';
import { planEveryRemoval, planTimer } from './timers/all.ts';
import { type ConfigChoices, planConfig, planConfigRemoval } from './user-config.ts';

export interface Choices extends ConfigChoices {
  /** The hooks and the MCP server. */
  hooks: boolean;
  schedule: boolean;
}

/** The parts are independent, except that the hooks, the server and the timer need the config and the launcher. */
export interface Step {
  part: 'config' | 'launcher' | 'hooks' | 'server' | 'timer';
  changes: Change[];
  /** Why the part cannot be done, or was not finished. */
  problem?: string;
}

export interface SetupPlan {
  steps: Step[];
  receipt: Receipt;
  /** Undefined if Claude Code's settings cannot be read. */
  standing?: Standing | undefined;
}

export function planSetup(places: Places, choices: Choices): SetupPlan {
  const receipt = { ...readReceipt(places.receipt), hooks: choices.hooks, schedule: choices.schedule };
  const standing = readableStanding(places);
  const isWanted = choices.hooks && !standing?.hasPlugin;
  const hasLauncher = places.platform !== 'win32' && (isWanted || choices.schedule || existsSync(places.launcher));
  const steps: Step[] = [
    { part: 'config', changes: planConfig(places, choices, receipt) },
    { part: 'launcher', changes: hasLauncher ? ownFile(places.launcher, launcherText(places), 0o755) : [] },
    step('hooks', () => planHooks(places, places.settings, isWanted, receipt)),
    step('server', () => planServer(places, places.servers, isWanted, receipt)),
    step('timer', () => planTimer(places, choices.schedule, receipt)),
  ];
  return { steps, receipt, standing };
}

/** A step that fails leaves the others to go on. Running `setup` again does what is left. */
export async function applySetup(places: Places, { steps, receipt }: SetupPlan): Promise<void> {
  if (steps.some(({ changes }) => changes.length > 0)) {
    receipt.since = new Date().toISOString();
    // The cause of a failed daily dream may just have been mended, so the next one is due at once.
    for (const path of [places.lastDaily, places.toldMoved]) remove(path);
  }
  // The receipt is written first, so that `--remove` also knows of a run that was killed midway.
  const text = `${JSON.stringify(receipt, null, 2)}\n`;
  mkdirSync(dirname(places.receipt), { recursive: true });
  if (!holds(places.receipt, text)) writeWhole(places.receipt, text);
  for (const each of steps) {
    await applyStep(each);
    if (each.problem && (each.part === 'config' || each.part === 'launcher')) throw new MemdreamError(each.problem);
  }
}

export function planRemoval(places: Places): SetupPlan {
  const receipt = readReceipt(places.receipt);
  const inEach = (current: string, earlier: object, plan: typeof planHooks): Change[] =>
    [...new Set([current, ...Object.keys(earlier)])].flatMap((file) => plan(places, file, false, receipt));
  const steps = [
    step('timer', () => (existsSync(places.receipt) ? planTimer(places, false, receipt) : planEveryRemoval(places))),
    step('hooks', () => inEach(places.settings, receipt.hooksIn, planHooks)),
    step('server', () => inEach(places.servers, receipt.serverIn, planServer)),
    step('config', () => planConfigRemoval(places, receipt)),
    step('launcher', () => ownFile(places.launcher, undefined)),
  ];
  return { steps, receipt };
}

/** After a failure the launcher and the receipt stay: what is left still starts the one, and a second try needs the other. */
export async function applyRemoval(places: Places, { steps }: SetupPlan): Promise<void> {
  const hasFailed = (): boolean => steps.some(({ problem }) => problem);
  for (const each of steps) {
    if (each.part === 'launcher' && hasFailed()) each.changes = [];
    await applyStep(each);
  }
  if (hasFailed()) return;
  for (const path of [places.lastDaily, places.dailyLog, places.toldMoved, places.receipt]) remove(path);
  ignoring(['ENOENT', 'ENOTEMPTY', 'EEXIST', 'ENOTDIR'], () => rmdirSync(dirname(places.config)));
}

/** The hooks' step reports why the settings cannot be read. */
export function readableStanding(places: Places): Standing | undefined {
  try {
    return standingIn(places);
  } catch (error) {
    problemIn(error);
    return undefined;
  }
}

function step(part: Step['part'], plan: () => Change[]): Step {
  try {
    return { part, changes: plan() };
  } catch (error) {
    return { part, changes: [], problem: problemIn(error) };
  }
}

/** Afterwards the step lists only the changes that were made. */
async function applyStep(step: Step): Promise<void> {
  const planned = step.changes.splice(0);
  try {
    for (const change of planned) {
      await change.apply();
      step.changes.push(change);
    }
  } catch (error) {
    step.problem = problemIn(error);
  }
}

/** Throws an error again if it is a bug. */
function problemIn(error: unknown): string {
  if (error instanceof MemdreamError) return error.message;
  if (isSystemError(error)) return `${errorMessage(error)}. Check the disk space and permissions there.`;
  throw error;
}
