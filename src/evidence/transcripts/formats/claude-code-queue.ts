import { blocksOf, plainText, roleOf, withPlainType } from './content.ts';
import { asObject, type JsonObject } from './format.ts';

const RECORDS_TO_LOOK_AHEAD = 2000;

/**
 * Whether an `enqueue` record is the only trace of what was typed mid-turn. A `remove` hands the text to the agent.
 * Newer releases then log an attachment, after the reply under way and its results; older ones log nothing.
 * Any other operation gives the text a record of its own, or means that it was never sent.
 */
export function isOnlyTrace(text: string, following: Iterable<JsonObject>): boolean {
  let [removed, awaitsResults, hadResults, seen] = [false, false, false, 0];
  let reply: JsonObject | undefined;
  for (const written of following) {
    const record = withPlainType(written);
    const message = asObject(record.message) ?? {};
    if (++seen > RECORDS_TO_LOOK_AHEAD || roleOf(asObject(record.attachment)?.type) === 'queued_command') return false;
    if (record.type === 'user' && plainText(message.content) === text) return false;
    if (!removed) {
      if (record.type !== 'queue-operation' || record.operation === 'enqueue') continue;
      if (record.operation !== 'remove') return false;
      removed = true;
    } else if (record.type === 'user') hadResults = true;
    else if (record.type === 'assistant') {
      if (reply && hadResults && (message.id === undefined || message.id !== reply.id)) return true;
      reply = message;
      awaitsResults ||= blocksOf(message.content).some(({ type }) => type === 'tool_use');
    }
  }
  return reply !== undefined && !awaitsResults;
}
