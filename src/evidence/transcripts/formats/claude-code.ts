import { isOnlyTrace } from './claude-code-queue.ts';
import {
  blocksOf,
  hidesWords,
  plainText,
  recordsOfType,
  roleOf,
  speech,
  toolParts,
  withoutInjections,
  withPlainType,
  wrapsMessage,
} from './content.ts';
import { conversationOf, unknownMessage } from './conversation.ts';
import { asObject, asString, type Format, type JsonObject, type Part, UNKNOWN_ROLE } from './format.ts';
import { type Harness, joinBlocks, typed } from './typed.ts';

const NOTICES =
  /\[Request interrupted[^\]\n]{0,80}\]|^(?:Caveat: The messages below were generated|Read the output file to retrieve the).*/gm;
/** The line after a task's notification that says where its output is. */
const OUTPUT_PATH = /(<\/task-notification>)\r?\n.{0,80}\b(?:output|transcript)\b.{0,80} (?:\/|[A-Z]:\\)\S+$/gm;
const CLAUDE_CODE: Harness = {
  tags: /^(?:teammate-message|(?:task|bash|agent)-notification|(?:local-)?command-\w+|user-prompt-submit-hook|agent-message|cross-session-message)$/,
  unwrap: (text) => text.replace(NOTICES, ''),
  prompts:
    /^(?:Implement the following plan|This session is being continued from a previous|Another Claude session sent a message|The user wants to clarify these questions|Base directory for this skill:|\w+ hook feedback:)/m,
};
const HUMAN_ORIGINS = new Set([undefined, 'human', 'cli']);
const REJECTED_CALL =
  /^(?:The user doesn't want to proceed|Permission (?:for|to) [^\n]* (?:denied|rejected))[\s\S]*?the user said:\s*([\s\S]*?)(?:\n\nNote: The user's next message[\s\S]*)?$/;
const WITHOUT_SESSION = new Set(['summary', 'file-history-snapshot']);

export const claudeCode: Format = {
  name: 'Claude Code',

  recognises(record) {
    const type = roleOf(record.type);
    if (type === undefined || 'role' in record) return false;
    return (
      'sessionId' in record || WITHOUT_SESSION.has(type) || (/^(?:user|assistant)$/.test(type) && 'message' in record)
    );
  },

  read(written, following) {
    const record = withPlainType(written);
    const parts = queued(record, following) ?? partsOf(record);
    if (typeof parts === 'string') return parts;
    const isLost = record.type === 'user' && byHuman(record) && hidesWords(asObject(record.message)?.content);
    const message = {
      ...(isLost && unknownMessage(record)),
      parts,
      uuid: asString(record.uuid),
      session: asString(record.sessionId),
      timestamp: record.timestamp,
    };
    return conversationOf([message], record.type === 'assistant' ? 'thinking' : 'injected text');
  },
};

function partsOf(record: JsonObject): Part[] | string {
  const message = asObject(record.message);
  if (record.type === 'attachment') return typedMidTurn(record) ?? 'attachment records';
  if (record.type !== 'user' && record.type !== 'assistant')
    return wrapsMessage(record) ? UNKNOWN_ROLE : recordsOfType(record.type);
  if (record.isCompactSummary || record.isMeta) return 'injected text';
  if (message?.model === '<synthetic>' || record.isApiErrorMessage) return 'generated notices';

  const blocks = blocksOf(message?.content).map((block) => {
    const text = block.type === 'text' ? asString(block.text) : undefined;
    if (text === undefined) return withHiddenSpeech(record, toolParts(block));
    if (record.type === 'assistant') return speech('agent', text);
    return byHuman(record) ? prompt(text) : [];
  });
  return joinBlocks(blocks);
}

/** In a sidechain, the "user" is the parent agent. */
export function byHuman(source: JsonObject): boolean {
  return !source.isSidechain && !source.isMeta && HUMAN_ORIGINS.has(asString(asObject(source.origin)?.kind));
}

export function prompt(raw: string): Part[] {
  const text = raw.includes('<bash-') ? withoutInjections(raw).trim() : '';
  if (!/^<bash-(?:input>|std)/.test(text)) return typed(raw.replace(OUTPUT_PATH, '$1'), CLAUDE_CODE);
  const inside = (name: string): string => text.split(`<${name}>`)[1]?.split(`</${name}>`)[0] ?? '';
  const output = `${inside('bash-stdout')}\n${inside('bash-stderr')}`.trim();
  const shell: Part = text.startsWith('<bash-input>')
    ? { kind: 'call', id: 'shell', tool: 'Bash', input: { command: inside('bash-input') } }
    : { kind: 'result', id: 'shell', text: output, failed: false };
  // A command can print any tag, so only the text after the very last one can have been typed.
  const after = /^<\/bash-(?:input|stderr)>([\s\S]*)/.exec(text.slice(text.lastIndexOf('</bash-')))?.[1];
  return [shell, ...typed(after ?? '', CLAUDE_CODE)];
}

function queued(record: JsonObject, following: Iterable<JsonObject>): Part[] | undefined {
  if (record.type !== 'queue-operation' || record.operation !== 'enqueue') return undefined;
  const text = plainText(record.content);
  const parts = prompt(text);
  // Queue records do not name their author, and Claude Code queues its own notices in tags with hyphenated names.
  const isNotice = /^\s*<\w+-/.test(text) && !parts.some(({ kind }) => kind === 'speech');
  return parts.length > 0 && !isNotice && isOnlyTrace(text, following) ? parts : undefined;
}

function typedMidTurn(record: JsonObject): Part[] | undefined {
  const attachment = withPlainType(asObject(record.attachment) ?? {});
  if (attachment.type !== 'queued_command' || attachment.commandMode !== 'prompt') return undefined;
  return byHuman(record) && byHuman(attachment) ? prompt(plainText(attachment.prompt)) : [];
}

/** An answer to the agent's question, and the reason given for rejecting a call, arrive as tool results. */
function withHiddenSpeech(record: JsonObject, parts: Part[]): Part[] {
  const [part] = parts;
  if (part?.kind !== 'result') return parts;
  const closed: Part = { ...part, text: '', failed: false };
  const said = part.failed ? REJECTED_CALL.exec(part.text)?.[1] : undefined;
  if (said !== undefined) return [closed, ...typed(said, CLAUDE_CODE)];

  const { answers, annotations } = asObject(record.toolUseResult) ?? {};
  if (!asObject(answers)) return parts;
  const exchanges = Object.entries(answers as JsonObject).flatMap(([question, answer]) => [
    speech('agent', question),
    typed([answer].flat().join(', ')),
    typed(asString(asObject(asObject(annotations)?.[question])?.notes) ?? ''),
  ]);
  const inAnswer = (said: Part): Part => (said.kind === 'speech' ? { ...said, answers: part.id } : said);
  return joinBlocks([...exchanges.map((exchange) => exchange.map(inAnswer)), [closed]]);
}
