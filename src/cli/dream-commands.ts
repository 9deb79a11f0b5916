import { InvalidArgumentError, Option } from 'commander';
import { DEFAULT_SETTINGS } from '../namespace/settings.ts';
import { LEVELS } from '../verify/trust.ts';
import {
  type CliCommand,
  dollars,
  layoutOption,
  oneOf,
  path,
  repeatable,
  TARGET_HELP,
  withCommonFlags,
} from './define.ts';

const { apply, maxCost, model } = DEFAULT_SETTINGS;
const NEED_ONE_TARGET = ['transcripts', 'rules', 'saveRequests', 'replies'];
const NEED_A_MODEL = ['saveRequests', 'replies', 'estimate', 'full', 'via'];

const NOT_DAILY = [
  ...NEED_ONE_TARGET,
  ...NEED_A_MODEL,
  'dryRun',
  'offline',
  'config',
  'state',
  'maxCost',
  'apply',
  'model',
  'repo',
  'json',
];

const rulesOption = (): Option =>
  new Option('--rules <path>', 'a rule file or folder, in place of those found (repeatable)').argParser(
    (value, earlier: string[] | undefined) => repeatable(path(value), earlier),
  );

export function addDreamCommands(program: CliCommand): void {
  program.commandsGroup('Dream:');

  withCommonFlags(program.command('demo'))
    .description('dream a copy of the sample; needs no key or network')
    .lazyAction(() => import('./demo.ts'));

  withCommonFlags(program.command('check'))
    .description('find dead paths and symbols, broken links and index faults; free, read-only')
    .argument('[target]', TARGET_HELP)
    .repoFlags()
    .addOption(rulesOption())
    .addOption(layoutOption())
    .addOption(oneOf('--format <format>', 'default: text', ['text', 'json', 'github', 'sarif']).conflicts('json'))
    .option('--accept <place>', 'stop reporting the findings at NOTE, NOTE:LINE or all (repeatable)', repeatable)
    .examples(
      ['check', "this project's memory"],
      ['check ./memory --json', 'findings for a script'],
      ['check .claude/memory --format github', 'annotations in a pull request'],
      ['check .claude/memory --accept cache.md:12', 'record a known finding in .memdream-accepted.json'],
    )
    .lazyAction(() => import('./check.ts'));

  withCommonFlags(program.command('run'))
    .description('correct, merge, repair links and fit the index')
    .argument('[target]', TARGET_HELP)
    .addOption(new Option('--all', 'dream every configured namespace that changed').conflicts(NEED_ONE_TARGET))
    .transcriptsFlag()
    .repoFlags('use this git repository, and let excerpts of its code go to the model')
    .addOption(rulesOption())
    .addOption(layoutOption().conflicts('all'))
    .option('--dry-run', 'show the changes and write none; the replies are kept, so applying them is free')
    .addOption(new Option('--offline', 'ask no model: make only the repairs that code can').conflicts(NEED_A_MODEL))
    .option('--full', 'read every transcript again from its start')
    .addOption(new Option('--apply <level>', `hold changes above this level (default: ${apply})`).choices(LEVELS))
    .option('--max-cost <usd>', `never spend more than this on a namespace (default: ${maxCost})`, dollars)
    .option('--model <name>', `the Claude model to ask (default: ${model})`)
    .addOption(
      new Option('--via <command>', 'get each reply from this shell command, or from claude-login, not the API')
        .argParser(shellLine)
        .conflicts('saveRequests'),
    )
    .addOption(new Option('--estimate', 'print what it would cost, and stop').conflicts('saveRequests'))
    .option('--save-requests <file>', 'write the requests that lack a reply as Message Batches JSONL, and call nothing')
    .option('--replies <file>', 'read replies from Message Batches results (repeatable)', repeatable)
    .addOption(
      new Option('--from <source>', "what setup's timer adds to --all")
        .choices(['setup'])
        .conflicts(NOT_DAILY)
        .hideHelp(),
    )
    .helpNote('Claude is called only when ANTHROPIC_API_KEY is set or --via names a command. Flags beat the config.')
    .examples(
      ['run --estimate', 'what it would cost'],
      ['run --dry-run', 'what it would change'],
      ['run', "dream this project's memory"],
      ['run ./memory --transcripts ./chats', 'dream any folder of notes'],
      ['run --all', 'dream a whole night, from cron'],
    )
    .lazyAction(() => import('./run.ts'));

  withCommonFlags(program.command('log'))
    .description('list past runs, or show one in full')
    .argument('[target]', TARGET_HELP)
    .argument('[id]', 'a run (3) or a change (3.2)')
    .examples(['log', 'every run'], ['log ./memory 3.2', 'one change, with its whole diff'])
    .lazyAction(() => import('./log.ts'));

  withCommonFlags(program.command('undo'))
    .description('take back a run, one change or a whole night')
    .argument('[target]', 'a memory folder or a configured namespace; needed unless --night is given')
    .argument('[id]', 'a run (3), a change (3.2) or what a review decided (3fa9c01); the last run if left out')
    .option('--night <date>', 'every run of that night, in all namespaces: YYYY-MM-DD or last', night)
    .helpNote("A dream's change is not proposed again; one that you had decided is held again.")
    .examples(
      ['undo ./memory', 'the last run'],
      ['undo ./memory 3.2', 'one change'],
      ['undo ./memory 4', 'if run 4 is an undo, bring its changes back'],
      ['undo --night last', 'the last night, everywhere'],
    )
    .lazyAction(() => import('./undo.ts'));
}

/** An unset shell variable gives an empty command, which must not fall back on a key that costs money. */
export function shellLine(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('Name a command, or leave the option out.');
  return value;
}

/** The year must come first, because other date orders are ambiguous. */
function night(value: string): string {
  const typed = value.trim().toLowerCase();
  if (typed === 'last') return typed;
  const [, year, month, day] = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$/.exec(typed) ?? [];
  if (!month || !day) throw new InvalidArgumentError('Give a date with the year first, such as 2026-11-30, or last.');
  return `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
}
