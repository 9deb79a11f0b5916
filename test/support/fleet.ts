import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { Queues } from '../../src/queue/queues.ts';
import { FleetFiles } from '../../src/store/fleet-files.ts';
import { memdream, start } from './cli.ts';
import { tempDir, writeFiles } from './files.ts';
import { human, session } from './logs.ts';
import { modelServer } from './model-server.ts';
import { redisServer } from './redis.ts';
import { scripted } from './scripted-model.ts';

const QUOTE = 'We upgraded staging to Postgres 17';
export const EVERY_SECOND = '* * * * * *';
export const DAY_MS = 86_400_000;

export const upgrade = scripted({
  corrections: [{ note: 'staging.md', quote: QUOTE, edits: [{ old: 'Postgres 15', new: 'Postgres 17' }] }],
});

/** A tenant's note and transcript both contain `canary-ID`, which shows which tenant a request belongs to. */
export const notesOf = (id) => ({
  [`tenants/${id}/memory/MEMORY.md`]: '- [Staging](staging.md)\n',
  [`tenants/${id}/memory/staging.md`]: `Staging runs Postgres 15. It is called canary-${id}.\n`,
});
export const newsFor = (id) => ({
  [`tenants/${id}/chats/one.jsonl`]: session('one', human(`${QUOTE}. That is canary-${id}.`)),
});
export const tenantsIn = ({ text }) => [...new Set(Array.from(text.matchAll(/canary-(\w+)/g), ([, id]) => id))];

/** Waits for a condition, for as long as a loaded machine may need. */
export function until(condition) {
  return vi.waitUntil(condition, { timeout: 90_000, interval: 25 });
}

/** Answers as `upgrade` does, but blocks each reply until `open` is called. */
export function gated() {
  let open = () => {};
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, answer: (request) => opened.then(() => upgrade(request)) };
}

/**
 * Sets up a config, a Redis, a model server and tenants with one stale note each, until the test ends.
 * The daily sweep is half a day away unless `config` says otherwise. Call `sweepOverdue` to make one due.
 */
export async function tempFleet(ids, { answer = upgrade, config = {}, redis: shared = undefined } = {}) {
  const dir = tempDir(Object.assign({}, ...ids.flatMap((id) => [notesOf(id), newsFor(id)])));
  const redis = shared ?? (await redisServer());
  const model = await modelServer(answer);
  const env = { ...model.env, REDIS_URL: redis.url, MEMDREAM_TIME_SCALE: '0.02', LOG_LEVEL: 'debug' };
  const now = new Date();
  // Pick a time zone where it is now noon, so that the date cannot change during a test.
  const offset = now.getUTCHours() - 12;
  const tz = `Etc/GMT${offset < 0 ? '' : '+'}${offset}`;
  const namespaces = { '{id}': { memory: './tenants/{id}/memory', transcripts: ['./tenants/{id}/chats'] } };
  const configure = ({ schedule = {}, ...rest }) =>
    writeFiles(dir, {
      'memdream.yaml': stringify({
        state: './state',
        namespaces,
        ...rest,
        schedule: { cron: '0 0 * * *', tz, ...schedule },
      }),
    });
  configure(config);
  const fleet = new Fleet(loadConfig(undefined, dir));
  const files = new FleetFiles(fleet);
  const store = (id) => fleet.store(namespaceNamed(fleet.config, id));
  const note = (id) => readFileSync(join(dir, `tenants/${id}/memory/staging.md`), 'utf8');
  const queues = () => new Queues(redis.client(), files.establish().id);
  const dreams = () => queues().dream;

  function launch(line, { env: more = {}, nodeArgs = [] } = {}) {
    const command = start(line.split(' '), { cwd: dir, env: { ...env, ...more }, nodeArgs });
    const kill = (signal = 'SIGKILL') => {
      command.child.kill(signal);
      return command.done;
    };
    onTestFinished(() => kill());
    return { ...command, kill };
  }

  /** Runs a command to completion. A worker exits its process when it stops, so it runs in a child process. */
  function run(line, options = {}) {
    if (line.startsWith('worker')) return launch(line, options).done;
    return memdream(line.split(' '), { ...options, cwd: dir, env: { ...env, ...options.env } });
  }

  /** Starts a worker and resolves once it is ready. `logged(words)` returns the log lines that contain the words. */
  async function worker(options = {}) {
    const command = launch('worker', options);
    const lines = () => command.output.stdout.split('\n').slice(0, -1);
    const logged = (words) =>
      lines()
        .map((line) => JSON.parse(line))
        .filter(({ msg }) => msg.includes(words));
    await until(() => command.child.exitCode !== null || logged('Started').length > 0);
    if (command.child.exitCode !== null) throw new Error((await command.done).stderr);
    await firstSweep();
    return { ...command, logged };
  }

  /**
   * Waits for a worker's initial sweep, which queues every waiting request. A request made during that sweep would be
   * queued twice.
   */
  async function firstSweep() {
    const all = queues();
    const unfinished = () => all.sweep.getJobCountByTypes('active', 'prioritized', 'wait');
    await until(async () => (await all.mark()) !== null && (await unfinished()) === 0);
  }

  return {
    dir,
    redis,
    model,
    fleet,
    files,
    store,
    note,
    dreams,
    configure,
    launch,
    worker,
    write: (more) => writeFiles(dir, more),
    run,
    status: async () => {
      const { code, json } = await run('status --json');
      return { code, ...json() };
    },
    corrected: (...some) => until(() => some.every((id) => note(id).includes('Postgres 17'))),
    /** Resolves once no dream is queued or running. */
    async idle() {
      const queue = dreams();
      const states = ['active', 'waiting', 'prioritized', 'delayed'];
      await until(async () => (await queue.getJobCountByTypes(...states)) === 0);
    },
    /** Backdates the last sweep, as if that many nights had passed with no worker. */
    sweepOverdue(nights = 1) {
      files.establish();
      const time = new Date(Date.now() - nights * DAY_MS);
      files.lastSweep.write({ time: time.toISOString(), night: fleet.day(time), namespaces: 0, enqueued: 0 });
    },
    /** `live` returns the prompt names of the direct requests, and `batched` the requests submitted in batches. */
    live: () => model.requests.map(({ prompt }) => prompt),
    batched: () => model.batches.created.flatMap(({ requests }) => requests),
  };
}
