import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { dream } from '../../src/actions/dream.ts';
import { undo } from '../../src/actions/undo.ts';
import { apiTransport } from '../../src/model/api.ts';
import { OpenNamespace } from '../../src/namespace/open.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { Store } from '../../src/store/store.ts';
import { readFiles, tempDir, writeFiles } from './files.ts';
import { session } from './logs.ts';
import { API_KEY, modelServer } from './model-server.ts';
import { scripted } from './scripted-model.ts';

export const OFFLINE = { modelAccess: { kind: 'offline' } };

export const opened = ({ namespace, store }, settings = {}) =>
  new OpenNamespace(namespace, store, { ...DEFAULT_SETTINGS, ...settings });

/** Creates a namespace on disk until the test ends. `sessions` maps each session id to the records of its log. */
export function tempNamespace(notes = {}, sessions = {}) {
  const root = tempDir();
  const [memory, logs, stateRoot] = ['memory', 'logs', 'state'].map((name) => join(root, name));
  for (const dir of [memory, logs]) mkdirSync(dir);
  const fixture = namespaceAt(memory, logs, stateRoot);
  fixture.write(notes);
  for (const [id, records] of Object.entries(sessions)) fixture.log(id, records);
  return fixture;
}

export function namespaceAt(memory, logs, stateRoot) {
  const namespace = { name: 'shop', memory, transcripts: [logs] };
  const store = new Store(memory, stateRoot);

  const fixture = {
    namespace,
    store,
    memory,
    logs,
    stateRoot,
    notes: () => readFiles(memory),
    stateFiles: () => (existsSync(store.dir) ? readFiles(store.dir) : {}),
    write: (files) => writeFiles(memory, files),
    append: (path, text) => appendFileSync(join(memory, path), text),
    log: (id, ...records) => writeFiles(logs, { [`${id}.jsonl`]: session(id, ...records) }),
    undo: (id = undefined) => undo(opened(fixture), id),

    /**
     * Dreams through the real SDK. `model` is a script for `scripted`, or an answer function. The second argument mixes
     * `dream` options with settings. Returns the run, with the `requests` that the model got and their `prompts`.
     */
    async dream(
      model = {},
      { modelAccess = undefined, full = false, dryRun = false, replies = undefined, ...settings } = {},
    ) {
      const server = modelAccess ? undefined : await modelServer(typeof model === 'function' ? model : scripted(model));
      const { run, unusedReplies } = await dream(opened(fixture, settings), {
        modelAccess: modelAccess ?? { kind: 'live', transport: apiTransport({ apiKey: API_KEY, baseUrl: server.url }) },
        full,
        dryRun,
        replies,
      });
      const requests = server?.requests ?? [];
      return { ...run, unusedReplies, requests, prompts: requests.map(({ prompt }) => prompt) };
    },
  };
  return fixture;
}

/** Adds an index that lists all the notes, so that a dream has no entries to add. */
export function indexed(notes) {
  const entries = Object.keys(notes).map((path) => `- [${path.replace(/\.md$/, '')}](${path})\n`);
  return { 'MEMORY.md': entries.join(''), ...notes };
}
