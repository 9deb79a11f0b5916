import { asObject, asString, type JsonObject, objectsIn, type Part } from './format.ts';

export function blocksOf(content: unknown): JsonObject[] {
  const items: unknown[] = Array.isArray(content) ? content : [content];
  return objectsIn(items.map((item) => (typeof item === 'string' ? { type: 'text', text: item } : item)));
}

export function plainText(content: unknown): string {
  if (typeof content === 'string') return content;
  return blocksOf(content)
    .flatMap((block) => asString(block.text) ?? [])
    .join('\n');
}

export function roleOf(role: unknown): string | undefined {
  return asString(role)?.trim().toLowerCase();
}

export function speech(speaker: 'human' | 'agent', text: string): Part[] {
  const trimmed = text.trim();
  return trimmed === '' ? [] : [{ kind: 'speech', speaker, text: trimmed }];
}

/** The reason to skip a record that holds no dialogue. It is stored and shown, so the type must be a plain word. */
export function recordsOfType(type: unknown): string {
  return `${/^[\w-]{1,40}$/.exec(asString(type) ?? '')?.[0] ?? 'untyped'} records`;
}

export function objectFrom(value: unknown): JsonObject | undefined {
  if (typeof value !== 'string' || !/^\s*\{/.test(value)) return asObject(value);
  try {
    return asObject(JSON.parse(value));
  } catch {
    return undefined;
  }
}

/** Converts a tool call or result block. Other blocks, such as thinking and images, give no parts. */
export function toolParts(block: JsonObject): Part[] {
  const type = asString(block.type) ?? '';
  if (type.endsWith('tool_use')) {
    const tool = `${type === 'mcp_tool_use' ? 'mcp__' : ''}${asString(block.name) ?? 'tool'}`;
    return [{ kind: 'call', id: asString(block.id) ?? '', tool, input: asObject(block.input) ?? {} }];
  }
  if (!type.endsWith('tool_result')) return [];
  const text = withoutInjections(plainText(block.content));
  return [{ kind: 'result', id: asString(block.tool_use_id) ?? '', text, failed: block.is_error === true }];
}

const INJECTED_TAG = /<(system-reminder|ide_\w+)>[\s\S]*?<\/\1>|(?<=^|\n)<(?:system-reminder|ide_\w+)>[\s\S]*/g;

/** Harnesses add reminders, recalled notes and editor state to what the user typed. A tag named in a sentence stays. */
export function withoutInjections(text: string): string {
  return text.includes('<system-reminder>') || text.includes('<ide_') ? text.replace(INJECTED_TAG, '') : text;
}
