#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { errorCode, errorMessage, MemdreamError } from '../errors.ts';
import { VERSION } from '../package.ts';
import { safe } from '../report/terminal.ts';
import { examples } from './define.ts';
import { addDreamCommands } from './dream-commands.ts';

const COULD_NOT_RUN = 2;

const program = new Command('memdream')
  .description("Keeps an AI agent's Markdown memory true, by reading it beside the transcripts.")
  .version(VERSION)
  .exitOverride()
  .showHelpAfterError('Add --help to see the options.')
  .addHelpText(
    'after',
    `${examples(['demo', 'see what it does'], ['run --dry-run', "see what it would do to this project's memory"])}\n\nExit codes: 0 done, 1 findings or unfinished work, 2 could not run.`,
  );
addDreamCommands(program);

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error) => {
  if (errorCode(error) !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  if (!(error instanceof CommanderError))
    process.stderr.write(
      `${process.stderr.isTTY ? '\r\u001b[K' : ''}memdream: ${explain(error).split('\n').map(safe).join('\n')}\n`,
    );
}

function explain(error: unknown): string {
  if (error instanceof MemdreamError) return error.message;
  if (errorCode(error)?.match(/^E[A-Z]+$/))
    return `${errorMessage(error)}. Check the disk space and permissions there, then run again; nothing is lost.`;
  return `This is a bug in memdream. Please report it.\n${error instanceof Error ? error.stack : error}`;
}
