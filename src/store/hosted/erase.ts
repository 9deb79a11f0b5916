import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { DEFAULT_LAYOUT, isInMemory, type Layout } from '../../memory/layout.ts';
import type { Namespace } from '../../namespace/namespace.ts';
import { count } from '../../text/wording.ts';
import { connect, type StoreApi, type Version } from './api.ts';

export type Hosted = Pick<Namespace, 'memory'> & { memoryStore: string };

export interface HostedReceipt {
  memories: number;
  versions: number;
  /** One sentence for each thing that the API still holds. */
  remains: string[];
}

/**
 * Deletes the store's memories, redacts their versions, and removes the private copies. It can be run again.
 * `layoutFor` tells from the store's paths whether it is a workspace, of which only the memory goes.
 * The caller has stopped every writer, and removes the state directory.
 */
export async function eraseHosted(
  { memory, memoryStore }: Hosted,
  env: NodeJS.ProcessEnv,
  layoutFor: (paths: string[]) => Layout = () => DEFAULT_LAYOUT,
): Promise<HostedReceipt> {
  rmSync(dirname(memory), { recursive: true, force: true });
  mkdirSync(memory, { recursive: true, mode: 0o700 });
  const api = await connect(memoryStore, env);
  const contents = await api.contents();
  const layout = layoutFor([...contents.keys()]);
  const isOwn = ({ path }: { path?: string | null }): boolean => !path || isInMemory(path.slice(1), layout);
  const memories = [...contents.values()].filter(isOwn);
  for (const each of memories) await api.destroy(each);
  const { versions, remains } = await redact(api, (await api.versions()).filter(isOwn));
  const left = [...(await api.contents()).values()];
  const others = left.filter((each) => !isOwn(each)).map(({ path }) => path);
  if (others.length > 0) remains.push(`What is no part of the memory, with its versions: ${others.join(', ')}`);
  const written = left.length - others.length;
  if (written > 0)
    remains.push(`${count(written, 'memory', 'memories')} that an agent wrote meanwhile. Stop it, and erase again.`);
  remains.push(`The store ${memoryStore} itself, with its name, description and metadata.`);
  return { memories: memories.length, versions, remains };
}

/**
 * Deletes a note from the store, and redacts its versions under every name that it has had. For the files that were
 * `edited` to remove it, such as the index, all versions but the current one are redacted.
 */
export async function forgetHosted(
  { memoryStore }: Hosted,
  note: string,
  env: NodeJS.ProcessEnv,
  edited: string[] = [],
): Promise<HostedReceipt> {
  const api = await connect(memoryStore, env);
  const contents = await api.contents();
  const live = contents.get(note);
  if (live) await api.destroy(live);
  contents.delete(note);

  const all = await api.versions();
  const paths = new Set([note, ...edited].map((path) => `/${path}`));
  const lineages = new Set(all.filter(({ path }) => path && paths.has(path)).map(({ memory_id }) => memory_id));
  const present = new Set(Array.from(contents.values(), (memory) => memory.memory_version_id));
  const past = all.filter(({ id, memory_id }) => lineages.has(memory_id) && !present.has(id));
  return { memories: live ? 1 : 0, ...(await redact(api, past)) };
}

/** Redacts oldest first, so that after an interruption the newest versions still have the path that finds the rest. */
async function redact(api: StoreApi, versions: Version[]): Promise<Omit<HostedReceipt, 'memories'>> {
  const left = versions
    .filter(({ redacted_at }) => !redacted_at)
    .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  let refused = 0;
  for (const version of left) if (!(await api.redact(version))) refused++;
  const sessions = (await api.sessions()).map(({ id }) => id);
  const remains = [
    refused > 0 && `${count(refused, 'version')} that the API would not redact. Redact them in the Claude Console.`,
    sessions.length > 0 &&
      `${count(sessions.length, 'session')} with all that was said there, to delete through the API: ${sessions.join(', ')}`,
  ];
  return { versions: left.length - refused, remains: remains.filter((each) => each !== false) };
}
