import { type Call, SCRIPT, type ToolCall } from '../calls.ts';
import { isVendored } from '../outside.ts';
import { scanScript } from './codex-script.ts';
import { blocksOf, objectFrom, plainText, speech } from './content.ts';
import { asObject, asString, type JsonObject, objectsIn, type Part } from './format.ts';

const CALL = /^(?:function|custom_tool|local_shell)_call$/;
const SOURCES: [RegExp, Call['source']][] = [
  [/^(?:update_plan|(?:spawn|close|resume)_agent|send_(?:input|message)|request_user_input)$/, 'echo'],
  [/^wait_agent$/, 'agent'],
  [/__|_mcp_/, 'fetched'],
];
const OUTPUT_HEADER = /^(?:Command|Chunk ID|Exit code|Wall time): [\s\S]*?\nOutput:\n?/;
const SCRIPT_HEADER =
  /^Script (?:completed|failed|terminated|running with cell ID .*)(?:\n+Wall time.*)?(?:\n+Output:)?(?:\n+|$)/;
const FAILURE = /^(?:Process exited with code|Exit code:) (?!0\b)/m;
const MEMORY_FOLDER = /(?:^|[/\\])(?:memor(?:y|ies)|agent-memory(?:-local)?[/\\][^/\\]+)[/\\]?$/;
const RELATIVE_NOTE = /(?<=^|[\s'">])[\p{L}\p{N}_*][\p{L}\p{M}\p{N}_*./-]{0,200}\.md\b/gu;
const PATCHED_FILE = /^\*\*\* (?=(?:Add|Update|Delete) File: )/m;

/** The calls or the result in a `response_item`, with inputs under the names that other agents use. */
export function codexToolParts(item: JsonObject): Part[] | undefined {
  const [type, id] = [asString(item.type) ?? '', asString(item.call_id) ?? ''];
  if (type.endsWith('_call_output')) return answersIn(id, item.output) ?? [resultOf(id, item.output)];
  if (!CALL.test(type)) return undefined;

  const name = asString(item.name) ?? 'shell';
  const tool = [item.namespace, name].filter(Boolean).join('.');
  const given = item.arguments ?? item.input ?? item.action;
  const isScript = /^(?:functions\.)?exec$/i.test(tool.trim()) && typeof given === 'string' && !objectFrom(given);
  return (isScript ? [scriptOf(given)] : callsOf(tool, name, given)).map((call) => ({ kind: 'call', id, ...call }));
}

function scriptOf(script: string): ToolCall {
  const { calls, isComplete } = scanScript(script);
  const unknown: ToolCall = { tool: 'exec', input: { description: script }, source: 'fetched' };
  const steps = calls.flatMap(({ name, given }) => (given === undefined ? [] : callsOf(name, name, given)));
  const isUnderstood = isComplete && calls.every(({ given }) => given !== undefined);
  return { tool: SCRIPT, input: { steps: isUnderstood ? steps : [...steps, unknown] } };
}

function callsOf(tool: string, name: string, given: unknown): ToolCall[] {
  const isTorn = typeof given === 'string' && /^\s*\{\s*"/.test(given);
  const input = objectFrom(given) ?? (isTorn ? { description: given } : { command: given });
  const command = commandOf(input.cmd ?? input.command ?? input.input);
  const source = SOURCES.find(([names]) => names.test(tool) || names.test(name))?.[1];
  const files =
    source !== 'fetched' && command?.includes('*** Begin Patch') ? command.split(PATCHED_FILE).slice(1) : [];
  if (files.length > 0)
    return files.flatMap(editsOf).map((edit) => ({ tool: 'apply_patch', input: edit, source: 'echo' }));

  const workdir = asString(input.workdir) ?? '';
  // Relative note paths are made absolute, so that a command run inside the memory folder is recognised.
  const isInMemory = MEMORY_FOLDER.test(workdir);
  const placed = isInMemory
    ? command?.replace(RELATIVE_NOTE, (note) => `${workdir.replace(/[/\\]$/, '')}/${note}`)
    : command;
  // A command can print any file of its folder without naming it.
  const ofFolder = isInMemory || isVendored(workdir) ? 'fetched' : undefined;
  return [{ tool, input: command === undefined ? input : { command: placed }, source: source ?? ofFolder }];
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
  const [first = '', ...rest] = blocksOf(asObject(output)?.content ?? output).map((block) => plainText(block));
  const header = SCRIPT_HEADER.exec(first)?.[0];
  if (header === undefined) return { kind: 'result', id, ...outputOf(output) };
  const printed = [first.slice(header.length), ...rest].filter(Boolean).map(printedBy);
  const failed = header.startsWith('Script failed') || printed.some((each) => each.failed);
  return { kind: 'result', id, text: printed.map(({ text }) => text).join('\n'), failed };
}

/** A script often prints a command's whole result, which Codex turns into JSON. */
function printedBy(item: string): { text: string; failed: boolean } {
  const result = objectFrom(item);
  if (typeof result?.output !== 'string' || !('wall_time_seconds' in result || 'exit_code' in result))
    return outputOf(item);
  return { text: result.output, failed: Boolean(result.exit_code) };
}

function outputOf(output: unknown): { text: string; failed: boolean } {
  const wrapped = objectFrom(output);
  const exitCode = asObject(wrapped?.metadata)?.exit_code;
  if (exitCode !== undefined) return { text: plainText(wrapped?.output), failed: exitCode !== 0 };
  const text = plainText(asObject(output)?.content ?? output);
  const header = OUTPUT_HEADER.exec(text)?.[0] ?? '';
  return { text: text.slice(header.length), failed: FAILURE.test(header) };
}
