import { gzipSync } from 'node:zlib';
import { jsonl } from './read.ts';

/** A conversation is `{ id, turns: [{ speaker, text, time }] }`, with a human and an agent for speakers. */
const roleOf = ({ speaker }) => (speaker === 'human' ? 'user' : 'assistant');

function rollout(eventOf) {
  return ({ id, turns }) =>
    jsonl([
      { timestamp: turns[0].time, type: 'session_meta', payload: { id, cwd: '/app', source: 'cli' } },
      ...turns.flatMap((turn) => [
        { timestamp: turn.time, type: 'event_msg', payload: eventOf(turn) },
        {
          timestamp: turn.time,
          type: 'response_item',
          payload: { type: 'message', role: roleOf(turn), content: [{ type: 'input_text', text: turn.text }] },
        },
      ]),
    ]);
}

function piSession(prefix) {
  return ({ id, turns }) =>
    jsonl([
      { type: 'session', id, cwd: '/app' },
      ...turns.map((turn, i) => ({
        type: 'message',
        id: `e${i}`,
        timestamp: turn.time,
        message: {
          role: roleOf(turn),
          content: [{ type: 'text', text: (turn.speaker === 'human' ? prefix : '') + turn.text }],
        },
      })),
    ]);
}

function openAiChat({ turns }) {
  return jsonl([
    { role: 'developer', content: 'Be brief.' },
    ...turns.map((turn) => ({ role: roleOf(turn), content: turn.text, timestamp: turn.time })),
  ]);
}

export function claudeConversation({ id, turns }) {
  const messages = turns.map(({ speaker, text, time }, i) => ({
    uuid: `${id}-${i}`,
    parent_message_uuid: `${id}-${i - 1}`,
    sender: speaker === 'human' ? 'human' : 'assistant',
    created_at: time,
    text,
    content: [{ type: 'text', text }],
  }));
  return { uuid: id, name: 'Chat', chat_messages: messages };
}

export function chatGptConversation({ id, turns }) {
  const nodes = turns.map((turn, i) => ({
    parent: `${id}-${i - 1}`,
    message: {
      id: `${id}-${i}`,
      author: { role: roleOf(turn) },
      create_time: Date.parse(turn.time) / 1000,
      content: { content_type: 'text', parts: [turn.text] },
    },
  }));
  const mapping = Object.fromEntries(nodes.map((node) => [node.message.id, node]));
  return { id, title: 'Chat', mapping, current_node: `${id}-${turns.length - 1}` };
}

const labelled =
  (label) =>
  ({ turns }) =>
    turns.map((turn) => `${label(turn)}${turn.text}\n\n`).join('');
const fileEach = (ending, write) => (conversations) =>
  Object.fromEntries(conversations.map((conversation) => [conversation.id + ending, write(conversation)]));
const exported = (write) => (conversations) => ({
  'conversations.json': JSON.stringify(conversations.map(write)),
  'users.json': '[{"full_name": "Ann"}]',
  'message_feedback.json': '[{"rating": "thumbsUp"}]',
});

/** By format: from conversations to files. */
export const WRITERS = {
  Codex: fileEach(
    '.jsonl',
    rollout(({ speaker, text }) => ({ type: speaker === 'human' ? 'user_message' : 'agent_message', message: text })),
  ),
  'newer Codex': fileEach(
    '.jsonl',
    rollout(({ speaker, text }) => ({
      type: 'item_completed',
      item: { type: speaker === 'human' ? 'UserMessage' : 'AgentMessage', content: [{ type: 'text', text }] },
    })),
  ),
  pi: fileEach('.jsonl', piSession('')),
  OpenClaw: fileEach('.jsonl.reset.2026-12-01T04-00-00.000Z', piSession('[Mon 2026-11-09 10:12 UTC] ')),
  OpenAI: fileEach('.jsonl', openAiChat),
  gzip: fileEach('.jsonl.gz', (conversation) => gzipSync(openAiChat(conversation))),
  'claude.ai': exported(claudeConversation),
  ChatGPT: exported(chatGptConversation),
  text: fileEach(
    '.txt',
    labelled((turn) => `[${turn.time}] ${roleOf(turn)}: `),
  ),
  Markdown: fileEach(
    '.md',
    labelled((turn) => `## ${roleOf(turn)} (${turn.time})\n\n`),
  ),
};

/** A human and an agent in turn, a minute apart. */
export function conversation(id, ...texts) {
  const timeOf = (i) => new Date(Date.UTC(2026, 10, 10, 12, i)).toISOString();
  return { id, turns: texts.map((text, i) => ({ speaker: i % 2 ? 'agent' : 'human', text, time: timeOf(i) })) };
}
