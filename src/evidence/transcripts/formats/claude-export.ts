import { compareText } from '../../../text/lists.ts';
import { parseTime } from '../time.ts';
import { branchTo } from './branch.ts';
import { blocksOf, hidesWords, plainText, roleOf, speech, toolParts } from './content.ts';
import { conversationOf, NO_DIALOGUE, unknownMessage } from './conversation.ts';
import { asString, type Format, type JsonObject, objectsIn, type Part } from './format.ts';
import { joinBlocks, typed } from './typed.ts';

const HUMAN = /^(?:human|user)$/;

/** The `conversations.json` of a claude.ai data export: one record for each conversation. */
export const claudeExport: Format = {
  name: 'claude.ai export',
  isCumulative: true,

  recognises: (record) => Array.isArray(record.chat_messages),

  read(conversation) {
    const messages = liveBranch(conversation).map((message) => {
      const parts = partsOf(message);
      if (!parts) return unknownMessage(message);
      return {
        ...(losesSpeech(message) && unknownMessage(message)),
        parts,
        uuid: asString(message.uuid),
        session: asString(conversation.uuid),
        timestamp: message.created_at ?? conversation.created_at,
      };
    });
    return conversationOf(messages);
  },
};

/** Older exports have no parent ids. Most exports name no leaf, so the latest message is used. */
function liveBranch({ chat_messages: listed, current_leaf_message_uuid: leaf }: JsonObject): JsonObject[] {
  const messages = objectsIn(Array.isArray(listed) ? listed : []);
  const byId = new Map(messages.filter(({ uuid }) => uuid).map((message) => [message.uuid, message]));
  const parentOf = (message: JsonObject): JsonObject | undefined => byId.get(message.parent_message_uuid);
  if (!messages.some(parentOf)) return messages;
  const parents = new Set(messages.map(parentOf));
  const leaves = messages
    .filter((message) => !parents.has(message))
    .sort((a, b) => compareText(parseTime(a.created_at) ?? '', parseTime(b.created_at) ?? ''));
  return branchTo(byId.get(leaf) ?? leaves.at(-1), parentOf);
}

/** Blocks are preferred to `text`, which includes thinking. Attachments are not the user's words. */
function partsOf({ sender, content, text }: JsonObject): Part[] | undefined {
  const role = roleOf(sender);
  if (NO_DIALOGUE.test(role ?? '')) return [];
  if (!HUMAN.test(role ?? '') && role !== 'assistant') return undefined;
  const blocks = blocksOf(content);
  const parts = (blocks.length > 0 ? blocks : blocksOf(text)).map((block) => {
    if (block.type === 'text')
      return role === 'assistant' ? speech('agent', plainText(block.text)) : typed(plainText(block.text));
    // A connector can have any name in an export, so every result is treated as fetched content.
    return toolParts(block).map((part): Part => (part.kind === 'call' ? { ...part, source: 'fetched' } : part));
  });
  return joinBlocks(parts);
}

function losesSpeech({ sender, content, text }: JsonObject): boolean {
  return HUMAN.test(roleOf(sender) ?? '') && hidesWords(content ?? text);
}
