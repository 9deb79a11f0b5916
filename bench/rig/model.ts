import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { OBJECTION } from '../inputs/logs.ts';
import { notePath } from '../inputs/notes.ts';

interface Params {
  model: string;
  messages: unknown;
  output_config: { format: { schema: { properties: Record<string, { type?: unknown }> } } };
}

export interface LoopbackModel {
  env: Record<string, string>;
  /** The arrival time of each request, from `performance.now()`. */
  arrivals: number[];
}

/** Serves the Messages API on the loopback while `work` runs. */
export async function withModel<T>(delayMs: number, work: (model: LoopbackModel) => Promise<T>): Promise<T> {
  const arrivals: number[] = [];
  const server = createServer(async (request, response) => {
    arrivals.push(performance.now());
    const [params] = await Promise.all([json(request), delayMs && sleep(delayMs)]);
    stream(response, params as Params);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    return await work({ env: { ANTHROPIC_API_KEY: 'a-key-for-the-loopback', ANTHROPIC_BASE_URL: url }, arrivals });
  } finally {
    server.close().closeAllConnections();
  }
}

/**
 * Every reply is empty, except that screening reports a suspect when the human objects. The suspect triggers a search
 * of the logs, and the judge then dismisses it by naming the note with no change.
 */
function replyTo({ messages, output_config }: Params): object {
  const fields = Object.entries(output_config.format.schema.properties);
  const reply = Object.fromEntries(
    fields.map(([name, { type }]) => [name, type === 'array' ? [] : type === 'boolean' ? false : null]),
  );
  const input = JSON.stringify(messages);
  if (input.includes('<suspicion')) {
    const ids = Array.from(input.matchAll(/<note id=\\"(.*?)\\"/g), ([, note]) => note);
    return { notes: ids.map((note) => ({ note, changes: [], doubt: null, volatile: false })) };
  }
  if (!('contradicted' in reply) || !input.includes(OBJECTION)) return reply;
  return { ...reply, contradicted: [{ note: notePath(0), turns: [1], why: OBJECTION }] };
}

function stream(response: ServerResponse, params: Params): void {
  const usage = { input_tokens: 1000, output_tokens: 50 };
  const message = { id: 'msg_bench', type: 'message', role: 'assistant', model: params.model, content: [], usage };
  const events = [
    { type: 'message_start', message: { ...message, stop_reason: null } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: JSON.stringify(replyTo(params)) } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
  response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}
