import { InvalidArgumentError, Option } from 'commander';
import { type CliCommand, oneOf, TARGET_HELP, withCommonFlags } from './define.ts';

const MAX_HITS = 100;
const SOURCES = ['setup', 'plugin'];

export function addAgentCommands(program: CliCommand): void {
  program.commandsGroup('For the agent:');

  withCommonFlags(program.command('search'))
    .description('find notes and transcript turns; free, read-only')
    .usage('[options] [target] <query>')
    .argument('<target>', TARGET_HELP)
    .argument('[query...]', 'a few telling words; in quotes, if there is no target')
    .transcriptsFlag()
    .repoFlags()
    .option('--limit <n>', 'the most hits among notes, among human turns, and among other turns', limit, 5)
    .examples(
      ['search "staging postgres"', "in this project's memory and sessions"],
      ['search shop ECONNRESET --limit 20', 'in another'],
    )
    .lazyAction(() => import('./search.ts'));

  withCommonFlags(program.command('mcp'))
    .description('serve search, notes and the report to an MCP client, over stdio')
    .argument('[target]', TARGET_HELP)
    .transcriptsFlag()
    .repoFlags()
    .examples(['mcp', "as the command in a client's settings"])
    .lazyAction(() => import('./mcp.ts'));

  withCommonFlags(program.command('hook'))
    .description("for Claude Code: warn the agent of wrong notes, and dream at a session's end")
    .argument('[target]', TARGET_HELP)
    .option('--every <hours>', 'ask for a dream of one memory at most this often', hours, 6)
    .addOption(
      oneOf('--from <source>', 'what installed the hook; it then spends only on a model that you chose', SOURCES),
    )
    .addOption(new Option('--detached').hideHelp())
    .addOption(new Option('--refresh').hideHelp())
    .helpNote('It reads the event from standard input, and always exits 0. At SessionEnd it can spend.')
    .examples(['hook', 'as the command for SessionStart, SessionEnd, and PostToolUse of Read'])
    .lazyAction(() => import('./hook.ts'));
}

function limit(value: string): number {
  const n = Number(value);
  if (!Number.isInteger(n) || n < 1 || n > MAX_HITS)
    throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_HITS}.`);
  return n;
}

function hours(value: string): number {
  const amount = /^(\d+\.?\d*|\.\d+) ?(?:h|hours?)?$/i.exec(value.trim())?.[1];
  if (amount === undefined) throw new InvalidArgumentError('Give a number of hours, such as 6 or 0.5.');
  return Number(amount);
}
