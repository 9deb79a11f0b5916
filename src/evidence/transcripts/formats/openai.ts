import { objectFrom, plainText } from './content.ts';
import { asObject, asString, type JsonObject, objectsIn, type Part } from './format.ts';

/** The `tool_calls` of a Chat Completions message, or its older `function_call`, whose result goes by its name. */
export function openAiCalls({ tool_calls: calls, function_call: older }: JsonObject): Part[] {
  if (!calls && !older) return [];
  return objectsIn(Array.isArray(calls) ? calls : [older]).map((call) => {
    const called = asObject(call.function ?? call.custom) ?? call;
    const tool = asString(called.name) ?? 'tool';
    const given = called.arguments ?? called.input;
    return { kind: 'call', id: asString(call.id) ?? tool, tool, input: objectFrom(given) ?? { query: given } };
  });
}

/** A message of the role `tool` or `function`. */
export function openAiResult(message: JsonObject): Part {
  const id = asString(message.tool_call_id ?? message.name ?? message.tool_name) ?? '';
  const text = plainText(message.content) || (asObject(message.content) ? JSON.stringify(message.content) : '');
  return { kind: 'result', id, text, failed: false };
}
