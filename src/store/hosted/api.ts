import type Anthropic from '@anthropic-ai/sdk';
import type { Middleware } from '@anthropic-ai/sdk';
import type { BetaManagedAgentsMemory } from '@anthropic-ai/sdk/resources/beta/memory-stores/memories';
import type { BetaManagedAgentsMemoryVersion } from '@anthropic-ai/sdk/resources/beta/memory-stores/memory-versions';
import type { BetaManagedAgentsSessionEvent } from '@anthropic-ai/sdk/resources/beta/sessions/events';
import type { BetaManagedAgentsSession } from '@anthropic-ai/sdk/resources/beta/sessions/sessions';
import { MemdreamError } from '../../errors.ts';
import type { FileChange } from '../../memory/folder.ts';
import { apiAccessIn } from '../../model/access.ts';
import { type Halt, RefusedError } from '../../model/transport.ts';
import { digest } from '../../text/digest.ts';

export type Memory = BetaManagedAgentsMemory;
export type Version = BetaManagedAgentsMemoryVersion;
export type Session = BetaManagedAgentsSession;
export type SessionEvent = BetaManagedAgentsSessionEvent;

/** A store's memories, by their paths without the leading slash. */
export type Contents = Map<string, Memory>;

/** A write that did not happen. Without a `refusal`, someone else wrote first. */
export interface FailedWrite {
  path: string;
  refusal?: string;
}

const PAGE = 100;
const FULL_PAGE = 20;
const ANSWER_MS = 60_000;

/** The SDK retries a 409 as if a lock were busy. Here it means that the agent wrote first, so retrying is useless. */
const conflictsAreFinal: Middleware = async (request, next) => {
  const response = await next(request);
  if (response.status !== 409) return response;
  const headers = new Headers(response.headers);
  headers.set('x-should-retry', 'false');
  return new Response(response.body, { status: response.status, headers });
};
const CALL = { timeout: ANSWER_MS, middleware: [conflictsAreFinal] };

/** Whether the store has exactly `text` at `path`. An undefined `text` means that the path must not exist. */
export function hasText(contents: Contents, path: string, text: string | undefined): boolean {
  return contents.get(path)?.content_sha256 === (text === undefined ? undefined : digest(text));
}

/** The SDK is slow to load, so only a hosted namespace loads it. */
export async function connect(id: string, env: NodeJS.ProcessEnv): Promise<StoreApi> {
  const access = apiAccessIn(env);
  if (!access.apiKey)
    throw new MemdreamError(`The memory store ${id} cannot be reached without a key. Set ANTHROPIC_API_KEY.`);
  const { createClient, toHalt } = await import('../../model/api.ts');
  return new StoreApi(id, createClient(access), (error) => toHalt(error, access));
}

/** One memory store and its sessions. Every list is followed to its last page. */
export class StoreApi {
  readonly id: string;
  readonly #beta: Anthropic['beta'];
  readonly #toHalt: (error: unknown) => Halt;

  constructor(id: string, client: Anthropic, toHalt: (error: unknown) => Halt) {
    this.id = id;
    this.#beta = client.beta;
    this.#toHalt = toHalt;
  }

  async isArchived(): Promise<boolean> {
    return Boolean((await this.#answer(this.#beta.memoryStores.retrieve(this.id, {}, CALL))).archived_at);
  }

  async contents(view: 'basic' | 'full' = 'basic'): Promise<Contents> {
    const query = { view, limit: view === 'full' ? FULL_PAGE : PAGE };
    const items = await this.#all(this.#beta.memoryStores.memories.list(this.id, query, CALL));
    return new Map(items.flatMap((item) => (item.type === 'memory' ? [[item.path.replace(/^\//, ''), item]] : [])));
  }

  /** Fetches a memory with its text, or returns undefined if it has been deleted. */
  memory(id: string): Promise<Memory | undefined> {
    const query = { memory_store_id: this.id, view: 'full' as const };
    return this.#unlessGone(this.#beta.memoryStores.memories.retrieve(id, query, CALL));
  }

  /** Writes a change only if the memory still matches `before`, and updates `contents` to match. */
  async write({ path, before, after }: FileChange, contents: Contents): Promise<FailedWrite | undefined> {
    const { memories } = this.#beta.memoryStores;
    const [id, memory_store_id] = [contents.get(path)?.id ?? '', this.id];
    try {
      if (before === undefined) {
        contents.set(path, await memories.create(this.id, { path: `/${path}`, content: after ?? '' }, CALL));
      } else if (after === undefined) {
        await memories.delete(id, { memory_store_id, expected_content_sha256: digest(before) }, CALL);
        contents.delete(path);
      } else {
        const precondition = { type: 'content_sha256' as const, content_sha256: digest(before) };
        contents.set(path, await memories.update(id, { memory_store_id, content: after, precondition }, CALL));
      }
      return undefined;
    } catch (error) {
      const status = this.#ownStatus(error);
      if (status === 400 || status === 413) return { path, refusal: `the store refused it (${status})` };
      if (status !== 404 && status !== 409) throw this.#explained(error);
    }
    // If a response was lost, the SDK's retry conflicts with our own first attempt, and the write did succeed.
    const now = await this.contents();
    if (!hasText(now, path, after)) return { path };
    const written = now.get(path);
    if (written) contents.set(path, written);
    else contents.delete(path);
    return undefined;
  }

  /** Deletes a memory, whatever its current text is. */
  async destroy({ id }: Memory): Promise<void> {
    await this.#unlessGone(this.#beta.memoryStores.memories.delete(id, { memory_store_id: this.id }, CALL));
  }

  versions(): Promise<Version[]> {
    return this.#all(this.#beta.memoryStores.memoryVersions.list(this.id, { limit: PAGE }, CALL));
  }

  /** Returns false if the store refuses, as it does for a memory's current version. */
  async redact({ id }: Version): Promise<boolean> {
    try {
      await this.#beta.memoryStores.memoryVersions.redact(id, { memory_store_id: this.id }, CALL);
      return true;
    } catch (error) {
      if (![400, 404, 409].includes(this.#ownStatus(error))) throw this.#explained(error);
      return statusOf(error) === 404;
    }
  }

  /** The filter is checked here too: a gateway that dropped it would mix other people's sessions in. */
  async sessions(): Promise<(Session & { mount: string | undefined })[]> {
    const query = { memory_store_id: this.id, include_archived: true, limit: PAGE };
    return (await this.#all(this.#beta.sessions.list(query, CALL))).flatMap((session) => {
      const own = session.resources.find((each) => each.type === 'memory_store' && each.memory_store_id === this.id);
      return own?.type === 'memory_store' ? [{ ...session, mount: own.mount_path ?? undefined }] : [];
    });
  }

  /** Lists events from `since` on, oldest first. A session that has just been deleted has none. */
  async events(session: string, since: string | undefined): Promise<SessionEvent[]> {
    const query = { order: 'asc' as const, limit: PAGE, ...(since && { 'created_at[gte]': since }) };
    return (await this.#unlessGone(collected(this.#beta.sessions.events.list(session, query, CALL)))) ?? [];
  }

  #all<T>(pages: AsyncIterable<T>): Promise<T[]> {
    return this.#answer(collected(pages));
  }

  #unlessGone<T>(call: Promise<T>): Promise<T | undefined> {
    return this.#answer(call.catch((error) => (this.#ownStatus(error) === 404 ? undefined : Promise.reject(error))));
  }

  #answer<T>(call: Promise<T>): Promise<T> {
    return call.catch((error) => Promise.reject(this.#explained(error)));
  }

  /** The status, unless it is about the whole account: a spend limit is a 400, and says nothing about a note. */
  #ownStatus(error: unknown): number {
    return this.#toHalt(error).kind === 'refused' ? 0 : statusOf(error);
  }

  #explained(error: unknown): MemdreamError {
    const status = statusOf(error);
    const { kind, message } = this.#toHalt(error);
    const unreached = `Could not reach the memory store ${this.id}. ${message}`;
    // A 403 may be about this store alone, so it stops no other namespace.
    if (kind === 'refused' && status !== 403) return new RefusedError(unreached);
    return new MemdreamError(
      [400, 404].includes(status)
        ? `The API has no memory store ${this.id} for this key (${status}). Check the id, and that the key or ANTHROPIC_WORKSPACE_ID is of the store's workspace.`
        : unreached,
    );
  }
}

async function collected<T>(pages: AsyncIterable<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of pages) items.push(item);
  return items;
}

function statusOf(error: unknown): number {
  return (error as { status?: number }).status ?? 0;
}
