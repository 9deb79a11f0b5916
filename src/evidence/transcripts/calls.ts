import { oneLine } from '../../text/wording.ts';
import { asString, type JsonObject, type Part } from './formats/format.ts';
import { callsOut, hasRemoteUrl, isVendored, readsFromOutside } from './outside.ts';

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

const REPORTS = /^(?:Task|Agent|TaskOutput)$/;
const ECHOES =
  /^(?:SendMessage|Task\w+|Todo\w+|Team\w+|\w+PlanMode|Skill|ToolSearch|AskUserQuestion|(?:Multi|Notebook)?Edit|Write)$/;
/** The tools with which coding agents run commands and read files. Their input decides their trust. */
const LOCAL_TOOLS =
  /^(?:\w+\.)?(?:bash(?:_?output)?|powershell|(?:local_)?shell(?:_command)?|exec(?:_command)?|write_stdin|process|kill(?:shell|bash)|(?:notebook)?read(?:_file)?|view(?:_image)?|grep(?:_files)?|glob|find|ls|list_dir|lsp|str_replace_\w+)$/i;
/** An application's own tool is taken for an observation, unless its name says that it brings in others' words. */
const FETCHES =
  /^mcp__|^search$|(?:^|[\W_])(?:web\w*|fetch\w*|https?|brows\w+|scrape|crawl|download|urls?|pages?|[eg]?mails?|inbox|imap|messages?|sms|slack|comments?|posts|tweets?|rss|feeds?|news)(?:$|[\W_])/i;
const PATH_INPUTS = ['file_path', 'notebook_path', 'path', 'glob'];
/** memdream's output only repeats notes and transcripts, so it must not count as evidence. */
const OUR_TOOLS = /^(?:mcp__)?memdream(?:__|\.)/;
const OUR_COMMAND = /\bmemdream +(?:search|why|report|review|log|run|check|undo|export)\b/;
const SUMMARY_INPUTS = ['command', 'file_path', 'path', 'url', 'pattern', 'query', 'summary', 'description', 'subject'];

export function describeCall({ tool, input, source: known, ofApplication }: Extract<Part, { kind: 'call' }>): Call {
  const mainInput = SUMMARY_INPUTS.map((key) => input[key]).find((value) => typeof value === 'string');
  const argument = typeof mainInput === 'string' ? mainInput : JSON.stringify(input);
  // Cut between words, so that a secret is either whole, and redacted later, or absent.
  const summary = `${tool} ${oneLine(argument.length > 2000 ? argument.slice(0, 2000).replace(/\S{0,500}$/, '') : argument)}`;
  if (OUR_TOOLS.test(tool) || OUR_COMMAND.test(argument)) return { source: 'memory', summary };
  if (known) return { source: known, summary };
  if (REPORTS.test(tool)) return { source: 'agent', summary };
  if (ECHOES.test(tool) || /^(?:echo|printf) [^|;&$`]*$/.test(argument)) return { source: 'echo', summary };
  const isUnderstood = LOCAL_TOOLS.test(tool) || (ofApplication && !isFetchingTool(tool, input));
  return { source: isUnderstood && !reachesOutside(input) ? 'world' : 'fetched', summary };
}

function isFetchingTool(tool: string, input: JsonObject): boolean {
  return FETCHES.test(tool.replace(/(?<=[a-z])(?=[A-Z])/g, '_')) || hasRemoteUrl(JSON.stringify(input));
}

function reachesOutside(input: JsonObject): boolean {
  const paths = PATH_INPUTS.flatMap((key) => asString(input[key]) ?? []);
  const command = asString(input.command ?? input.cmd ?? input.chars) ?? '';
  const code = asString(input.code ?? input.script) ?? '';
  return paths.some((path) => isVendored(path) || hasRemoteUrl(path)) || readsFromOutside(command) || callsOut(code);
}
