import { existsSync } from 'node:fs';
import { type Config, isModelChosen } from '../config/config.ts';
import { configPath } from '../config/locate.ts';
import { isOff } from '../config/schema.ts';
import { Diagnoses } from '../doctor/diagnoses.ts';
import { checkVia } from '../doctor/via.ts';
import { MemdreamError } from '../errors.ts';
import { apiAccessIn, CLAUDE_LOGIN } from '../model/access.ts';
import { costText, outlookSentences, stepLines, surveyLines, wrapped } from '../report/setup-text.ts';
import { paintFor, paragraphs, safe, shortPath } from '../report/terminal.ts';
import { BACKUP_SUFFIX } from '../setup/change.ts';
import { lastDailyFile, nextDaily } from '../setup/daily.ts';
import { type Places, placesIn } from '../setup/places.ts';
import {
  applyRemoval,
  applySetup,
  type Choices,
  planRemoval,
  planSetup,
  readableStanding,
  type Step,
} from '../setup/plan.ts';
import { readReceipt } from '../setup/receipt.ts';
import { firstCost, survey } from '../setup/survey.ts';
import { schedulerOf } from '../setup/timers/all.ts';
import { configAfter, type ModelChoice } from '../setup/user-config.ts';
import { onInterrupt } from './interrupt.ts';
import { type ExitCode, print, progress, warn } from './output.ts';

interface SetupFlags {
  yes?: boolean;
  dryRun?: boolean;
  remove?: boolean;
  json?: boolean;
  via?: string;
  apiKeyFromEnv?: boolean;
  model: boolean;
  readCode?: boolean;
  hooks: boolean;
  schedule: boolean;
}

export default async function setupCommand(flags: SetupFlags): Promise<ExitCode> {
  const places = placesIn(process.env);
  if (flags.remove) return removeSetup(places, flags);
  const { dryRun = false, json } = flags;
  const { env, stdin, stdout } = process;
  const asks = !flags.yes && !json && stdin.isTTY && stdout.isTTY;
  if (!asks && !flags.yes && !dryRun) {
    throw new MemdreamError(
      'setup asks questions, which takes a terminal and no --json. To see what it would do, add --dry-run. To do it without questions, add --yes.',
    );
  }
  const given = choicesIn(flags);
  const paint = paintFor(stdout, env);
  const width = stdout.isTTY ? Math.min(stdout.columns || 80, 100) - 2 : 118;
  const before = configAfter(places, {});
  const memories = await survey(before, progress);
  if (!json) print(false, undefined, () => `${paragraphs(surveyLines(memories, paint, width))}${asks ? '' : '\n'}`);

  const choices = asks ? await ask(places, before, given) : { hooks: true, schedule: true, ...given };
  if (!choices) return 1;
  const config = configAfter(places, choices);
  const isChosen = isModelChosen(config, config.claudeCode ?? config.defaults);
  const cost = isChosen ? await firstCost(config, progress) : undefined;
  const plan = planSetup(places, choices);
  const { steps, standing } = plan;
  if (!dryRun) {
    finishDespiteInterrupt();
    await applySetup(places, plan);
  }

  const isDone = (part: Step['part']): boolean => !steps.some((each) => each.part === part && each.problem);
  const next =
    choices.schedule && isDone('timer') ? nextDaily(config, lastDailyFile(places).read(), new Date()) : undefined;
  const hasHooks = choices.hooks && isDone('hooks');
  const outlook = outlookSentences({ config, cost, standing, hasHooks, hasKey: hasKey(), nextDaily: next });
  const ok = steps.every(({ problem }) => !problem);
  const found = memories.map(({ findings, ...rest }) => ({ ...rest, findings: findings.length }));
  const result = { ok, dryRun, config: places.config, memories: found, steps, nextDream: next ?? null, next: outlook };
  print(json, result, () =>
    paragraphs(
      stepLines(steps, dryRun, paint),
      [
        paint.bold(dryRun ? 'What would happen next' : 'What happens next'),
        ...outlook.flatMap((text) => wrapped(safe(text), width).map((line, i) => `${i === 0 ? '-' : ' '} ${line}`)),
      ],
      dryRun
        ? ['This was a dry run, so nothing was changed.']
        : [
            ...(ok ? [] : [paint.red('Setup is not complete. Mend what is marked "Not done", and run it again.')]),
            `To dream now: memdream run --all${isChosen ? '' : ' --offline'}`,
            'To take it all out: memdream setup --remove',
          ],
    ),
  );
  warnOfMissingProgram(config);
  warnOfOtherConfig(places);
  return ok ? 0 : 1;
}

async function removeSetup(places: Places, { dryRun = false, json }: SetupFlags): Promise<ExitCode> {
  const plan = planRemoval(places);
  if (!dryRun) {
    finishDespiteInterrupt();
    await applyRemoval(places, plan);
  }
  const ok = plan.steps.every(({ problem }) => !problem);
  const done = ok
    ? `Your notes, their history and your own settings stay, and so does any backup (*${BACKUP_SUFFIX}).`
    : 'Mend what is marked "Not done", and run memdream setup --remove again.';
  print(json, { ok, dryRun, steps: plan.steps }, () =>
    paragraphs(stepLines(plan.steps, dryRun, paintFor(process.stdout, process.env)), [
      dryRun ? 'This was a dry run, so nothing was changed.' : done,
      ...(readableStanding(places)?.hasPlugin
        ? ['The memdream plugin is still on. Use /plugin in Claude Code to remove it.']
        : []),
    ]),
  );
  return ok ? 0 : 1;
}

function choicesIn({
  via,
  apiKeyFromEnv,
  model: mayHaveModel,
  readCode,
  hooks,
  schedule,
}: SetupFlags): Partial<Choices> {
  const key = apiAccessIn(process.env).apiKey;
  if (via && (/sk-ant-/.test(via) || (key && via.includes(key))))
    throw new MemdreamError(
      'The --via command holds a key, and setup writes none to a file. Have the command read it from elsewhere.',
    );
  const model = via
    ? isOff(via.trim())
      ? 'none'
      : { via: via.trim() }
    : apiKeyFromEnv
      ? 'key'
      : mayHaveModel
        ? undefined
        : 'none';
  return { model, readCode, ...(!hooks && { hooks }), ...(!schedule && { schedule }) };
}

async function ask(places: Places, config: Config, given: Partial<Choices>): Promise<Choices | undefined> {
  const { askChoices } = await import('./setup-prompts.ts');
  const { via, repo } = config.defaults;
  const { hooks = true, schedule = true } = readReceipt(places.receipt);
  const model: ModelChoice = via ? { via } : config.apiKeyFromEnv ? 'key' : 'none';
  // A command costs more than the API, so the offer names the higher figure.
  const dearest = configAfter(places, { model: { via: CLAUDE_LOGIN } });
  const cost = given.model ? '' : costText(await firstCost(dearest, progress), config);
  progress('');
  return askChoices({
    given,
    current: { model, readCode: repo === 'auto', hooks, schedule },
    cost,
    hasPlugin: readableStanding(places)?.hasPlugin ?? false,
    hasScheduler: schedulerOf(places) !== undefined,
    hasKey: hasKey(),
  });
}

function hasKey(): boolean {
  return apiAccessIn(process.env).apiKey !== '';
}

/** The writes take a moment, and a first Ctrl-C must not leave half of them made. */
function finishDespiteInterrupt(): void {
  onInterrupt({ quiet: true });
}

function warnOfMissingProgram({ defaults, claudeCode: { via } = defaults }: Config): void {
  const found = new Diagnoses();
  if (via) checkVia(found, via, process.env);
  for (const { result, message } of found.checkup().checks) if (result === 'wrong') warn(message);
}

function warnOfOtherConfig({ config, env }: Places): void {
  const { path } = configPath(undefined, process.cwd(), env);
  const shadows = path !== config && (env.MEMDREAM_CONFIG || existsSync(path));
  if (shadows) warn(`Commands that you type here read ${shortPath(path)}, and not the config that setup writes.`);
}
