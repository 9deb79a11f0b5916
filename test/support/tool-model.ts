import Anthropic from '@anthropic-ai/sdk';
import { API_KEY, modelServer, rawText, toolUse } from './model-server.ts';

/** Returns the texts of the tool results in a request's last message. A failed call's text starts with `Error:`. */
export function resultsIn({ messages }) {
  const { content } = messages.at(-1);
  return typeof content === 'string' ? [] : content.flatMap((block) => (block.tool_use_id ? block.content : []));
}

/** Runs the SDK's tool runner against a scripted model. Each item of `replies` lists the memory calls of one reply. */
export async function runTool(tool, replies) {
  const server = await modelServer(({ params }) => {
    const calls = replies[params.messages.filter(({ role }) => role === 'assistant').length];
    return calls ? toolUse('memory', ...calls) : rawText('Done.');
  });
  const client = new Anthropic({ apiKey: API_KEY, baseURL: server.url });
  const messages = [{ role: 'user', content: 'Go on.' }];
  await client.beta.messages.toolRunner({ model: 'claude-sonnet-5-6', max_tokens: 1000, tools: [tool], messages });
  return { server, results: server.requests.flatMap(({ params }) => resultsIn(params)) };
}
