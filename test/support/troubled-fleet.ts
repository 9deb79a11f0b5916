import { readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from './console.ts';
import { DAY_MS, tempFleet } from './fleet.ts';
import { human, session } from './logs.ts';
import { API_KEY } from './model-server.ts';
import { scripted } from './scripted-model.ts';

const LESSON = 'Always take the ledger lock before a migration';

/** Learns what `teach` says. The model only infers it, so it is held. */
export const heldLesson = scripted({
  lessons: [{ note: 'ledger-lock.md', quote: LESSON, text: `${LESSON}.`, asked: true, basis: 'implied' }],
});

/** A fleet whose tenants have all been dreamed, with its console, and the ways to get it into trouble. */
export async function dreamedFleet(ids, options = {}) {
  const site = await tempFleet(ids, options);
  await site.run('run --all');
  const { url, link, scope, page } = await serve(site.fleet, site.redis.url);
  const say = (id) =>
    site.write({ [`tenants/${id}/chats/two.jsonl`]: session('two', human('Staging has moved to another rack.')) });

  return {
    ...site,
    url,
    link,
    scope,
    say,
    page: async (path = '/') => (await page(path)).text,
    /** Has a worker with a wrong key dream this tenant, which stops the fleet. */
    async refuse(id) {
      say(id);
      await site.worker({ env: { ANTHROPIC_API_KEY: `not-${API_KEY}` } });
      await site.run(`enqueue ${id} --wait`);
    },
    async teach(id) {
      site.write({ [`tenants/${id}/chats/two.jsonl`]: session('two', human(`Remember: ${LESSON}.`)) });
      await site.run(`run ${id}`);
    },
    /** Moves a path of the fleet's folder, and returns a function that moves it back. */
    move(from, to = 'elsewhere') {
      renameSync(join(site.dir, from), join(site.dir, to));
      return () => renameSync(join(site.dir, to), join(site.dir, from));
    },
    /** Rewrites a file, and returns a function that restores it. */
    damage(path, change = (text) => text.slice(0, text.length / 2)) {
      const text = readFileSync(path, 'utf8');
      writeFileSync(path, change(text));
      return () => writeFileSync(path, text);
    },
    /** Gives a tenant an unread log that Claude Code deletes tomorrow. */
    async neglect(id) {
      say(id);
      const old = new Date(Date.now() - 29 * DAY_MS);
      utimesSync(join(site.dir, `tenants/${id}/chats/two.jsonl`), old, old);
      await scope.report(scope.open(id));
    },
  };
}
