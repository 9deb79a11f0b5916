import { type Command, Option } from 'commander';
import { DEFAULT_SETTINGS } from '../dream/settings.ts';
import { LEVELS } from '../verify/trust.ts';
import { dollars, examples, lazily, repeatable, TARGET_HELP, withCommonFlags } from './define.ts';

const { apply, maxCost, model } = DEFAULT_SETTINGS;

export function addDreamCommands(program: Command): void {
  program.commandsGroup('Dream:');

  withCommonFlags(program.command('demo'))
    .description('dream a copy of the sample; needs no key or network')
    .action(lazily(() => import('./demo.ts')));

  withCommonFlags(program.command('check'))
    .description('find broken links and index faults; free, read-only')
    .argument('[target]', TARGET_HELP)
    .addHelpText(
      'after',
      examples(['check', "this project's memory"], ['check ./memory --json', 'findings for a script']),
    )
    .action(lazily(() => import('./check.ts')));

  withCommonFlags(program.command('run'))
    .description('correct, merge, repair links and fit the index')
    .argument('[target]', TARGET_HELP)
    .option('--transcripts <path>', 'a log file or folder, in place of those found (repeatable)', repeatable)
    .option('--dry-run', 'show the changes and write none; the replies are kept, so applying them is free')
    .addOption(
      new Option('--offline', 'ask no model: make only the repairs that code can').conflicts([
        'saveRequests',
        'replies',
        'estimate',
        'full',
      ]),
    )
    .option('--full', 'read every transcript again from its start')
    .addOption(new Option('--apply <level>', `hold changes above this level (default: ${apply})`).choices(LEVELS))
    .option('--max-cost <usd>', `never spend more than this (default: ${maxCost})`, dollars)
    .option('--model <name>', `the Claude model to ask (default: ${model})`)
    .addOption(new Option('--estimate', 'print what it would cost, and stop').conflicts('saveRequests'))
    .option('--save-requests <file>', 'write the requests that lack a reply as Message Batches JSONL, and call nothing')
    .option('--replies <file>', 'read replies from Message Batches results (repeatable)', repeatable)
    .addHelpText(
      'after',
      `\nClaude is called only when ANTHROPIC_API_KEY is set.\n${examples(
        ['run --estimate', 'what it would cost'],
        ['run --dry-run', 'what it would change'],
        ['run', "dream this project's memory"],
        ['run ./memory --transcripts ./chats', 'dream any folder of notes'],
      )}`,
    )
    .action(lazily(() => import('./run.ts')));

  withCommonFlags(program.command('log'))
    .description('list past runs, or show one in full')
    .argument('[target]', TARGET_HELP)
    .argument('[id]', 'a run (3) or a change (3.2)')
    .addHelpText('after', examples(['log', 'every run'], ['log ./memory 3.2', 'one change, with its whole diff']))
    .action(lazily(() => import('./log.ts')));

  withCommonFlags(program.command('undo'))
    .description('take back the last run, a given run or one change')
    .argument('<target>', 'a memory folder')
    .argument('[id]', 'a run (3) or a change (3.2)')
    .addHelpText(
      'after',
      `\nWhat you undo is not proposed again. To bring it back, undo the undo.\n${examples(['undo ./memory', 'the last run'], ['undo ./memory 3.2', 'one change'])}`,
    )
    .action(lazily(() => import('./undo.ts')));
}
