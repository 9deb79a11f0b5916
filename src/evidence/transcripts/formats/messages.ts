import { blocksOf, hidesWords, roleOf, speech, toolParts, withoutInjections, wrapsMessage } from './content.ts';
import { conversationOf, NO_DIALOGUE, unknownMessage } from './conversation.ts';
import { asString, type Format, type JsonObject, objectsIn, type Part } from './format.ts';
import { openAiCalls, openAiResult } from './openai.ts';
import { joinBlocks, typed } from './typed.ts';

const SPEAKERS = new Map<string | undefined, 'human' | 'agent'>([
  ['user', 'human'],
  ['human', 'human'],
  ['assistant', 'agent'],
]);
const TOOL = /^(?:tool|function)$/;

/** Reads `{role, content}` objects from the Messages API or OpenAI's, which differ only in tool calls. */
export const messages: Format = {
  name: 'Messages or OpenAI chat',

  recognises(record) {
    return listed(record).some((message) => typeof message.role === 'string' && 'content' in message);
  },

  read(record) {
    const read = listed(record)
      .map((message) => ({ parts: partsOf(message), timestamp: timeOf(message) ?? timeOf(record) }))
      .filter(({ parts }) => parts.length > 0);
    // A turn's id includes its message's index, so the unknown messages go last.
    const unknown = listed(record).filter(isUnknown).map(unknownMessage);
    return conversationOf([...read, ...unknown], 'records with no user or assistant text');
  },
};

function listed(record: JsonObject): JsonObject[] {
  return Array.isArray(record.messages) ? objectsIn(record.messages) : [record];
}

function isUnknown(message: JsonObject): boolean {
  const role = roleOf(message.role);
  if (role === undefined) return 'content' in message || wrapsMessage(message);
  if (SPEAKERS.get(role) === 'human') return hidesWords(message.content);
  return !SPEAKERS.has(role) && !TOOL.test(role) && !NO_DIALOGUE.test(role);
}

function partsOf(message: JsonObject): Part[] {
  const role = roleOf(message.role);
  if (TOOL.test(role ?? '')) return [openAiResult(message)];
  const speaker = SPEAKERS.get(role);
  if (!speaker) return [];
  const blocks = blocksOf(message.content).map((block) => {
    if (block.type !== 'text') return toolParts(block);
    const text = asString(block.text) ?? '';
    return speaker === 'human' ? typed(text) : speech(speaker, withoutInjections(text));
  });
  return joinBlocks(blocks)
    .concat(openAiCalls(message))
    .map((part) => (part.kind === 'call' ? { ...part, ofApplication: true } : part));
}

function timeOf(record: JsonObject): unknown {
  return record.timestamp ?? record.created_at ?? record.createdAt;
}
