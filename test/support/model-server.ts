import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { shippedFile } from '../../src/package.ts';
import { batchRoutes } from './batch-routes.ts';

export const API_KEY = 'test-key-for-the-loopback-server';

/** Describes any response other than a plain reply. An answer function returns a Fault in place of the reply's data. */
class Fault {
  constructor(fields) {
    Object.assign(this, fields);
  }
}

/** `retryAfter` is in seconds. Without it, the SDK is told to retry at once, which keeps tests quick. */
export const httpError = (status, { retryAfter, message, code } = {}) =>
  new Fault({ status, retryAfter, message, code });
export const MONTHLY_CAP = httpError(429, {
  code: 'enforced_spend_limit_reached',
  message: 'You have reached your API usage limits. You will regain access on 2027-01-01 at 00:00 UTC.',
});
export const OWN_LIMIT = httpError(400, {
  message: 'You have reached your specified workspace API usage limits. You will regain access on 2027-01-01.',
});

/** What the API answers a key that spans workspaces, unless the request names `workspace`. */
export function workspaceFault({ headers }, workspace) {
  const named = headers['anthropic-workspace-id'];
  if (named === workspace) return undefined;
  return named
    ? httpError(404, { message: `Workspace \`${named}\` not found.` })
    : httpError(400, {
        message: 'anthropic-workspace-id is required when authenticating with an identity-linked API key',
      });
}

export const stopsWith = (stopReason, text = '{"cut') => new Fault({ stopReason, text });
export const rawText = (text) => new Fault({ text });
/** Makes a reply that calls a tool once for each input. This works only for requests that do not stream. */
export const toolUse = (name, ...inputs) =>
  new Fault({
    stopReason: 'tool_use',
    text: 'One moment.',
    calls: inputs.map((input) => ({ type: 'tool_use', id: `toolu_${randomUUID().slice(-12)}`, name, input })),
  });
/**
 * Interrupts a reply after it has begun: `reset` drops the connection, `end` closes the stream cleanly, and `error`
 * sends an overload event.
 */
export const cutShort = (how = 'reset') => new Fault({ cut: how, text: '{"cut' });
/** Makes the server go silent before the reply starts or, with `begun`, partway through it. */
export const stall = ({ begun = false } = {}) => new Fault({ cut: begun ? 'stall' : 'silence', text: '{"cut' });
/** Makes a reply or a fault report these token counts. Omitted counts are 0. */
export const withUsage = (reply, tokens) => new Fault({ ...faultOf(reply), tokens });

const faultOf = (reply) => (reply instanceof Fault ? reply : new Fault({ text: JSON.stringify(reply) }));

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};
const UNSUPPORTED_KEYWORDS =
  /^(?:oneOf|\$ref|(?:exclusive)?(?:min|max)imum|multipleOf|(?:min|max)Length|maxItems|propertyNames)$/i;

/**
 * Serves the Messages API on the loopback until the test ends. `answer(request)` returns each reply's data or a fault.
 * `requests` lists the accepted requests, including retries, and `refused` lists why the others were refused.
 * Batched requests are not in `requests` but in `batches`: see `batchRoutes`.
 * With `workspace`, every request must name it.
 */
export async function modelServer(answer, { workspace = undefined } = {}) {
  const requests = [];
  const refused = [];
  const cached = new Set();
  const crashes = [];
  /** The conversations, keyed by the id of their last reply. The tool runner sends only a thread's new messages. */
  const threads = new Map();

  const resultOf = async (request) => {
    const fault = faultOf(await answer(request));
    if (fault.status) return { type: 'errored', error: errorBody(fault.status, fault.message, fault.code) };
    return { type: 'succeeded', message: toMessage(request.params, fault) };
  };
  const { batches, handle } = batchRoutes({ describe: describeRequest, resultOf, objectionTo });

  async function messages(params, response) {
    const request = describeRequest(params);
    requests.push(request);
    const prefix = cachedPrefix(params);
    const wasCached = cached.has(prefix);
    const fault = faultOf(await answer(request));
    if (fault.status) return sendError(response, fault);
    if (fault.cut === 'silence') return;
    cached.add(prefix);
    const message = toMessage(params, fault, wasCached);
    if (params.thread) {
      message.id = `msg_${threads.size}`;
      const reply = { role: 'assistant', content: message.content };
      threads.set(message.id, { ...params, messages: [...params.messages, reply] });
    }
    return params.stream ? sendStream(response, message, fault.cut) : sendJson(response, 200, message);
  }

  async function route(incoming, response) {
    const refuse = (status, message) => {
      refused.push(message);
      sendError(response, { status, message });
    };
    if (incoming.headers.authorization !== `Bearer ${API_KEY}`) return refuse(401, 'invalid API key');
    const misdirected = workspaceFault(incoming, workspace);
    if (misdirected) return refuse(misdirected.status, misdirected.message);
    const batched = await handle(incoming);
    if (batched?.status) return sendError(response, batched);
    if (batched?.lines) return response.end(batched.lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    if (batched) return sendJson(response, 200, batched.body);
    if (!/^POST \/v1\/messages(?:\?beta=true)?$/.test(`${incoming.method} ${incoming.url}`))
      return refuse(404, 'no such route');
    const sent = await json(incoming);
    const earlier = threads.get(sent.thread?.previous_message_id);
    const params = earlier ? { ...earlier, ...sent, messages: [...earlier.messages, ...sent.messages] } : sent;
    const objection = objectionTo(params);
    return objection ? refuse(400, objection) : messages(params, response);
  }

  const server = createServer((incoming, response) =>
    route(incoming, response).catch((error) => {
      if (!incoming.errored) crashes.push(error);
      sendError(response, { status: 400, message: String(error) });
    }),
  );
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
    if (crashes.length > 0) throw crashes[0];
  });
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, env: { ANTHROPIC_API_KEY: API_KEY, ANTHROPIC_BASE_URL: url }, requests, refused, batches };
}

/** Builds the argument of an answer function: the prompt's name, the request's text and its parameters. */
export function describeRequest(params) {
  const file = readdirSync(shippedFile('prompts')).find(
    (name) => readFileSync(shippedFile('prompts', name), 'utf8') === params.system,
  );
  const text = blocksOf(params)
    .map((block) => block.text)
    .join('\n');
  return { prompt: file?.replace(/\.md$/, ''), text, params };
}

/** Builds the API message for a reply's data or a fault. Batch results use the same message. */
export function toMessage(params, reply, wasCached = false) {
  const { text, stopReason = 'end_turn', tokens, calls = [] } = faultOf(reply);
  const tokensIn = (content) => Math.ceil(content.length / 4);
  const prefix = tokensIn(cachedPrefix(params));
  const usage = tokens ?? {
    input: tokensIn(params.system + describeRequest(params).text) - prefix,
    [wasCached ? 'cacheRead' : 'cacheWrite']: prefix,
    output: stopReason === 'max_tokens' ? params.max_tokens : 50 + tokensIn(text),
  };
  return {
    id: 'msg_test',
    type: 'message',
    role: 'assistant',
    model: params.model,
    content: [
      { type: 'thinking', thinking: 'Reading the material.', signature: 'signature' },
      { type: 'text', text },
      ...calls,
    ],
    stop_reason: stopReason,
    stop_sequence: null,
    usage: {
      input_tokens: usage.input ?? 0,
      cache_creation_input_tokens: usage.cacheWrite ?? 0,
      cache_read_input_tokens: usage.cacheRead ?? 0,
      output_tokens: usage.output ?? 0,
    },
  };
}

function blocksOf({ messages }) {
  return messages.flatMap(({ content }) =>
    typeof content === 'string' ? { text: content } : content.filter(({ type }) => type === 'text'),
  );
}

function cachedPrefix(params) {
  const blocks = blocksOf(params);
  const marked = blocks.slice(0, blocks.findLastIndex((block) => block.cache_control) + 1);
  return marked.length > 0 ? params.system + marked.map((block) => block.text).join('\n') : '';
}

function objectionTo(params) {
  if ('temperature' in params) return 'temperature is not supported';
  if (params.messages.at(-1).role !== 'user') return 'prefill is not supported';
  if (['tool', 'any'].includes(params.tool_choice?.type)) return 'a forced tool_choice is not supported';
  if (params.thinking?.type === 'disabled') return 'thinking cannot be disabled';
  if (blocksOf(params).some(({ text }) => !text.trim() || !text.isWellFormed()))
    return 'text blocks must hold well-formed text';
  return objectionToSchema(params.output_config?.format?.schema ?? {});
}

function objectionToSchema(schema) {
  const keyword = Object.keys(schema).find((key) => UNSUPPORTED_KEYWORDS.test(key));
  if (keyword) return `the schema keyword ${keyword} is not supported`;
  if (schema.type === 'object' && schema.additionalProperties !== false) return 'additionalProperties must be false';
  const inner = [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), ...[schema.items ?? []].flat()];
  return inner.map(objectionToSchema).find(Boolean);
}

function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function errorBody(status, message, code) {
  const type = ERROR_TYPES[status] ?? 'api_error';
  return {
    type: 'error',
    error: { type, message: message ?? type.replaceAll('_', ' '), ...(code && { details: { error_code: code } }) },
  };
}

function sendError(response, { status, retryAfter, message, code }) {
  const wait = retryAfter === undefined ? { 'retry-after-ms': '1' } : { 'retry-after': String(retryAfter) };
  sendJson(response, status, errorBody(status, message, code), wait);
}

function sendStream(response, { content: [thought, { text }], usage, ...message }, cut) {
  const send = (type, fields, then) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`, then);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  send('content_block_start', { index: 0, content_block: { type: 'thinking', thinking: '', signature: '' } });
  send('content_block_delta', { index: 0, delta: { type: 'thinking_delta', thinking: thought.thinking } });
  send('content_block_delta', { index: 0, delta: { type: 'signature_delta', signature: thought.signature } });
  send('content_block_stop', { index: 0 });
  send('content_block_start', { index: 1, content_block: { type: 'text', text: '' } });
  for (const piece of text.match(/.{1,200}/gsu) ?? [])
    send('content_block_delta', { index: 1, delta: { type: 'text_delta', text: piece } });

  if (cut === 'stall') return;
  if (cut === 'reset') return send('ping', {}, () => response.socket?.end());
  if (cut === 'error') send('error', errorBody(529));
  if (!cut) {
    send('content_block_stop', { index: 1 });
    send('message_delta', { delta: { stop_reason: message.stop_reason, stop_sequence: null }, usage });
    send('message_stop');
  }
  response.end();
}
