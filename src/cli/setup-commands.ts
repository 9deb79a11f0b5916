import { Option } from 'commander';
import { type CliCommand, FLEET_TARGET_HELP, path, withCommonFlags } from './define.ts';
import { shellLine } from './dream-commands.ts';

const CHOICES = ['via', 'apiKeyFromEnv', 'model', 'readCode', 'hooks', 'schedule'];

export function addSetupCommands(program: CliCommand): void {
  program.commandsGroup('Set up:');

  program
    .command('setup')
    .description('choose a model, and add the hooks, the MCP server and a daily dream')
    .option('--yes', 'ask nothing; no model is chosen unless a flag names one')
    .option('--dry-run', 'show each change, and make none')
    .addOption(
      new Option('--via <command>', 'dream with claude-login, your Claude Code login, or with this shell command')
        .argParser(shellLine)
        .conflicts(['apiKeyFromEnv', 'model']),
    )
    .addOption(new Option('--api-key-from-env', 'dream with ANTHROPIC_API_KEY, which is not stored').conflicts('model'))
    .option('--no-model', 'take back an earlier choice of model')
    .option('--read-code', "let excerpts of the projects' code go to the model")
    .option('--no-read-code', 'take that back')
    .option('--no-hooks', 'leave out the hooks and the MCP server')
    .option('--no-schedule', 'leave out the daily dream')
    .addOption(new Option('--remove', 'take out what setup added, and nothing else').conflicts(CHOICES))
    .option('--json', 'print the result as JSON')
    .helpNote('It keeps all else in your settings, backs them up, and is safe to repeat.')
    .examples(
      ['setup', 'see what is there, and answer four questions'],
      ['setup --yes --via claude-login', 'the same without questions'],
      ['setup --remove', 'take it out again'],
    )
    .lazyAction(() => import('./setup.ts'));

  program
    .command('init')
    .description('write a config for the memory that it finds')
    .option('--json', 'print the result as JSON')
    .option('--config <file>', 'the file to write (default: $MEMDREAM_CONFIG, else ./memdream.yaml)', path)
    .helpNote('It looks for Claude Code projects, and for memory folders below this one. It never overwrites.')
    .examples(['init', 'write ./memdream.yaml'], ['init --config ~/memdream.yaml', 'write it elsewhere'])
    .lazyAction(() => import('./init.ts'));

  withCommonFlags(program.command('doctor'))
    .description('check the set-up, and say how to mend it; free, read-only')
    .argument('[target]', FLEET_TARGET_HELP)
    .transcriptsFlag()
    .repoFlags()
    .examples(['doctor', 'exits 1 if something is wrong'], ['doctor shop', 'one namespace'])
    .lazyAction(() => import('./doctor.ts'));
}
