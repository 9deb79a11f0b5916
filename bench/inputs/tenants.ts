import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadConfig } from '../../src/config/config.ts';
import { Fleet } from '../../src/namespace/fleet.ts';
import { writeNotes } from './notes.ts';
import type { Prose } from './prose.ts';

const CONFIG = `state: ./state
batches: false
worker: { concurrency: 1 }
namespaces:
  "{id}": { memory: "./tenants/{id}/memory", transcripts: ["./tenants/{id}/chats"] }
`;

/** Writes tenants and their config under `dir`. */
export function writeTenants(dir: string, prose: Prose, size: Record<'tenants' | 'notes' | 'chats', number>): Fleet {
  for (let i = 1; i <= size.tenants; i++) {
    const tenant = join(dir, 'tenants', `tenant-${i}`);
    writeNotes(join(tenant, 'memory'), prose, size.notes);
    mkdirSync(join(tenant, 'chats'));
    for (let chat = 1; chat <= size.chats; chat++) {
      const message = { role: 'user', content: prose.text(200) };
      writeFileSync(join(tenant, 'chats', `${chat}.jsonl`), `${JSON.stringify(message)}\n`);
    }
  }
  writeFileSync(join(dir, 'memdream.yaml'), CONFIG);
  return new Fleet(loadConfig('memdream.yaml', dir));
}
