import { join } from 'node:path';
import { readFiles } from '../support/files.ts';
import { project, UPGRADE } from './project.ts';

export const [STALE, CORRECTED] = [15, 17].map((version) => `Staging runs Postgres ${version}.\n`);

const CONFIG = `namespaces:
  "{id}": { memory: "./tenants/{id}/memory", transcripts: ["./tenants/{id}/transcripts"] }
`;

/** A project whose config has these tenants, each with a stale note. `more` is added to the config. */
export function tenants(ids, more = '') {
  const files = ids.flatMap((id) => Object.entries(UPGRADE).map(([path, text]) => [`tenants/${id}/${path}`, text]));
  const fleet = project({ ...Object.fromEntries(files), 'memdream.yaml': `${CONFIG}${more}\nstate: ./state\n` });
  const notesOf = (id) => readFiles(join(fleet.dir, 'tenants', id, 'memory'));
  return { ...fleet, notesOf, staging: () => ids.map((id) => notesOf(id)['staging.md']) };
}
