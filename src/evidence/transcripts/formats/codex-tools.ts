import type { Call } from '../calls.ts';
import { objectFrom, plainText, speech } from './content.ts';
import { asObject, asString, type JsonObject, objectsIn, type Part } from './format.ts';

const CALL = /^(?:function|custom_tool|local_shell)_call$/;
const SOURCES: [RegExp, Call['source']][] = [
  [/^(?:update_plan|(?:spawn|close|resume)_agent|send_(?:input|message)|request_user_input)$/, 'echo'],
  [/^wait_agent$/, 'agent'],
  [/__|_mcp_/, 'fetched'],
];
const OUTPUT_HEADER = /^(?:Command|Chunk ID|Exit code|Wall time): [\s\S]*?\nOutput:\n?/;
const FAILURE = /^(?:Process exited with code|Exit code:) (?!0\b)/m;
const MEMORY_FOLDER = /[/\\]memor(?:y|ies)$/;
const RELATIVE_NOTE = /(?<=^|[\s'">])[\w*][\w*./-]{0,200}\.md\b/g;
const PATCHED_FILE = /^\*\*\* (?=(?:Add|Update|Delete) File: )/m;

/** The calls or the result in a `response_item`, with inputs under the names that other agents use. */
export function codexToolParts(item: JsonObject): Part[] | undefined {
  const [type, id] = [asString(item.type) ?? '', asString(item.call_id) ?? ''];
  if (type.endsWith('_call_output')) return answersIn(id, item.output) ?? [resultOf(id, item.output)];
  if (!CALL.test(type)) return undefined;

  const tool = [item.namespace, item.name ?? 'shell'].filter(Boolean).join('.');
  const given = item.arguments ?? item.input ?? item.action;
  const input = objectFrom(given) ?? { command: given };
  const command = commandOf(input.cmd ?? input.command ?? input.input);
  const files = command?.includes('*** Begin Patch') ? command.split(PATCHED_FILE).slice(1) : [];
  if (files.length > 0)
    return files
      .flatMap(editsOf)
      .map((edit) => ({ kind: 'call', id, tool: 'apply_patch', input: edit, source: 'echo' }));

  const source = SOURCES.find(([names]) => names.test(tool) || names.test(String(item.name)))?.[1];
  const workdir = asString(input.workdir) ?? '';
  // Relative note paths are made absolute, so that a command run inside the memory folder is recognised.
  const placed = MEMORY_FOLDER.test(workdir)
    ? command?.replace(RELATIVE_NOTE, (name) => `${workdir}/${name}`)
    : command;
  return [{ kind: 'call', id, tool, input: command === undefined ? input : { command: placed }, source }];
}

function commandOf(value: unknown): string | undefined {
  if (!Array.isArray(value)) return asString(value);
  return value.length === 3 && /^-l?c$|^-Command$/.test(String(value[1])) ? String(value[2]) : value.join(' ');
}

function editsOf(section: string): JsonObject[] {
  const [header = '', ...lines] = section.split(/\r?\n/);
  const path = header.slice(header.indexOf(': ') + 2).trim();
  const marked = (mark: string): string => lines.flatMap((line) => (line[0] === mark ? line.slice(1) : [])).join('\n');
  if (header.startsWith('Add')) return [{ path, content: marked('+') }];
  if (header.startsWith('Delete')) return [{ path }];
  const edit = { path, old_string: marked('-'), new_string: marked('+') };
  const movedTo = /^\*\*\* Move to: (.*)/m.exec(section)?.[1];
  return movedTo ? [edit, { path, new_path: movedTo.trim() }] : [edit];
}

/** Extracts the user's answers to `request_user_input`. `Reader` checks which tool asked the question. */
function answersIn(id: string, output: unknown): Part[] | undefined {
  const byQuestion = objectsIn(Object.values(asObject(objectFrom(output)?.answers) ?? {}));
  const said = byQuestion.flatMap(({ answers }) => speech('human', plainText(answers)));
  return said.length > 0 ? said.map((part) => ({ ...part, answers: id })) : undefined;
}

function resultOf(id: string, output: unknown): Part {
  const wrapped = objectFrom(output);
  const exitCode = asObject(wrapped?.metadata)?.exit_code;
  if (exitCode !== undefined) return { kind: 'result', id, text: plainText(wrapped?.output), failed: exitCode !== 0 };
  const text = plainText(asObject(output)?.content ?? output);
  const header = OUTPUT_HEADER.exec(text)?.[0] ?? '';
  return { kind: 'result', id, text: text.slice(header.length), failed: FAILURE.test(header) };
}
