import { oneLine } from '../../text/wording.ts';
import { asString, type JsonObject, type Part } from './formats/format.ts';
import { callsOut, hasRemoteUrl, isOutsidePath, readsFromOutside } from './outside.ts';

/** The facts about a tool call that decide how far its result is trusted. */
export interface Call {
  /**
   * - `world`: an observation.
   * - `fetched`: text that anyone could have written, or the result of a tool that is not understood.
   * - `agent`: another agent's report.
   * - `echo`: the agent's own words handed back.
   * - `memory`: the notes themselves.
   */
  source: 'world' | 'fetched' | 'agent' | 'echo' | 'memory';
  /** The summary is unredacted transcript text, so cursors never store it. */
  summary?: string;
}

export type ToolCall = Omit<Extract<Part, { kind: 'call' }>, 'kind' | 'id'>;

/** The tool of a call that makes several calls, its `input.steps`, and has one result. No real tool's name has a space. */
export const SCRIPT = 'exec script';

const LEAST_TRUSTED_FIRST: Call['source'][] = ['memory', 'fetched', 'agent', 'echo', 'world'];
/** These tools only acknowledge a call, so they add no words to what a script's other calls print. */
const ACKNOWLEDGES = /^(?:apply_patch|update_plan)$/;
const REPORTS = /^(?:Task|Agent)$/;
/** These tools collect what a background command printed, and do not say which command it was. */
const LATER_OUTPUT = /^(?:(?:bash|task)_?output|write_stdin)$/i;
const ECHOES =
  /^(?:SendMessage|Task\w+|Todo\w+|Team\w+|\w+PlanMode|Skill|ToolSearch|AskUserQuestion|(?:Multi|Notebook)?Edit|Write)$/;
/** The tools with which coding agents run commands and read files. Their input decides their trust. */
const LOCAL_TOOLS =
  /^(?:kill(?:shell|bash)|(?:notebook)?read(?:_file)?|view(?:_image)?|grep(?:_files)?|glob|find|ls|list_dir|lsp|str_replace_\w+)$/i;
const SHELLS = /^(?:bash|powershell|(?:local_)?shell(?:_command)?|exec(?:_command)?)$/i;
/** Any other prefix names a service, whose `read` or `find` is not the agent's own. */
const OWN_PREFIX = /^(?:functions|container|default_api)\./;
/** An application's own tool is an observation only if every word of its name is known, and one names its records. */
const RECORD =
  /^(?:account|balance|booking|build|charge|clock|config(?:uration)?|customer|date|deploy(?:ment)?|inventory|invoice|order|payment|plan|price|pricing|quota|refund|reservation|setting|shipment|status|stock|subscription|time|tracking|usage|user|version)s?$/;
const LOOKUP = /^(?:get|look|up|lookup|check|list|find|fetch|read|query|show|current|by|for|id|info|details)$/;
const PATH_INPUTS = ['file_path', 'notebook_path', 'path', 'glob'];
/** memdream's output only repeats notes and transcripts, so it must not count as evidence. */
const OUR_TOOLS = /^(?:mcp__)?memdream(?:__|\.)/;
const OUR_COMMAND = /\bmemdream +(?:search|why|report|review|log|run|check|undo|export)\b/;
const STEPS_IN_SUMMARY = 5;
const SUMMARY_INPUTS = ['command', 'file_path', 'path', 'url', 'pattern', 'query', 'summary', 'description', 'subject'];

export function stepsOf(tool: string, input: JsonObject): ToolCall[] | undefined {
  return tool === SCRIPT && Array.isArray(input.steps) ? input.steps : undefined;
}

export function describeCall(call: ToolCall): Call {
  const steps = stepsOf(call.tool, call.input);
  if (!steps) return describeOne(call);
  const telling = steps.filter(({ tool }) => !ACKNOWLEDGES.test(tool));
  const calls = (telling.length > 0 ? telling : steps).map(describeOne);
  const source = LEAST_TRUSTED_FIRST.find((each) => calls.some((step) => step.source === each)) ?? 'fetched';
  return {
    source,
    summary: calls
      .slice(0, STEPS_IN_SUMMARY)
      .map(({ summary }) => summary)
      .join('; '),
  };
}

function describeOne({ tool, input, source: known, ofApplication }: ToolCall): Call {
  const mainInput = SUMMARY_INPUTS.map((key) => input[key]).find((value) => typeof value === 'string');
  const argument = typeof mainInput === 'string' ? mainInput : JSON.stringify(input);
  // Cut between words, so that a secret is either whole, and redacted later, or absent.
  const summary = `${tool} ${oneLine(argument.length > 2000 ? argument.slice(0, 2000).replace(/\S{0,500}$/, '') : argument)}`;
  if (OUR_TOOLS.test(tool) || OUR_COMMAND.test(argument)) return { source: 'memory', summary };
  if (known) return { source: known, summary };
  const name = tool.replace(OWN_PREFIX, '');
  if (LATER_OUTPUT.test(name)) return { source: 'fetched', summary };
  if (REPORTS.test(tool)) return { source: 'agent', summary };
  if (ECHOES.test(tool)) return { source: 'echo', summary };
  // A shell is judged by its command, so a call without one is not understood.
  const isUnderstood = SHELLS.test(name)
    ? commandIn(input) !== ''
    : LOCAL_TOOLS.test(name) || (ofApplication && looksUpRecords(name, input));
  if (isUnderstood && /^(?:echo|printf) [^|;&$`]*$/.test(argument)) return { source: 'echo', summary };
  return { source: isUnderstood && !reachesOutside(input) ? 'world' : 'fetched', summary };
}

function looksUpRecords(tool: string, input: JsonObject): boolean {
  const words = tool.split(/[_.-]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const named = words.filter((word) => !LOOKUP.test(word));
  return named.length > 0 && named.every((word) => RECORD.test(word)) && !hasRemoteUrl(JSON.stringify(input));
}

function commandIn(input: JsonObject): string {
  const words = [input.command ?? input.cmd].flat();
  return words.every((word) => typeof word === 'string') ? words.join(' ') : '';
}

function reachesOutside(input: JsonObject): boolean {
  const paths = PATH_INPUTS.flatMap((key) => asString(input[key]) ?? []);
  const code = asString(input.code ?? input.script) ?? '';
  return (
    paths.some((path) => isOutsidePath(path) || hasRemoteUrl(path)) ||
    readsFromOutside(commandIn(input)) ||
    callsOut(code)
  );
}
