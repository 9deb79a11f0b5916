import { isOnlyTrace } from './claude-code-queue.ts';
import { blocksOf, plainText, recordsOfType, speech, toolParts, withoutInjections } from './content.ts';
import { asObject, asString, type Format, type JsonObject, type Part } from './format.ts';

const INJECTED =
  /^(?:<(?:teammate-message|task-notification|local-command-\w+|user-prompt-submit-hook|agent-message|cross-session-message)\b|\[Request interrupted|Implement the following plan|This session is being continued from a previous|Caveat: The messages below were generated|Another Claude session sent a message|The user wants to clarify these questions)/;
const RELAYED = /<(teammate-message|task-notification)\b[\s\S]*?<\/\1>/g;
const HUMAN_ORIGINS = new Set([undefined, 'human', 'cli']);
const REJECTED_CALL =
  /^(?:The user doesn't want to proceed|Permission (?:for|to) [^\n]* (?:denied|rejected))[\s\S]*?the user said:\s*([\s\S]*?)(?:\n\nNote: The user's next message[\s\S]*)?$/;
const WITHOUT_SESSION = new Set(['summary', 'file-history-snapshot']);

export const claudeCode: Format = {
  name: 'Claude Code',

  recognises(record) {
    const type = asString(record.type);
    if (type === undefined || 'role' in record) return false;
    return (
      'sessionId' in record || WITHOUT_SESSION.has(type) || (/^(?:user|assistant)$/.test(type) && 'message' in record)
    );
  },

  read(record, following) {
    const parts = queued(record, following) ?? partsOf(record);
    if (typeof parts === 'string') return parts;
    if (parts.length === 0) return record.type === 'assistant' ? 'thinking' : 'injected text';
    return [{ parts, uuid: asString(record.uuid), session: asString(record.sessionId), timestamp: record.timestamp }];
  },
};

function partsOf(record: JsonObject): Part[] | string {
  const message = asObject(record.message);
  if (record.type === 'attachment') return typedMidTurn(record) ?? 'attachment records';
  if (record.type !== 'user' && record.type !== 'assistant') return recordsOfType(record.type);
  if (record.isCompactSummary || record.isMeta) return 'injected text';
  if (message?.model === '<synthetic>' || record.isApiErrorMessage) return 'generated notices';

  return blocksOf(message?.content).flatMap((block) => {
    const text = block.type === 'text' ? asString(block.text) : undefined;
    if (text === undefined) return toolParts(block).flatMap((part) => withHiddenSpeech(record, part));
    if (record.type === 'assistant') return speech('agent', text);
    return byHuman(record) ? typed(text) : [];
  });
}

/** In a sidechain, the "user" is the parent agent. */
function byHuman(source: JsonObject): boolean {
  return !source.isSidechain && !source.isMeta && HUMAN_ORIGINS.has(asString(asObject(source.origin)?.kind));
}

function typed(raw: string): Part[] {
  const text = withoutInjections(raw).trim();
  const tag = (name: string): string => new RegExp(`<${name}>([\\s\\S]*?)</${name}>`).exec(text)?.[1] ?? '';
  if (INJECTED.test(text)) return [];
  if (text.startsWith('<command-')) return speech('human', tag('command-args'));
  if (text.startsWith('<bash-input>'))
    return [{ kind: 'call', id: 'shell', tool: 'Bash', input: { command: tag('bash-input') } }];
  if (text.startsWith('<bash-std')) {
    const output = `${tag('bash-stdout')}\n${tag('bash-stderr')}`.trim();
    return [{ kind: 'result', id: 'shell', text: output, failed: false }];
  }
  return speech('human', text.replace(RELAYED, ''));
}

function queued(record: JsonObject, following: Iterable<JsonObject>): Part[] | undefined {
  if (record.type !== 'queue-operation' || record.operation !== 'enqueue') return undefined;
  const text = plainText(record.content);
  // Queue records do not name their author, so text that starts with a tag is treated as injected.
  const parts = text.trimStart().startsWith('<') ? [] : typed(text);
  return parts.length > 0 && isOnlyTrace(text, following) ? parts : undefined;
}

function typedMidTurn(record: JsonObject): Part[] | undefined {
  const attachment = asObject(record.attachment);
  if (attachment?.type !== 'queued_command' || attachment.commandMode !== 'prompt') return undefined;
  return byHuman(record) && byHuman(attachment) ? typed(plainText(attachment.prompt)) : [];
}

/** An answer to the agent's question, and the reason given for rejecting a call, arrive as tool results. */
function withHiddenSpeech(record: JsonObject, part: Part): Part[] {
  if (part.kind !== 'result') return [part];
  const closed: Part = { ...part, text: '', failed: false };
  const said = part.failed ? REJECTED_CALL.exec(part.text)?.[1] : undefined;
  if (said !== undefined) return [closed, ...(INJECTED.test(said) ? [] : speech('human', said))];

  const { answers, annotations } = asObject(record.toolUseResult) ?? {};
  if (!asObject(answers)) return [part];
  const exchanges = Object.entries(answers as JsonObject).flatMap(([question, answer]) => [
    ...speech('agent', question),
    ...speech('human', [answer].flat().join(', ')),
    ...speech('human', asString(asObject(asObject(annotations)?.[question])?.notes) ?? ''),
  ]);
  return [...exchanges.map((exchange) => ({ ...exchange, answers: part.id })), closed];
}
