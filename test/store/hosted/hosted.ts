import { onTestFinished, vi } from 'vitest';
import { dream } from '../../../src/actions/dream.ts';
import { loadConfig } from '../../../src/config/config.ts';
import { namespaceNamed } from '../../../src/config/namespaces.ts';
import { apiTransport } from '../../../src/model/api.ts';
import { Fleet } from '../../../src/namespace/fleet.ts';
import { tempDir } from '../../support/files.ts';
import { API_KEY, modelServer } from '../../support/model-server.ts';
import { scripted } from '../../support/scripted-model.ts';
import { STORE, storeServer } from '../../support/store-server.ts';

export const said = (text, type = 'user.message') => ({ type, content: [{ type: 'text', text }] });

/** The namespace `shop`, whose memory is a store on the loopback, until the test ends. */
export async function tempHosted(notes, script = {}) {
  const server = await storeServer(notes);
  const model = await modelServer(scripted(script));
  for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const dir = tempDir({ 'memdream.yaml': `state: ./state\nnamespaces:\n  shop: { memoryStore: ${STORE} }\n` });
  const fleet = new Fleet(loadConfig(undefined, dir));
  const namespace = namespaceNamed(fleet.config, 'shop');
  const modelAccess = { kind: 'live', transport: apiTransport({ apiKey: API_KEY, baseUrl: model.url }) };
  return {
    server,
    model,
    dir,
    fleet,
    namespace,
    open: () => fleet.open(namespace),
    store: () => fleet.store(namespace),
    dream: async (options = {}) => (await dream(fleet.open(namespace), { modelAccess, ...options })).run,
    /** Acts once, just before the first write that `matches` arrives. */
    onWrite(matches, act) {
      server.hooks.before = (request) => {
        if (!request.isWrite || !matches(request)) return undefined;
        server.hooks.before = undefined;
        return act();
      };
    },
  };
}
