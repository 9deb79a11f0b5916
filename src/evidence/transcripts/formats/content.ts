import { asObject, asString, type JsonObject, type Part } from './format.ts';

export function blocksOf(content: unknown): JsonObject[] {
  const blocks: JsonObject[] = [];
  for (const item of Array.isArray(content) ? content : [content]) {
    const block = typeof item === 'string' ? { type: 'text', text: item } : asObject(item);
    if (block) blocks.push(withPlainType(block));
  }
  return blocks;
}

/** Returns the object with its `type` as every format compares it: in lower case, and with one name for text. */
export function withPlainType(object: JsonObject): JsonObject {
  const written = roleOf(object.type);
  const type = written === 'input_text' || written === 'output_text' ? 'text' : written;
  return type === undefined || type === object.type ? object : { ...object, type };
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

/** Whether a record has a message in it, whatever its type says. */
export function wrapsMessage({ message, payload, role }: JsonObject): boolean {
  const inner = asObject(message ?? payload) ?? {};
  return role !== undefined || 'role' in inner || (message !== undefined && 'content' in inner);
}

/** Whether a message's content is missing, or may have words in a block or a field that is not known. */
export function hidesWords(content: unknown): boolean {
  const isUnread = ({ type, text }: JsonObject): boolean => {
    if (type === 'text') return typeof text !== 'string';
    return type === undefined || (Boolean(asString(text)?.trim()) && !asString(type)?.endsWith('tool_result'));
  };
  return typeof content !== 'string' && (!content || typeof content !== 'object' || blocksOf(content).some(isUnread));
}

/** The same, for a format that reads the `text` of every block, whatever its type. */
export function hasOnlyHiddenWords(content: unknown): boolean {
  return plainText(content) === '' && hidesWords(content);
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

const INJECTED_TAG = /<(system-reminder|ide_\w+)>/g;

/** Harnesses add reminders and recalled notes to tool results and replies too. A tag named in a sentence stays. */
export function withoutInjections(text: string): string {
  if (!text.includes('<system-reminder>') && !text.includes('<ide_')) return text;
  const lastClosed = new Map(Array.from(text.matchAll(/<\/([\w-]+)>/g), ({ 1: name, index }) => [name, index]));
  let [rest, from] = ['', 0];
  for (const { 1: name, index } of text.matchAll(INJECTED_TAG)) {
    const isClosed = (lastClosed.get(name) ?? -1) > index;
    if (index < from || !(isClosed || index === 0 || text[index - 1] === '\n')) continue;
    rest += text.slice(from, index);
    from = isClosed ? text.indexOf(`</${name}>`, index) + `</${name}>`.length : text.length;
  }
  return rest + text.slice(from);
}
