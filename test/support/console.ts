import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { dream } from '../../src/actions/dream.ts';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { fleetScope } from '../../src/console/scope.ts';
import { listen } from '../../src/console/server.ts';
import { apiTransport } from '../../src/model/api.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { readFiles, tempDir, writeFiles } from './files.ts';
import { agent, session } from './logs.ts';
import { API_KEY, modelServer } from './model-server.ts';
import { opened } from './namespace.ts';
import { redisServer } from './redis.ts';
import { scripted } from './scripted-model.ts';

export const TOKEN = 'a-token-for-the-tests';
const CONFIG = `state: ./state
namespaces:
  "{id}": { memory: "./tenants/{id}/memory", transcripts: ["./tenants/{id}/chats"] }
`;

/**
 * Serves, until the test ends, the console of a fleet in which one tenant has been dreamed and has a held correction.
 * Each test has its own Redis. `extra` is appended to both the note and the quote.
 */
export async function tempConsole({ name = 'shop', note = 'staging.md', extra = '', others = [] } = {}) {
  const quote = `I upgraded staging to Postgres 17${extra}`;
  const dir = tempDir({
    'memdream.yaml': CONFIG,
    [`tenants/${name}/memory/${note}`]: `Staging runs Postgres 15.${extra}\n`,
    [`tenants/${name}/chats/one.jsonl`]: session('one', agent(quote)),
  });
  for (const other of others) {
    writeFiles(dir, { [`tenants/${other}/memory/note.md`]: 'A note.\n' });
    mkdirSync(join(dir, 'tenants', other, 'chats'));
  }
  const fleet = new Fleet(loadConfig(undefined, dir));
  const namespace = namespaceNamed(fleet.config, name);
  const store = fleet.store(namespace);
  const edits = [{ old: 'Postgres 15', new: 'Postgres 17' }];
  const model = await modelServer(
    scripted({ corrections: [{ note, quote: 'I upgraded staging to Postgres 17', edits }] }),
  );
  const modelAccess = { kind: 'live', transport: apiTransport({ apiKey: API_KEY, baseUrl: model.url }) };
  const { run } = await dream(opened({ namespace, store }), { settings: namespace.settings, modelAccess });

  const redis = await redisServer();
  const scope = fleetScope(fleet, redis.url);
  const stop = new AbortController();
  const { url, link, ended } = await listen(scope, { port: 0, token: TOKEN, signal: stop.signal });
  onTestFinished(() => {
    stop.abort();
    return ended;
  });
  await scope.summaries.refreshOld();
  const cookie = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0];

  return {
    dir,
    url,
    link,
    cookie,
    fleet,
    scope,
    store,
    redis,
    held: run.held[0].id,
    text: () => readFileSync(join(namespace.memory, note), 'utf8'),
    files: () => readFiles(dir),
    /** Fetches a page. With `POST`, submits a form and returns the page that it leads to. */
    async page(path, method = 'GET') {
      const response = await fetch(url + path, { method, headers: { cookie, origin: url } });
      return { status: response.status, text: await response.text() };
    },
    async api(path, method = 'GET') {
      const response = await fetch(`${url}/api${path}`, { method, headers: { authorization: `Bearer ${TOKEN}` } });
      return { status: response.status, ...(await response.json()) };
    },
  };
}
