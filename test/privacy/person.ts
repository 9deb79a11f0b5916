import { existsSync } from 'node:fs';
import { dream } from '../../src/actions/dream.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { readFiles } from '../support/files.ts';
import { until } from '../support/fleet.ts';
import { modelServer } from '../support/model-server.ts';
import { opened } from '../support/namespace.ts';
import { scripted } from '../support/scripted-model.ts';

/** The files under these folders whose name or text has the word. */
export function filesWith(word, ...folders) {
  return folders
    .filter(existsSync)
    .flatMap((folder) => Object.entries(readFiles(folder)))
    .filter((file) => file.join('\n').toLowerCase().includes(word.toLowerCase()))
    .map(([path]) => path);
}

export const sent = ({ requests }) => requests.map(({ text }) => text).join('\n');
export const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000).toISOString();

/** Dreams, and does `meanwhile` while the first reply is pending. */
export async function interrupted(shop, script, meanwhile) {
  let release = () => {};
  const released = new Promise((resolve) => {
    release = resolve;
  });
  let asked = false;
  const dreaming = shop.dream(async (request) => {
    asked = true;
    await released;
    return scripted(script)(request);
  });
  await until(() => asked);
  await meanwhile().finally(release);
  return dreaming;
}

/** A batch API that holds its batches, and one step of a nightly dream. */
export async function nightly(shop, script) {
  const server = await modelServer(scripted(script));
  server.batches.holding = true;
  const modelAccess = await modelAccessFor({}, { env: server.env, batch: true });
  const step = () => dream(opened(shop), { settings: DEFAULT_SETTINGS, modelAccess });
  return { batches: server.batches, api: 'batches' in modelAccess ? modelAccess.batches : undefined, step };
}
