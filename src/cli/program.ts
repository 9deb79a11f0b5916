import { CommanderError } from 'commander';
import { errorMessage, isSystemError, MemdreamError } from '../errors.ts';
import { VERSION } from '../package.ts';
import { addAgentCommands } from './agent-commands.ts';
import { CliCommand } from './define.ts';
import { addDreamCommands } from './dream-commands.ts';
import { fail, print } from './output.ts';
import { addPrivacyCommands } from './privacy-commands.ts';
import { addQueueCommands } from './queue-commands.ts';
import { addReportCommands } from './report-commands.ts';
import { addSetupCommands } from './setup-commands.ts';

const COULD_NOT_RUN = 2;

/** Runs one command line, prints its result or why it failed, and sets `process.exitCode`. */
export async function runCommand(args: string[]): Promise<void> {
  const program = createProgram();
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    const usage = error instanceof CommanderError ? error : undefined;
    const isHook = program.args[0] === 'hook';
    process.exitCode = usage?.exitCode === 0 || isHook ? 0 : COULD_NOT_RUN;
    if (usage?.exitCode !== 0 && usage?.code !== 'commander.help') {
      fail(explain(error), !isHook && args.includes('--json'));
      // A hook never fails the session, and Claude Code shows the person only this field.
      if (isHook) print(true, { systemMessage: `memdream hook failed. ${explain(error)}` }, String);
    }
  }
}

function createProgram(): CliCommand {
  const program = new CliCommand('memdream')
    .description("Keeps an AI agent's Markdown memory true, by reading it beside the transcripts.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({ outputError: () => {} })
    .configureHelp({
      subcommandTerm: (command) => `${command.name()} ${command.usage().replace('[options]', '').trim()}`,
    })
    .commandsGroup('Help:')
    .helpCommand('help [command]', "show a command's options and examples")
    .examples(['demo', 'see what it does'], ['run --dry-run', "see what it would do to this project's memory"])
    .helpNote('Exit codes: 0 done, 1 findings or unfinished work, 2 could not run.');
  addDreamCommands(program);
  addReportCommands(program);
  addQueueCommands(program);
  addAgentCommands(program);
  addPrivacyCommands(program);
  addSetupCommands(program);
  return program;
}

function explain(error: unknown): string {
  if (error instanceof MemdreamError) return error.message;
  if (error instanceof CommanderError) return `${error.message.replace(/^error: /, '')}\nAdd --help to see the usage.`;
  if (isSystemError(error))
    return `${errorMessage(error)}. Check the disk space and permissions there, then run again; nothing is lost.`;
  return `This is a bug in memdream. Please report it.\n${error instanceof Error ? error.stack : error}`;
}
