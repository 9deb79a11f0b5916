import { blocksOf, plainText } from '../evidence/transcripts/formats/content.ts';
import { asString, type JsonObject } from '../evidence/transcripts/formats/format.ts';
import { parseTime } from '../evidence/transcripts/time.ts';
import { redactData } from '../model/redact.ts';
import { shortDigest } from '../text/digest.ts';
import { maskAccountNumbers } from './account-numbers.ts';

export interface GivenMessage {
  role: string;
  content?: unknown;
  timestamp?: unknown;
}

/** A message as it is stored in a recording, reduced to what a dream reads. */
export interface RecordedMessage {
  role: string;
  content: JsonObject[];
  timestamp: string | undefined;
}

export function recordedMessages(history: readonly GivenMessage[]): RecordedMessage[] {
  const blocks = history.flatMap(({ content }) => blocksOf(content));
  const memoryCalls = new Set(blocks.filter(({ name }) => name === 'memory').map(({ id }) => id));
  return history.flatMap(({ role, content, timestamp }) => {
    const kept = role === 'system' ? [] : blocksOf(content).flatMap((block) => essentials(block, memoryCalls));
    return kept.length > 0 ? { role, content: kept, timestamp: parseTime(timestamp) } : [];
  });
}

/** A message's key survives context editing, which empties old tool calls and results but keeps their ids. */
export function keyOf({ role, content }: RecordedMessage): string {
  return shortDigest(JSON.stringify([role, content.map((block) => block.text ?? block.id ?? block.tool_use_id)]));
}

export function isHuman({ role, content }: RecordedMessage): boolean {
  return role === 'user' && content.some(({ type }) => type === 'text');
}

export async function toLines(messages: RecordedMessage[], now: string): Promise<string> {
  const masking = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? maskAccountNumbers(value) : value;
  return (await redactData(messages))
    .map(({ timestamp = now, ...message }) => `${JSON.stringify({ ...message, timestamp }, masking)}\n`)
    .join('');
}

function essentials(block: JsonObject, memoryCalls: Set<unknown>): JsonObject[] {
  const type = asString(block.type) ?? '';
  if (type === 'text') return [{ type, text: block.text }];
  if (type.endsWith('tool_use')) return [{ type, id: block.id, name: block.name, input: block.input }];
  if (!type.endsWith('tool_result')) return [];
  // The memory tool's results are copies of notes, which would remain here after the notes were deleted.
  const content = memoryCalls.has(block.tool_use_id) ? '' : plainText(block.content);
  return [{ type, tool_use_id: block.tool_use_id, content, is_error: block.is_error }];
}
