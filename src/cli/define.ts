import { type Command, InvalidArgumentError, Option } from 'commander';
import { PRESET_NAMES } from '../memory/layout.ts';

type Action = (...args: never[]) => Promise<number>;

/** A command's code is loaded only when it runs, so that `--help` and each command start quickly. */
export function lazily(load: () => Promise<{ default: Action }>): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    process.exitCode = await (await load()).default(...(args as never[]));
  };
}

export const TARGET_HELP = "a configured namespace or a memory folder (default: this project's Claude Code memory)";

export function withCommonFlags(command: Command): Command {
  return command
    .option('--json', 'print the result as JSON')
    .option('--state <dir>', 'where memdream keeps its state', path)
    .option('--config <file>', 'the config (default: $MEMDREAM_CONFIG, else ./memdream.yaml)', path);
}

export function layoutOption(): Option {
  const help = 'how the folder is arranged (default: as in its last dream, else as the folder shows)';
  const option = new Option('--layout <preset>', help).choices(PRESET_NAMES);
  const strict = option.parseArg;
  return option.argParser((value, earlier) => strict?.call(option, value.trim().toLowerCase(), earlier));
}

/** An unset shell variable gives an empty path, which must not mean the current folder. */
export function path(value: string): string {
  if (value === '') throw new InvalidArgumentError('Name a folder or file, or leave the option out.');
  return value;
}

export function examples(...pairs: [command: string, meaning: string][]): string {
  const width = Math.max(...pairs.map(([command]) => command.length));
  return `\nExamples:\n${pairs.map(([command, meaning]) => `  memdream ${command.padEnd(width)}  ${meaning}`).join('\n')}`;
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function dollars(value: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(value.trim())?.[1];
  if (amount === undefined) throw new InvalidArgumentError('Give an amount in USD, such as 0.50.');
  return Number(amount);
}
