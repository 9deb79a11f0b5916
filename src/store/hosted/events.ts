import type { SessionEvent } from './api.ts';

/** Maps the path at which a session mounted the store to the local mirror. */
export interface Mount {
  path: string | undefined;
  memory: string;
}

interface Message {
  role: 'user' | 'assistant';
  content: object[];
}

const MOUNTS = /\/mnt\/memory(?![\w.-])/;
/** The memory tool's root directory. Every log reader treats paths under it as notes. */
const MEMORY_ROOT = '/memories';
/** Claude Code's names for the tools whose results only repeat the agent's own words. */
const TOOL_NAMES: Record<string, string> = { edit: 'Edit', write: 'Write' };

/** Converts an event to a Messages API message. Status, thinking and platform events are skipped. */
export function toMessage(event: SessionEvent, mount: Mount): Message | undefined {
  switch (event.type) {
    case 'user.message':
      return { role: 'user', content: textsIn(event.content) };
    case 'agent.message':
    case 'agent.thread_message_received':
      return { role: 'assistant', content: textsIn(event.content) };
    case 'agent.tool_use':
      return toolCall('tool_use', event.id, mounted(event, mount));
    case 'agent.custom_tool_use':
      return toolCall('tool_use', event.id, event);
    case 'agent.mcp_tool_use':
      return toolCall('mcp_tool_use', event.id, event);
    case 'agent.tool_result':
    case 'user.tool_result':
      return result(event.tool_use_id, event);
    case 'user.custom_tool_result':
      return result(event.custom_tool_use_id, event);
    case 'agent.mcp_tool_result':
      return result(event.mcp_tool_use_id, event);
    default:
      return undefined;
  }
}

function toolCall(type: string, id: string, { name, input }: { name: string; input: object }): Message {
  return { role: 'assistant', content: [{ type, id, name, input }] };
}

function result(call: string, { content = [], is_error }: { content?: object[]; is_error?: boolean | null }): Message {
  return { role: 'user', content: [{ type: 'tool_result', tool_use_id: call, content: textsIn(content), is_error }] };
}

/** A search result holds its texts one level down. Images and documents are left out. */
function textsIn(blocks: object[]): object[] {
  return blocks.flatMap((block) => {
    if ('text' in block) return [{ type: 'text', text: block.text }];
    return 'content' in block && Array.isArray(block.content) ? textsIn(block.content) : [];
  });
}

/**
 * Rewrites a tool call on this store to use local note paths. A call on another store becomes an empty memory call,
 * which is not evidence and touches no note.
 */
function mounted(
  { name, input }: { name: string; input: Record<string, unknown> },
  mount: Mount,
): { name: string; input: object } {
  const root = mount.path?.replace(/\/$/, '').replace(/[^\w/-]/g, '\\$&');
  const own = root === undefined ? undefined : new RegExp(`${root}(?![\\w.-])`, 'g');
  const places = Object.entries(input).filter(
    (entry): entry is [string, string] => /^command$|path$/.test(entry[0]) && typeof entry[1] === 'string',
  );
  if (!own || !places.some(([, text]) => text.search(own) >= 0)) {
    const isMemory = places.some(([, text]) => MOUNTS.test(text));
    return isMemory ? { name: 'memory', input: {} } : { name: TOOL_NAMES[name] ?? name, input };
  }
  // Commands are split at spaces, which the mirror's path may contain, so they get the memory tool's root.
  const rootFor = (key: string): string => (key === 'command' ? MEMORY_ROOT : mount.memory);
  const moved = places.map(([key, text]) => [key, text.replace(own, () => rootFor(key))]);
  return { name, input: { ...input, ...Object.fromEntries(moved) } };
}
