import { type CliCommand, FLEET_TARGET_HELP, path, withCommonFlags } from './define.ts';

export function addSetupCommands(program: CliCommand): void {
  program.commandsGroup('Set up:');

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
