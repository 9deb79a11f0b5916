import { type Command, InvalidArgumentError } from 'commander';
import { examples, lazily, repeatable, withCommonFlags } from './define.ts';

const DEFAULT_PORT = 7373;

export function addServeCommand(program: Command): void {
  withCommonFlags(program.command('serve'))
    .description('open the console: see what is stale, and accept, reject or undo')
    .argument('[target]', "a configured namespace or a memory folder (default: the fleet, else this project's memory)")
    .option('--port <number>', 'on 127.0.0.1; 0 takes any free one', port, DEFAULT_PORT)
    .option('--transcripts <path>', "a folder's transcripts (repeatable)", repeatable)
    .addHelpText(
      'after',
      `\nIt prints a link with a token: MEMDREAM_TOKEN, or a random one.\n${examples(['serve', 'the fleet of ./memdream.yaml'], ['serve ./memory', 'one folder, with no config'])}`,
    )
    .action(lazily(() => import('./serve.ts')));
}

function port(value: string): number {
  if (!/^\d+$/.test(value.trim()) || Number(value) > 65_535) throw new InvalidArgumentError('Give 0 to 65535.');
  return Number(value);
}
