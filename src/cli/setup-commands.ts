import type { Command } from 'commander';
import { examples, lazily, path, repeatable, withCommonFlags } from './define.ts';

export function addSetupCommands(program: Command): void {
  program.commandsGroup('Set up:');

  program
    .command('init')
    .description('write a config for the memory that it finds')
    .option('--json', 'print the result as JSON')
    .option('--config <file>', 'the file to write (default: $MEMDREAM_CONFIG, else ./memdream.yaml)', path)
    .addHelpText(
      'after',
      `\nIt looks for Claude Code projects, and for memory folders below this one. It never overwrites.\n${examples(
        ['init', 'write ./memdream.yaml'],
        ['init --config ~/memdream.yaml', 'write it elsewhere'],
      )}`,
    )
    .action(lazily(() => import('./init.ts')));

  withCommonFlags(program.command('doctor'))
    .description('check the set-up, and say how to mend it; free, read-only')
    .argument(
      '[target]',
      "a configured namespace or a memory folder (default: all in the config, else this project's memory)",
    )
    .option('--transcripts <path>', 'a log file or folder, in place of those found (repeatable)', repeatable)
    .addHelpText('after', examples(['doctor', 'exits 1 if something is wrong'], ['doctor shop', 'one namespace']))
    .action(lazily(() => import('./doctor.ts')));
}
