import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { digest } from '../../src/text/digest.ts';
import { API_KEY, errorBody, workspaceFault } from './model-server.ts';

export const STORE = 'memstore_01Test';
export const MOUNT = '/mnt/memory/notes';
const LARGEST = 102_400;
/** The page size is smaller than the client asks for, as the API allows, so that pagination is exercised. */
const PAGE = 7;

const refusal = (status, type) => ({ status, body: { type: 'error', error: { type, message: type } } });
const answerFor = (fault) =>
  fault?.status ? { status: fault.status, body: errorBody(fault.status, fault.message, fault.code) } : undefined;
const NOT_FOUND = refusal(404, 'not_found_error');
const INVALID = refusal(400, 'invalid_request_error');
const STALE = refusal(409, 'memory_precondition_failed_error');
const isPath = (path) => /^(?:\/(?!\.\.?(?:\/|$))[^/\p{Cc}]+){1,20}$/u.test(path);

/**
 * Serves one memory store and some sessions on the loopback until the test ends. Responses follow the SDK's types.
 * `hooks.before` and `hooks.after` see each request, and may return an HTTP status or an `httpError` to answer with.
 * With `workspace`, every request must name it.
 */
export async function storeServer(notes = {}, { workspace = undefined } = {}) {
  const [memories, sessions] = [new Map(), new Map()];
  const [versions, requests] = [[], []];
  const hooks = { before: undefined, after: undefined };
  const store = { type: 'memory_store', id: STORE, name: 'notes', archived_at: null };
  let count = 0;
  const next = (prefix) => `${prefix}_${String(++count).padStart(14, '0')}`;
  const now = () => new Date(Date.UTC(2026, 10, 1) + count * 1000).toISOString();
  const at = (path) => [...memories.values()].find((memory) => memory.path === path);

  /** Creates or updates a memory, or deletes it if `content` is undefined. */
  function put(path, content) {
    const old = at(path);
    const id = old?.id ?? next('mem');
    const operation = content === undefined ? 'deleted' : old ? 'modified' : 'created';
    const text = content !== undefined && {
      content,
      content_sha256: digest(content),
      content_size_bytes: Buffer.byteLength(content),
    };
    const version = { type: 'memory_version', id: next('memver'), memory_id: id, operation, created_at: now() };
    versions.push({ ...version, path, ...text, redacted_at: null });
    if (text) memories.set(id, { type: 'memory', id, path, ...text, memory_version_id: version.id });
    else memories.delete(id);
    return memories.get(id) ?? { type: 'memory_deleted', id };
  }

  const viewed = (item, { view }) => (view === 'full' ? item : { ...item, content: null });
  function page(items, query) {
    if (Number(query.limit) > (query.view === 'full' ? 20 : 100)) return INVALID;
    const from = Number(query.page ?? 0);
    const to = from + Math.min(PAGE, Number(query.limit ?? PAGE));
    return { body: { data: items.slice(from, to), next_page: to < items.length ? String(to) : null } };
  }
  const isUnfit = ({ content }) => store.archived_at || Buffer.byteLength(content) > LARGEST;

  const routes = {
    'GET /': () => ({ body: store }),
    'GET /memories': ({ query }) =>
      page(
        Array.from(memories.values(), (memory) => viewed(memory, query)),
        query,
      ),
    'POST /memories': ({ body, query }) => {
      if (isUnfit(body) || !isPath(body.path)) return INVALID;
      const overlaps = ({ path }) => `${path}/`.startsWith(`${body.path}/`) || body.path.startsWith(`${path}/`);
      if ([...memories.values()].some(overlaps)) return refusal(409, 'memory_path_conflict_error');
      return { body: viewed(put(body.path, body.content), query) };
    },
    'GET /memories/ID': ({ memory, query }) =>
      memory ? { body: viewed(memory, { view: 'full', ...query }) } : NOT_FOUND,
    'POST /memories/ID': ({ memory, body, query }) => {
      if (!memory) return NOT_FOUND;
      if (isUnfit(body)) return INVALID;
      if (memory.content === body.content) return { body: viewed(memory, query) };
      if (body.precondition && body.precondition.content_sha256 !== memory.content_sha256) return STALE;
      return { body: viewed(put(memory.path, body.content), query) };
    },
    'DELETE /memories/ID': ({ memory, query }) => {
      if (!memory) return NOT_FOUND;
      if ((query.expected_content_sha256 ?? memory.content_sha256) !== memory.content_sha256) return STALE;
      return { body: put(memory.path, undefined) };
    },
    'GET /memory_versions': ({ query }) =>
      page(
        versions.toReversed().map((version) => viewed(version, query)),
        query,
      ),
    'POST /memory_versions/ID/redact': ({ id }) => {
      const version = versions.find((each) => each.id === id);
      if (!version) return NOT_FOUND;
      if (memories.get(version.memory_id)?.memory_version_id === id) return refusal(409, 'conflict_error');
      const gone = { content: null, path: null, content_sha256: null, content_size_bytes: null };
      return { body: Object.assign(version, gone, { redacted_at: now() }) };
    },
    'GET /v1/sessions': ({ query }) =>
      page(
        [...sessions.values()]
          .filter(({ archived_at }) => !archived_at || query.include_archived === 'true')
          .filter(({ resources }) => resources.some((each) => each.memory_store_id === query.memory_store_id))
          .map(({ events: _, ...session }) => session),
        query,
      ),
    'GET /v1/sessions/ID/events': ({ id, query }) => {
      const since = query['created_at[gte]'];
      const events = sessions.get(id)?.events.filter(({ processed_at }) => !since || processed_at >= since);
      return events ? page(events, query) : NOT_FOUND;
    },
  };

  const server = createServer(async (incoming, response) => {
    const { pathname, searchParams } = new URL(incoming.url, 'http://127.0.0.1');
    const path = pathname.replace(`/v1/memory_stores/${STORE}`, '') || '/';
    const [id] = /(?<=\/)(?:mem|memver|sesn)_\w+/.exec(path) ?? [];
    const route = `${incoming.method} ${id ? path.replace(id, 'ID') : path}`;
    const body = incoming.method === 'POST' ? await json(incoming).catch(() => ({})) : {};
    const memory = memories.get(id);
    const [query, note] = [Object.fromEntries(searchParams), (memory?.path ?? body.path)?.slice(1)];
    const request = { route, id, query, body, note, isWrite: incoming.method !== 'GET' };
    requests.push(request);
    const hooked = (name) => {
      const status = hooks[name]?.(request);
      return typeof status === 'number' ? refusal(status, 'api_error') : answerFor(status);
    };
    const answer =
      (incoming.headers.authorization !== `Bearer ${API_KEY}` ? refusal(401, 'authentication_error') : undefined) ??
      (/agent-memory|managed-agents/.test(incoming.headers['anthropic-beta'] ?? '') ? undefined : NOT_FOUND) ??
      answerFor(workspaceFault(incoming, workspace)) ??
      hooked('before') ??
      routes[route]?.({ ...request, memory: memories.get(id) }) ??
      NOT_FOUND;
    const { status = 200, body: reply } = hooked('after') ?? answer;
    request.status = status;
    response
      .writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' })
      .end(JSON.stringify(reply));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  for (const [path, text] of Object.entries(notes)) put(`/${path}`, text);
  return {
    env: { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}` },
    hooks,
    requests,
    sessions,
    store,
    versions,
    writes: () => requests.filter(({ isWrite }) => isWrite),
    notes: () => Object.fromEntries(Array.from(memories.values(), ({ path, content }) => [path.slice(1), content])),
    /** Writes a note with no precondition, as a live agent does. Deletes the note if `text` is undefined. */
    write: (path, text) => void put(`/${path}`, text),
    /** Adds events to a session, and creates the session if it is new. */
    say(id, events, { memoryStore = STORE, ...fields } = {}) {
      const resources = [{ type: 'memory_store', memory_store_id: memoryStore, mount_path: MOUNT }];
      const session = sessions.get(id) ?? { type: 'session', id, status: 'idle', resources, usage: {}, events: [] };
      for (const event of events) session.events.push({ id: next('sevt'), processed_at: now(), ...event });
      sessions.set(id, Object.assign(session, { updated_at: now() }, fields));
    },
  };
}
