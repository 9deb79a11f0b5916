import type { Call } from '../calls.ts';
import { blocksOf, hasOnlyHiddenWords, plainText, recordsOfType, roleOf, speech, wrapsMessage } from './content.ts';
import { asObject, asString, type Format, type JsonObject, objectsIn, type Part, UNKNOWN_ROLE } from './format.ts';
import { type Harness, typed } from './typed.ts';

const PROMPTS =
  /^(?:\[(?:OpenClaw\b|cron:|Inter-session message|Subagent (?:Context|Task)|Bootstrap pending|Internal task|System Message|Startup context|Queued announce)|OpenClaw runtime context|Read HEARTBEAT\.md|A new session was started via|Pre-compaction memory flush|A scheduled reminder has been triggered|The conversation history before this point was compacted)/m;
/** What OpenClaw puts before a message: its date and channel, blocks of metadata or history, and system events. */
const ENVELOPE =
  /^(?:\[[^\]\n]{0,200}\d{4}-\d\d-\d\d[\sT]\d\d:\d\d[^\]\n]{0,40}\]|[^\n]{1,80} \(untrusted[^)\n]*\):\r?\n```\w*\r?\n[\s\S]*?\n```|System(?: \(untrusted\))?: \[[^\n]*(?:\nSystem(?: \(untrusted\))?:[^\n]*)*|\[Chat messages since your last reply[\s\S]*?\[Current message[^\]\n]*\]|\[(?:media attached|Queued messages)[^\n]*)\s*/;
/** Marks other people's words. Such a block has no clear end, so all text after its start is dropped. */
const UNTRUSTED_REST =
  /^(?:Untrusted context \(|[^\n]{1,80} \(untrusted[^)\n]*\):|\[message_id: |\[Chat messages since)[\s\S]*/m;
const HEARTBEAT = /^\[OpenClaw heartbeat poll\][ \t\r]*$/gm;
const OPENCLAW: Harness = {
  tags: /^(?:skill|file|relevant-memories|active_memory_plugin|OPENCLAW\w*)$/,
  unwrap: withoutEnvelope,
  prompts: PROMPTS,
};
const SOURCES: [RegExp, Call['source']][] = [
  [/^memory_(?:search|get)$/, 'memory'],
  [/^(?:edit|write|apply_patch|message)$/, 'echo'],
  [/^(?:sessions_\w+|subagents?)$/, 'agent'],
];

export const pi: Format = {
  name: 'pi and OpenClaw',

  /** A log whose first line is missing or torn is known by its messages. */
  recognises(record) {
    const type = roleOf(record.type);
    if (type === 'session') return 'id' in record && 'cwd' in record;
    return type === 'message' && typeof asObject(record.message)?.role === 'string';
  },

  read(record) {
    if (roleOf(record.type) !== 'message') return wrapsMessage(record) ? UNKNOWN_ROLE : recordsOfType(record.type);
    const message = asObject(record.message) ?? {};
    const parts = partsOf(message);
    if (!parts) return UNKNOWN_ROLE;
    if (parts.length === 0) return roleOf(message.role) === 'assistant' ? 'thinking' : 'injected text';
    const timestamp = record.timestamp ?? message.timestamp;
    // Entry ids are short, and missing in older releases. The timestamp survives branching and archiving.
    return [{ parts, uuid: timestamp ? `${record.id}:${timestamp}` : undefined, timestamp }];
  },
};

function partsOf(message: JsonObject): Part[] | undefined {
  switch (roleOf(message.role)) {
    case 'user': {
      if (hasOnlyHiddenWords(message.content)) return undefined;
      const sender = asObject(message.provenance)?.kind ?? 'external_user';
      return sender === 'external_user' ? typed(plainText(message.content), OPENCLAW) : [];
    }
    case 'assistant':
      // OpenClaw logs what it delivered to a channel as a second reply.
      return message.model === 'delivery-mirror' ? [] : blocksOf(message.content).flatMap(replied);
    case 'toolresult': {
      const id = asString(message.toolCallId) ?? '';
      return [{ kind: 'result', id, text: plainText(message.content), failed: message.isError === true }];
    }
    case 'bashexecution':
      return [
        { kind: 'call', id: 'shell', tool: 'bash', input: { command: message.command } },
        { kind: 'result', id: 'shell', text: plainText(message.output), failed: Boolean(message.exitCode) },
      ];
    default:
      return /^(?:system|custom|hookMessage|\w+Summary)$/i.test(String(message.role)) ? [] : undefined;
  }
}

function withoutEnvelope(raw: string): string {
  let text = raw;
  // One of OpenClaw's own prompts can start like an envelope.
  while (text.slice(0, 100).replace(HEARTBEAT, '').search(PROMPTS) !== 0) {
    const envelope = ENVELOPE.exec(text)?.[0];
    if (!envelope) return text.replace(UNTRUSTED_REST, '').replace(HEARTBEAT, '');
    text = text.slice(envelope.length);
  }
  return text;
}

function replied(block: JsonObject): Part[] {
  if (block.type === 'text')
    return speech('agent', plainText(block.text).replace(/^\s*(?:HEARTBEAT_OK|NO_REPLY)\s*$/, ''));
  if (block.type !== 'toolcall') return [];
  const tool = asString(block.name) ?? 'tool';
  const given = asObject(block.arguments) ?? {};
  const edits = objectsIn(Array.isArray(given.edits) ? given.edits : [given])
    .filter((edit) => 'newText' in edit)
    .map((edit) => ({ old_string: edit.oldText, new_string: edit.newText }));
  const source = SOURCES.find(([names]) => names.test(tool))?.[1];
  return [{ kind: 'call', id: asString(block.id) ?? '', tool, input: edits[0] ? { ...given, edits } : given, source }];
}
