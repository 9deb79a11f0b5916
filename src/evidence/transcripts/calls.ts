import { oneLine } from '../../text/wording.ts';
import type { JsonObject } from './formats/format.ts';

/** The facts about a tool call that decide how far its result is trusted. */
export interface Call {
  /**
   * - `world`: an observation.
   * - `fetched`: web or MCP content.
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
const FETCHES = /^mcp__|^(?:web|fetch|http|browse|scrape|crawl)|_(?:fetch|url|web|page)\b/i;
const FETCHING_COMMAND = /\b(?:curl|wget|gh (?:api|issue|pr|gist))\b(?![^\n|;]*(?:localhost|127\.0\.0\.1))/;
/** memdream's output only repeats notes and transcripts, so it must not count as evidence. */
const OUR_TOOLS = /^(?:mcp__)?memdream(?:__|\.)/;
const OUR_COMMAND = /\bmemdream +(?:search|why|report|review|log|run|check|undo|export)\b/;
const SUMMARY_INPUTS = ['command', 'file_path', 'path', 'url', 'pattern', 'query', 'summary', 'description', 'subject'];

export function describeCall(tool: string, input: JsonObject, known?: Call['source']): Call {
  const mainInput = SUMMARY_INPUTS.map((key) => input[key]).find((value) => typeof value === 'string');
  const argument = typeof mainInput === 'string' ? mainInput : JSON.stringify(input);
  // Cut between words, so that a secret is either whole, and redacted later, or absent.
  const summary = `${tool} ${oneLine(argument.length > 2000 ? argument.slice(0, 2000).replace(/\S{0,500}$/, '') : argument)}`;
  if (OUR_TOOLS.test(tool) || OUR_COMMAND.test(argument)) return { source: 'memory', summary };
  if (known) return { source: known, summary };
  if (REPORTS.test(tool)) return { source: 'agent', summary };
  if (ECHOES.test(tool) || /^(?:echo|printf) [^|;&$`]*$/.test(argument)) return { source: 'echo', summary };
  return { source: FETCHES.test(tool) || FETCHING_COMMAND.test(argument) ? 'fetched' : 'world', summary };
}
