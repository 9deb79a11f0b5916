import { InvalidArgumentError, Option } from 'commander';
import { parseTtl, TTL_FORM } from '../config/ttl.ts';
import { STATUSES } from '../state/statuses.ts';
import { type CliCommand, FLEET_TARGET_HELP, oneOf, path, repeatable, TARGET_HELP, withCommonFlags } from './define.ts';

const DEFAULT_PORT = 7373;
const FORMATS = ['text', 'json', 'markdown', 'html'] as const;
const DECISIONS = ['accept', 'reject', 'acceptAll', 'rejectAll', 'stillTrue', 'archive'];
export type Format = (typeof FORMATS)[number];

export function addReportCommands(program: CliCommand): void {
  program.commandsGroup('Inspect and decide:');

  withCommonFlags(program.command('report'))
    .description('show which notes are wrong or going stale; free, read-only')
    .argument('[target]', FLEET_TARGET_HELP)
    .addOption(new Option('--all', 'report on every configured namespace').conflicts('transcripts'))
    .addOption(
      oneOf('--format <format>', "default: text, or what --output's extension says", FORMATS).conflicts('json'),
    )
    .option('--output <file>', 'write the report to this file', path)
    .transcriptsFlag()
    .repoFlags()
    .addOption(oneOf('--fail-on <status>', 'exit 1 if a note has this status or a worse one', STATUSES))
    .option('--ttl <time>', 'a note not verified or rewritten for this long is expired, such as 180d', ttl)
    .examples(
      ['report ./memory', 'what needs you'],
      ['report --all --output fleet.html', 'every namespace, as one page'],
      ['report shop --fail-on stale', 'for CI'],
    )
    .lazyAction(() => import('./report.ts'));

  withCommonFlags(program.command('review'))
    .description('accept, edit or reject the held changes, and settle doubts')
    .argument('[target]', TARGET_HELP)
    .addOption(new Option('--all', 'go through every configured namespace').conflicts([...DECISIONS, 'edit']))
    .option('--accept <id>', 'apply this held change, or this part of one (repeatable)', repeatable)
    .option('--reject <id>', 'drop this held change, which is not proposed again (repeatable)', repeatable)
    .addOption(new Option('--accept-all', 'apply all that --reject does not name').conflicts('rejectAll'))
    .option('--reject-all', 'drop all that --accept does not name')
    .addOption(
      new Option('--edit <id>', 'edit a held change or a note in $VISUAL or $EDITOR, and save it')
        .argParser(once)
        .conflicts(DECISIONS),
    )
    .option('--still-true <note>', 'verify this note by your word (repeatable)', repeatable)
    .option('--archive <note>', 'move this note to the archive (repeatable)', repeatable)
    .repoFlags()
    .helpNote('With no decision given, it asks about all that waits on a terminal, and lists it elsewhere.')
    .examples(
      ['review', 'walk through them'],
      ['review shop --accept 3fa9c01', 'decide from a script'],
      ['review shop --still-true staging', "a note's name, or a doubt's id"],
    )
    .lazyAction(() => import('./review.ts'));

  withCommonFlags(program.command('why'))
    .description("show a note's status, its changes and the turns behind them")
    .usage('[options] [target] <note>')
    .argument('[target]', TARGET_HELP)
    .argument('[note]', "a note's path or name, now or before a rename or merge")
    .transcriptsFlag()
    .repoFlags()
    .examples(['why staging', "in this project's memory"], ['why shop staging.md', 'in another'])
    .lazyAction(() => import('./why.ts'));

  withCommonFlags(program.command('serve'))
    .description('open the console: see what is stale, and accept, reject or undo')
    .argument('[target]', "a configured namespace or a memory folder (default: the fleet, else this project's memory)")
    .option('--port <number>', 'on 127.0.0.1; 0 takes any free one', port, DEFAULT_PORT)
    .option('--transcripts <path>', "a folder's transcripts (repeatable)", repeatable)
    .repoFlags()
    .helpNote('It prints a link with a token: MEMDREAM_TOKEN, or a random one.')
    .examples(['serve', 'the fleet of ./memdream.yaml'], ['serve ./memory', 'one folder, with no config'])
    .lazyAction(() => import('./serve.ts'));
}

function once(value: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Give it once: one thing is edited at a time.');
  return value;
}

function port(value: string): number {
  if (!/^\d+$/.test(value.trim()) || Number(value) > 65_535) throw new InvalidArgumentError('Give 0 to 65535.');
  return Number(value);
}

function ttl(value: string): number | false {
  const days = parseTtl(value);
  if (days === undefined) throw new InvalidArgumentError(`Give ${TTL_FORM}.`);
  return days;
}
