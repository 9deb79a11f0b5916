import { parseTime } from '../time.ts';
import { codexToolParts } from './codex-tools.ts';
import {
  hasOnlyHiddenWords,
  plainText,
  recordsOfType,
  roleOf,
  speech,
  withPlainType,
  wrapsMessage,
} from './content.ts';
import { asObject, asString, type Format, type JsonObject, type Message, type Part, UNKNOWN_ROLE } from './format.ts';
import { type Harness, typed } from './typed.ts';

interface Thread {
  id: string;
  /** A subagent's work belongs to its parent's session. */
  session: string;
  began: number;
  isSubagent: boolean;
}

const RECORD_TYPE = /^(?:session_meta|event_msg|response_item|turn_context)$/;
const PROMPT_TYPES = new Set<unknown>(['user_message', 'usermessage']);
const CODEX: Harness = {
  tags: /^(?:user_(?:instructions|action|shell_command)|turn_aborted|subagent_notification|skill|hook_prompt|heartbeat|\w+_context)$/,
  prompts: /^# (?:AGENTS\.md instructions|Context from my IDE)/m,
};
/** Each runs to the last place where it can end, because a quoted file can contain the same words. */
const PREAMBLE =
  /^\s*# (?:(?:Context from my IDE|Files mentioned by)[\s\S]*\n## My request(?: for Codex)?:|AGENTS\.md instructions[\s\S]*<\/INSTRUCTIONS>)/;
const UUID = /^[\da-f]{8}-[\da-f]{4}-/;
/** A fork copies its parent's history at once, so records written this soon after its start are copies. */
const REPLAY_MS = 1000;

/** Reads Codex rollouts. Speech comes from events, because `response_item` copies contain injected text. */
export const codex: Format = {
  name: 'Codex',
  recognises: (record) => RECORD_TYPE.test(roleOf(record.type) ?? '') && asObject(record.payload) !== undefined,
  began: (record) => record.timestamp,
  follow() {
    const rollout = new Rollout();
    return (record) => rollout.read(withPlainType(record));
  },
};

/** A fork copies its ancestors' turns with new timestamps. Only the task id gives their real thread and time. */
class Rollout {
  /** The file's own thread comes first, followed by its ancestors. */
  readonly #threads: Thread[] = [];
  readonly #timesSaid = new Map<string, number>();
  #isFork = false;
  #hasEvents = false;
  #written = Number.NaN;
  #task: string | undefined;

  read(record: JsonObject): Message[] | string {
    const payload = withPlainType(asObject(record.payload) ?? {});
    if (record.type === 'session_meta') this.#addThread(payload, record.timestamp);
    if (record.type === 'turn_context' || payload.type === 'task_started') this.#beginTask(asString(payload.turn_id));

    const isEvent = record.type === 'event_msg';
    this.#hasEvents ||= isEvent;
    // A prompt's event precedes every reply, so a reply without one shows that this log's speech is not in events.
    if (payload.role === 'assistant' && !this.#hasEvents && !this.#isFork) return UNKNOWN_ROLE;
    const parts = isEvent ? spoken(payload) : record.type === 'response_item' ? codexToolParts(payload) : undefined;
    if (!parts) return hidesSpeech(record, payload) ? UNKNOWN_ROLE : recordsOfType(payload.type ?? record.type);
    const { thread, timestamp, mayBeHuman } = this.#originOf(record.timestamp);
    const [first] = parts;
    const isPrompt = isEvent && !(first?.kind === 'speech' && first.speaker === 'agent');
    if (!first || (isPrompt && !mayBeHuman)) return 'injected text';

    const scope = this.#task ?? this.#threads.at(-1)?.id;
    const place = first.kind === 'speech' ? this.#count(`${payload.type}:${first.text}`) : first.id;
    return [{ parts, uuid: scope && `${scope}:${place}`, session: thread?.session || undefined, timestamp }];
  }

  #addThread(meta: JsonObject, written: unknown): void {
    const id = asString(meta.id) ?? '';
    if (this.#threads.some((thread) => thread.id === id)) return;
    if (this.#threads.length === 0) this.#written = millisecondsOf(written);
    const spawn = asObject(asObject(asObject(meta.source)?.subagent)?.thread_spawn);
    this.#threads.push({
      id,
      session: asString(spawn?.parent_thread_id ?? meta.parent_thread_id) ?? id,
      began: timeInId(id) ?? millisecondsOf(meta.timestamp),
      isSubagent: asObject(meta.source) !== undefined || meta.thread_source === 'subagent',
    });
    this.#isFork ||= this.#threads.length > 1 || typeof meta.forked_from_id === 'string';
  }

  #beginTask(task: string | undefined): void {
    if (!task || !UUID.test(task) || task === this.#task) return;
    this.#task = task;
    this.#timesSaid.clear();
  }

  /** Repeats are counted per event type, so a message logged as both types gets one id and is read once. */
  #count(words: string): number {
    const times = this.#timesSaid.get(words) ?? 0;
    this.#timesSaid.set(words, times + 1);
    return times;
  }

  #originOf(written: unknown): { thread: Thread | undefined; timestamp: unknown; mayBeHuman: boolean } {
    const [own] = this.#threads;
    const asWritten = { thread: own, timestamp: written, mayBeHuman: !own?.isSubagent };
    if (!own || !this.#isFork) return asWritten;
    const began = timeInId(this.#task ?? '');
    if (began === undefined) {
      const root = this.#threads.at(-1);
      const isReplay = millisecondsOf(written) - this.#written < REPLAY_MS;
      return isReplay ? { ...asWritten, thread: root, timestamp: root?.began } : asWritten;
    }
    if (began >= own.began) return asWritten;
    const thread = this.#threads.find((ancestor) => ancestor.began <= began) ?? own;
    return { thread, timestamp: began, mayBeHuman: !thread.isSubagent };
  }
}

function spoken(event: JsonObject): Part[] | undefined {
  const { type, message, content } = itemOf(event);
  const words = message ?? content;
  if (words === undefined) return undefined;
  if (type === 'agent_message' || type === 'agentmessage') return speech('agent', plainText(words));
  if (!PROMPT_TYPES.has(type) || hasOnlyHiddenWords(words)) return undefined;
  return typed(plainText(words).replace(PREAMBLE, ''), CODEX);
}

function itemOf(event: JsonObject): JsonObject {
  return event.type === 'item_completed' ? withPlainType(asObject(event.item) ?? {}) : event;
}

/** Whether a record that gave no parts has speech under a type that is not known. */
function hidesSpeech(record: JsonObject, payload: JsonObject): boolean {
  if (!RECORD_TYPE.test(asString(record.type) ?? '')) return wrapsMessage(record) || spoken(payload) !== undefined;
  if (PROMPT_TYPES.has(itemOf(payload).type)) return true;
  return typeof payload.message === 'string' && /user|human|^agent.?message\W/.test(asString(payload.type) ?? '');
}

/** A version 7 UUID starts with the time at which it was made. */
function timeInId(id: string): number | undefined {
  return UUID.test(id) && id[14] === '7' ? Number.parseInt(id.slice(0, 13).replace('-', ''), 16) : undefined;
}

function millisecondsOf(timestamp: unknown): number {
  return Date.parse(parseTime(timestamp) ?? '');
}
