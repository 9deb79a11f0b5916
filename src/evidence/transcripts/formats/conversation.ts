import { type Message, type Part, UNKNOWN_ROLE } from './format.ts';
import { outsideText } from './typed.ts';

/** The text of a message whose role is not known. */
export interface UnknownSpeech {
  role: string | undefined;
  text: string;
}

/** Roles that carry an application's instructions. */
export const NO_DIALOGUE = /^(?:system|developer)$/;

/**
 * Returns the messages of an export's conversation, or the reason to skip it. A conversation is one record and can be
 * skipped only as a whole, so beside known speakers an unknown one is kept as outside text, under the name of its role.
 */
export function conversationOf(
  messages: (Omit<Message, 'parts'> & { parts: Part[] | UnknownSpeech })[],
): Message[] | string {
  if (!messages.some(({ parts }) => Array.isArray(parts) && parts.length > 0)) {
    return messages.every(({ parts }) => Array.isArray(parts)) ? 'empty conversations' : UNKNOWN_ROLE;
  }
  return messages.map(({ parts, ...message }) => ({ ...message, parts: Array.isArray(parts) ? parts : named(parts) }));
}

function named({ role, text }: UnknownSpeech): Part[] {
  return text.trim() === '' ? [] : outsideText(`${role ?? 'unknown'}: ${text}`);
}
