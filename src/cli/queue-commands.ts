import { type CliCommand, withCommonFlags } from './define.ts';

const REDIS = 'The queue is at REDIS_URL (default: redis://127.0.0.1:6379).';

export function addQueueCommands(program: CliCommand): void {
  program.commandsGroup('Every night:');

  withCommonFlags(program.command('worker'))
    .description('dream the configured namespaces on schedule and on demand')
    .helpNote(`${REDIS}\nIt logs JSON lines to standard output, from LOG_LEVEL up (default: info).`)
    .examples(['worker', 'with ./memdream.yaml'], ['worker --config fleet.yaml', 'with another config'])
    .lazyAction(() => import('./worker.ts'));

  withCommonFlags(program.command('enqueue'))
    .description('have a worker dream one namespace now')
    .argument('<namespace>', 'a name from the config')
    .option('--full', 'read every transcript again from its start')
    .option('--wait', 'show progress and the result')
    .helpNote(REDIS)
    .examples(
      ['enqueue shop', 'ahead of the nightly work'],
      ['enqueue shop --full --wait', 'from the start, and watch'],
    )
    .lazyAction(() => import('./enqueue.ts'));

  withCommonFlags(program.command('status'))
    .description('show the schedule, queue, spend and what needs attention')
    .option('--alive', 'only tell whether a worker on this host is alive; needs no Redis')
    .helpNote(REDIS)
    .examples(['status', 'exits 1 if something needs attention'], ['status --alive', "a container's health check"])
    .lazyAction(() => import('./status.ts'));
}
