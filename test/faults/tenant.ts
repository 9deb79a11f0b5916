import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { dream } from '../../src/actions/dream.ts';
import { loadConfig } from '../../src/config/config.ts';
import { namespaceNamed } from '../../src/config/namespaces.ts';
import { modelAccessFor } from '../../src/model/access.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { HUMAN_SAYS, UPGRADE } from '../dream/shop.ts';
import { memdream } from '../support/cli.ts';
import { readFiles, tempDir, writeFiles } from '../support/files.ts';
import { session } from '../support/logs.ts';
import { modelServer } from '../support/model-server.ts';
import { scripted } from '../support/scripted-model.ts';

const TAGS = 'Sign every release tag with the team key.\n';

/** Its dream corrects a note, repairs a link, deletes a copy and rewrites the index. */
export const NOTES = {
  'MEMORY.md': '- [Staging](staging.md)\n- [Tags](tags.md)\n- [Tags](tags-copy.md)\n',
  'deploy.md': 'Try each deploy on [[stagin]] first.\n',
  'tags-copy.md': TAGS,
  'staging.md': 'Staging runs Postgres 15.\n',
  'tags.md': TAGS,
};

/** A configured namespace, `shop`, with a model, until the test ends. Only these have allowances and attempts. */
export async function tempTenant() {
  const dir = tempDir({
    'memdream.yaml': 'state: ./state\nnamespaces:\n  shop: { memory: ./memory, transcripts: [./chats] }\n',
    'chats/upgrade.jsonl': session('upgrade', HUMAN_SAYS.upgrade),
  });
  const [memory, state] = ['memory', 'state'].map((name) => join(dir, name));
  writeFiles(memory, NOTES);
  const model = await modelServer(scripted(UPGRADE));
  const fleet = new Fleet(loadConfig(undefined, dir));
  const namespace = namespaceNamed(fleet.config, 'shop');

  async function advance({ batch = false } = {}) {
    const modelAccess = await modelAccessFor({}, { env: model.env, batch });
    return dream(fleet.open(namespace), { modelAccess, lockWaitMs: 0 });
  }

  return {
    dir,
    state,
    model,
    fleet,
    namespace,
    advance,
    open: () => fleet.open(namespace),
    store: () => fleet.store(namespace),
    notes: () => readFiles(memory),
    run: (line, nodeArgs = []) => memdream(line.split(' '), { cwd: dir, env: model.env, nodeArgs }),

    /** To its end, however many batches that takes. */
    async dream(options = {}) {
      for (;;) {
        const { run, halt } = await advance(options);
        if (halt) throw new Error(halt.message);
        if (run) return run;
      }
    },

    /** Returns a function that puts the memory and the state back as they are now. */
    snapshot() {
      mkdirSync(state, { recursive: true });
      const saved = [memory, state].map((root) => [root, readFiles(root)]);
      return () => {
        for (const [root, files] of saved) {
          rmSync(root, { recursive: true, force: true });
          writeFiles(root, files);
        }
        model.requests.length = 0;
        model.batches.created.length = 0;
      };
    },
  };
}
