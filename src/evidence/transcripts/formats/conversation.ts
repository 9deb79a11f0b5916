import { type JsonObject, type Message, UNKNOWN_ROLE } from './format.ts';

/** Roles that carry an application's instructions. */
export const NO_DIALOGUE = /^(?:system|developer)$/;

/** Stands for a message whose role is not known, so that it is counted and reported. */
export function unknownMessage(message: JsonObject): Message {
  return { parts: [], unknownBytes: Buffer.byteLength(JSON.stringify(message)) };
}

/** Returns the messages of a record, or the reason to skip it if none of them has a part. */
export function conversationOf(messages: Message[], ifEmpty = 'empty conversations'): Message[] | string {
  if (messages.some(({ parts }) => parts.length > 0)) return messages;
  return messages.some(({ unknownBytes }) => unknownBytes) ? UNKNOWN_ROLE : ifEmpty;
}
