import type { ConfiguredNamespace } from '../src/config/config.ts';
import { listNamespaces } from '../src/config/namespaces.ts';
import { withoutText } from '../src/errors.ts';
import { dueNamespaces } from '../src/fleet/due.ts';
import { sweepDueAt } from '../src/fleet/ticks.ts';
import { hasModel } from '../src/model/access.ts';
import type { JobContext, JobType } from '../src/queue/job-type.ts';
import { hasLostJobs, markFor } from '../src/queue/schedule.ts';
import { stopFleet } from '../src/queue/shared-model.ts';
import { Inbox } from '../src/store/inbox.ts';

/** Enqueues the namespaces that have work. A second run for the same tick finds it recorded, and adds nothing. */
export const sweepJob: JobType = {
  name: 'sweep',
  slots: () => 1,

  async run(_job, context) {
    const { fleet, files, queues, log, env } = context;
    const now = new Date();
    const isTick = sweepDueAt(fleet, files) <= now.getTime();
    // If no tick is due, only restore the jobs that Redis lost, under the budget of their original night.
    const lostNight = (await hasLostJobs(queues, files)) ? files.lastSweep.read()?.night : undefined;
    const night = isTick ? fleet.day(now) : lostNight;
    // Mark Redis first and write the file last, so that a crash or data loss in between leaves them different.
    await queues.setMark(night ? now.toISOString() : markFor(files));

    const listed = listNamespaces(fleet.config);
    await restoreOnDemand(listed.namespaces, context);
    if (!night) return;

    const { due, failed, refusal } = await dueNamespaces(fleet, listed.namespaces, ({ settings }) =>
      hasModel(settings, env),
    );
    for (const { name, error } of [...listed.failed, ...failed]) log.error({ namespace: name }, error);
    const names = due.map(({ name }) => name);
    if (refusal) {
      stopFleet(refusal, context);
      // The stores that could not be pulled are queued too, so that a restart goes on with them.
      const hosted = new Set(listed.namespaces.flatMap(({ name, memoryStore }) => (memoryStore ? name : [])));
      names.push(...failed.map(({ name }) => name).filter((name) => hosted.has(name)));
    }
    await queues.addNightly(names, night);
    const counts = { night, namespaces: listed.namespaces.length, enqueued: names.length };
    files.lastSweep.write({ time: now.toISOString(), ...counts });
    log.info({ ...counts, ms: Date.now() - now.getTime() }, 'Swept');
  },
};

async function restoreOnDemand(namespaces: ConfiguredNamespace[], { fleet, queues, log }: JobContext): Promise<void> {
  for (const namespace of namespaces) {
    try {
      const { dir } = fleet.store(namespace);
      if (new Inbox(dir).tickets().length > 0) await queues.addOnDemand(namespace.name, dir);
    } catch (error) {
      log.error({ namespace: namespace.name }, withoutText(error));
    }
  }
}
