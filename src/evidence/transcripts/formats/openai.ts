import { objectFrom, plainText } from './content.ts';
import { asObject, asString, type JsonObject, objectsIn, type Part } from './format.ts';

/** Reads `tool_calls`, or the older `function_call`, whose result is matched by function name. */
export function openAiCalls({ tool_calls: calls, function_call: older }: JsonObject): Part[] {
  if (!calls && !older) return [];
  return objectsIn(Array.isArray(calls) ? calls : [older]).map((call) => {
    const called = asObject(call.function ?? call.custom) ?? call;
    const tool = asString(called.name) ?? 'tool';
    const given = called.arguments ?? called.input;
    return { kind: 'call', id: asString(call.id) ?? tool, tool, input: objectFrom(given) ?? { query: given } };
  });
}

export function openAiResult(message: JsonObject): Part {
  const id = asString(message.tool_call_id ?? message.name ?? message.tool_name) ?? '';
  const text = plainText(message.content) || (asObject(message.content) ? JSON.stringify(message.content) : '');
  return { kind: 'result', id, text, failed: false };
}
