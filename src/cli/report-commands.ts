import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseTtl, TTL_FORM } from '../config/ttl.ts';
import { STATUSES } from '../state/statuses.ts';
import { examples, lazily, path, repeatable, TARGET_HELP, withCommonFlags } from './define.ts';

const FORMATS = ['text', 'json', 'markdown', 'html'] as const;
export type Format = (typeof FORMATS)[number];

export function addReportCommands(program: Command): void {
  program.commandsGroup('Inspect and decide:');

  withCommonFlags(program.command('report'))
    .description('show which notes are wrong or going stale; free, read-only')
    .argument(
      '[target]',
      "a configured namespace or a memory folder (default: all in the config, else this project's memory)",
    )
    .addOption(new Option('--all', 'report on every configured namespace').conflicts('transcripts'))
    .addOption(
      oneOf('--format <format>', "default: text, or what --output's extension says", FORMATS).conflicts('json'),
    )
    .option('--output <file>', 'write the report to this file', path)
    .addOption(transcripts())
    .addOption(oneOf('--fail-on <status>', 'exit 1 if a note has this status or a worse one', STATUSES))
    .option('--ttl <time>', 'a note not verified or rewritten for this long is expired, such as 180d', ttl)
    .addHelpText(
      'after',
      examples(
        ['report ./memory', 'what needs you'],
        ['report --all --output fleet.html', 'every namespace, as one page'],
        ['report shop --fail-on stale', 'for CI'],
      ),
    )
    .action(lazily(() => import('./report.ts')));

  withCommonFlags(program.command('review'))
    .description('accept or reject the held changes')
    .argument('[target]', TARGET_HELP)
    .option('--accept <id>', 'apply this held change (repeatable)', repeatable)
    .option('--reject <id>', 'drop this held change for good (repeatable)', repeatable)
    .addOption(new Option('--accept-all', 'apply all that --reject does not name').conflicts('rejectAll'))
    .option('--reject-all', 'drop all that --accept does not name')
    .addHelpText(
      'after',
      `\nWith no decision given, it asks about each change on a terminal, and lists them elsewhere.\n${examples(
        ['review', 'walk through them'],
        ['review shop --accept 3fa9c01', 'decide from a script'],
      )}`,
    )
    .action(lazily(() => import('./review.ts')));

  withCommonFlags(program.command('why'))
    .description("show a note's status, its changes and the turns behind them")
    .usage('[options] [target] <note>')
    .argument('[target]', TARGET_HELP)
    .argument('[note]', "a note's path or name, now or before a rename or merge")
    .addOption(transcripts())
    .addHelpText('after', examples(['why staging', "in this project's memory"], ['why shop staging.md', 'in another']))
    .action(lazily(() => import('./why.ts')));
}

function transcripts(): Option {
  const help = 'a log file or folder, in place of those found (repeatable)';
  return new Option('--transcripts <path>', help).argParser<string[]>(repeatable);
}

/** In any letter case. */
function oneOf(flags: string, description: string, words: readonly string[]): Option {
  const option = new Option(flags, description).choices(words);
  const strict = option.parseArg;
  return option.argParser((value, previous) => strict?.(value.trim().toLowerCase(), previous));
}

function ttl(value: string): number | false {
  const days = parseTtl(value);
  if (days === undefined) throw new InvalidArgumentError(`Give ${TTL_FORM}.`);
  return days;
}
