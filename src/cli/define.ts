import { Command, InvalidArgumentError, Option } from 'commander';
import { PRESET_NAMES } from '../memory/layout.ts';

type Action = (...args: never[]) => Promise<number>;

/** Commander's command, with the options and help sections that memdream's commands share. */
export class CliCommand extends Command {
  override createCommand(name?: string): CliCommand {
    return new CliCommand(name);
  }

  transcriptsFlag(): this {
    return this.option(
      '--transcripts <path>',
      'a log file or folder, in place of those found (repeatable)',
      repeatable,
    );
  }

  /** `purpose` says what the command does with the repository. */
  repoFlags(purpose = 'check the notes against this git repository'): this {
    return this.option('--repo <dir>', `${purpose} (default: the project's own)`, path).option(
      '--no-repo',
      'read no repository',
    );
  }

  helpNote(text: string): this {
    return this.addHelpText('after', `\n${text}`);
  }

  examples(...pairs: [command: string, meaning: string][]): this {
    const width = Math.max(...pairs.map(([command]) => command.length));
    const lines = pairs.map(([command, meaning]) => `  memdream ${command.padEnd(width)}  ${meaning}`);
    return this.helpNote(`Examples:\n${lines.join('\n')}`);
  }

  /** A command's code is loaded only when it runs, so that `--help` and each command start quickly. */
  lazyAction(load: () => Promise<{ default: Action }>): this {
    return this.action(async (...args) => {
      process.exitCode = await (await load()).default(...(args as never[]));
    });
  }
}

export const TARGET_HELP = "a configured namespace or a memory folder (default: this project's Claude Code memory)";
export const FLEET_TARGET_HELP =
  "a configured namespace or a memory folder (default: all in the config, else this project's memory)";

export function withCommonFlags(command: CliCommand): CliCommand {
  return command
    .option('--json', 'print the result as JSON')
    .option('--state <dir>', 'where memdream keeps its state', path)
    .option('--config <file>', "the config (default: $MEMDREAM_CONFIG, ./memdream.yaml, else setup's)", path);
}

export function layoutOption(): Option {
  const help = 'how the folder is arranged (default: as in its last dream, else as the folder shows)';
  return oneOf('--layout <preset>', help, PRESET_NAMES);
}

/** An option that takes one of `words`, in any letter case. */
export function oneOf(flags: string, description: string, words: readonly string[]): Option {
  const option = new Option(flags, description).choices(words);
  const strict = option.parseArg;
  return option.argParser((value, previous) => strict?.(value.trim().toLowerCase(), previous));
}

/** An unset shell variable gives an empty path, which must not mean the current folder. */
export function path(value: string): string {
  if (value === '') throw new InvalidArgumentError('Name a folder or file, or leave the option out.');
  return value;
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function dollars(value: string): number {
  const amount = /^\$?(\d+\.?\d*|\.\d+)$/.exec(value.trim())?.[1];
  if (amount === undefined) throw new InvalidArgumentError('Give an amount in USD, such as 0.50.');
  return Number(amount);
}
