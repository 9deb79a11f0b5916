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
import { agent, human, session } from './logs.ts';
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
  const edits = [{ old: 'Postgres 15', new: 'Postgres 17' }];
  const script = { corrections: [{ note, quote: 'I upgraded staging to Postgres 17', edits }] };
  const { run, store } = await dreamed(fleet, name, script);
  const redis = await redisServer();
  return {
    ...(await serve(fleet, redis.url)),
    dir,
    store,
    redis,
    held: run.held[0].id,
    text: () => readFileSync(join(store.memory, note), 'utf8'),
    files: () => readFiles(dir),
  };
}

/**
 * Serves a fleet with no Redis. Each tenant has `held` notes `service-N.md` with a held correction of their port, and
 * `doubts` notes `vendor-N.md` that are in doubt. N starts at 10.
 */
export async function busyConsole(tenants) {
  const dir = tempDir({ 'memdream.yaml': CONFIG });
  const fleet = new Fleet(loadConfig(undefined, dir));
  for (const [name, { held = 0, doubts = 0 }] of Object.entries(tenants)) {
    const numbers = (length) => Array.from({ length }, (_, i) => i + 10);
    const notes = [
      ...numbers(held).map((n) => ({
        note: `service-${n}.md`,
        claim: `Service ${n} listens on port 80${n}.`,
        quote: `I moved service ${n} to port 90${n}`,
        edits: [{ old: `80${n}`, new: `90${n}` }],
      })),
      ...numbers(doubts).map((n) => ({
        note: `vendor-${n}.md`,
        claim: `Vendor ${n} delivers on Mondays.`,
        quote: `Vendor ${n} may have stopped delivering on Mondays`,
        doubt: `Vendor ${n} may have changed its day.`,
      })),
    ];
    const index = notes.map(({ note }) => `- [${note.slice(0, -3)}](${note}) — how it is set up\n`).join('');
    const turns = notes.flatMap(({ note, quote }) => [human(`What is new about ${note}?`), agent(`${quote}.`)]);
    writeFiles(join(dir, 'tenants', name), {
      'memory/MEMORY.md': `# Memory\n\n${index}`,
      ...Object.fromEntries(
        notes.map(({ note, claim }) => [
          `memory/${note}`,
          `---\ndescription: How ${note} is set up\n---\n\n${claim}\n`,
        ]),
      ),
      'chats/one.jsonl': session('one', human('Good morning.'), turns),
    });
    await dreamed(fleet, name, { corrections: notes });
  }
  const memory = (name) => join(dir, 'tenants', name, 'memory');
  return {
    ...(await serve(fleet, undefined)),
    dir,
    notes: (name) => readFiles(memory(name)),
    write: (name, files) => writeFiles(memory(name), files),
  };
}

/** Dreams a namespace with a scripted model. */
export async function dreamed(fleet, name, script) {
  const namespace = namespaceNamed(fleet.config, name);
  const store = fleet.store(namespace);
  const model = await modelServer(scripted(script));
  const modelAccess = { kind: 'live', transport: apiTransport({ apiKey: API_KEY, baseUrl: model.url }) };
  const { run } = await dream(opened({ namespace, store }), { settings: namespace.settings, modelAccess });
  return { run, store };
}

/** Serves a fleet's console until the test ends. */
export async function serve(fleet, redisUrl) {
  const scope = fleetScope(fleet, redisUrl);
  const stop = new AbortController();
  const { url, link, ended } = await listen(scope, { port: 0, token: TOKEN, signal: stop.signal });
  onTestFinished(() => {
    stop.abort();
    return ended;
  });
  await scope.summaries.refreshOld();
  const cookie = (await fetch(link, { redirect: 'manual' })).headers.get('set-cookie').split(';')[0];

  return {
    url,
    link,
    cookie,
    fleet,
    scope,
    /** The link that signs a browser in and leads to a page. */
    linkTo: (path) => `${url}${path}${path.includes('?') ? '&' : '?'}token=${TOKEN}`,
    /** Fetches a page. With `POST`, submits a form and returns the page that it leads to. */
    async page(path, method = 'GET', fields = undefined) {
      const body = fields && new URLSearchParams(fields);
      const response = await fetch(url + path, { method, body, headers: { cookie, origin: url } });
      return { status: response.status, text: await response.text() };
    },
    async api(path, method = 'GET', json = undefined) {
      const [body, headers] = [JSON.stringify(json), { authorization: `Bearer ${TOKEN}` }];
      const response = await fetch(`${url}/api${path}`, { method, body, headers });
      return { status: response.status, ...(await response.json()) };
    },
  };
}
