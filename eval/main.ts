import { Command, InvalidArgumentError, Option } from 'commander';
import { MemdreamError } from '../src/errors.ts';
import { type Flags, runEvaluation } from './command.ts';
import { reportText } from './report.ts';
import { SPLITS } from './scenario.ts';

const flags = new Command('npm run eval --')
  .description('Scores dreams, and a one-request baseline, on memories whose right outcome is known.')
  .option('--data <dir>', 'the folder of the public sets')
  .addOption(new Option('--split <name>', 'which cases').choices(SPLITS).default('dev'))
  .option('--only <suites>', 'these suites, separated by commas', names)
  .option('--projects <dir>', "the folder of the public projects' clones")
  .option('--project <names>', 'these projects, separated by commas', names)
  .option('--ctxlint <command>', "the path of ctxlint's command, to score it on the repositories")
  .option('--work <dir>', 'keep the namespaces, and replies from the API, here')
  .option('--save-requests <file>', "write memdream's requests that lack a reply, and call nothing")
  .option('--save-baseline <file>', "the same for the baseline's")
  .option('--replies <file>', 'Message Batches results; repeatable', (file, files: string[] = []) => [...files, file])
  .option('--max-cost <usd>', 'the most to spend through the API', dollars, 10)
  .option('--misses', 'list misses and wrong changes (the default for dev)')
  .option('--no-misses', 'counts only')
  .option('--json', 'print JSON')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse()
  .opts<Flags & { json?: boolean }>();

try {
  const report = await runEvaluation(flags, process.env, console.error);
  process.stdout.write(flags.json ? `${JSON.stringify(report, null, 2)}\n` : reportText(report));
  process.exitCode = Object.values(report.suites).some((columns) => columns.some(({ counts }) => !counts)) ? 1 : 0;
} catch (error) {
  console.error(error instanceof MemdreamError ? error.message : error);
  process.exitCode = 2;
}

function names(list: string): string[] {
  return list.toLowerCase().split(/\s*,\s*/);
}

function dollars(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Give US dollars as a number, such as 5 or 0.50.');
  return Number(text);
}
