import { branchTo } from './branch.ts';
import { hasOnlyHiddenWords, plainText, roleOf, speech } from './content.ts';
import { conversationOf, NO_DIALOGUE, unknownMessage } from './conversation.ts';
import { asObject, asString, type Format, type JsonObject, objectsIn, type Part } from './format.ts';
import { typed } from './typed.ts';

/** Other content types hold custom instructions, saved memories and reasoning. */
const SPOKEN = /^(?:multimodal_)?text$/;
const ECHOES = /^(?:bio|canmore)\b/;

/** The `conversations.json` of a ChatGPT data export: one record for each conversation, which is a tree. */
export const chatGptExport: Format = {
  name: 'ChatGPT export',
  isCumulative: true,

  recognises: (record) => asObject(record.mapping) !== undefined && ('current_node' in record || 'title' in record),

  read(conversation) {
    const messages = liveBranch(conversation).map((message, i, branch) => {
      const parts = partsOf(message, branch[i - 1]);
      if (!parts) return unknownMessage(message);
      return {
        parts,
        uuid: asString(message.id),
        session: asString(conversation.conversation_id ?? conversation.id),
        timestamp: message.create_time ?? conversation.create_time,
      };
    });
    return conversationOf(messages);
  },
};

function liveBranch({ mapping, current_node: leaf }: JsonObject): JsonObject[] {
  const nodes = asObject(mapping) ?? {};
  const nodeOf = (id: unknown): JsonObject | undefined => asObject(nodes[String(id)]);
  const timeOf = (node: JsonObject): number => Number(asObject(node.message)?.create_time ?? 0);
  const byTime = (a: JsonObject, b: JsonObject): number => timeOf(a) - timeOf(b);
  const last = nodeOf(leaf) ?? objectsIn(Object.values(nodes)).sort(byTime).at(-1);
  return objectsIn(branchTo(last, (node) => nodeOf(node.parent)).map((node) => node.message));
}

function partsOf(message: JsonObject, previous: JsonObject | undefined): Part[] | undefined {
  const role = roleOf(asObject(message.author)?.role);
  const content = asObject(message.content) ?? {};
  const text = plainText(content.parts ?? content.text ?? content.result);
  const tool = asString(message.recipient) ?? 'all';
  if (asObject(message.metadata)?.is_visually_hidden_from_conversation) return [];
  if (role === 'tool') return [{ kind: 'result', id: asString(previous?.id) ?? '', text, failed: false }];
  if (role === 'assistant' && tool !== 'all') {
    const source = ECHOES.test(tool) ? 'echo' : 'fetched';
    return [{ kind: 'call', id: asString(message.id) ?? '', tool, input: { query: text }, source }];
  }
  const [type, isHuman] = [roleOf(content.content_type) ?? '', role === 'user' || role === 'human'];
  if (!SPOKEN.test(type)) return isHuman && text.trim() !== '' && !type.endsWith('_context') ? undefined : [];
  // The parts of a multimodal message can be pictures, which have no `type`.
  if (isHuman) return type === 'text' && hasOnlyHiddenWords(content.parts ?? content.text) ? undefined : typed(text);
  if (role === 'assistant') return speech('agent', text);
  return NO_DIALOGUE.test(role ?? '') ? [] : undefined;
}
