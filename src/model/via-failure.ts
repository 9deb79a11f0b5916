import { stripVTControlCharacters } from 'node:util';
import type { CommandResult } from './command.ts';
import { refusalIn } from './refusal.ts';
import type { Halt } from './transport.ts';

/** Claude Code's words for a stop reason, which are all that an old version or its plain text output gives. */
const STOP_REASONS: [RegExp, string][] = [
  [/^(?:API Error: )?Claude Code is unable to respond to this request/i, 'refusal'],
  [/^API Error: .{0,300}(?:usage policy|anthropic\.com\/legal\/aup)/i, 'refusal'],
  [/^(?:API Error: )?Claude's response exceeded the \d+ output token maximum/i, 'max_tokens'],
  [/^(?:API Error: 4\d\d .{0,100})?(?:prompt is too long|request too large)/i, 'model_context_window_exceeded'],
];

const NOT_FOUND = 'was not found or cannot be run';
const LOG_IN =
  'says that it is not logged in. Log in with it, then run again. Outside a terminal, Claude Code may need the token from `claude setup-token` in CLAUDE_CODE_OAUTH_TOKEN.';

/** The first match decides. */
const CAUSES: [RegExp, Halt['kind'], string][] = [
  [/is not recognized as an internal or external command/i, 'refused', `${NOT_FOUND}. Give its full path.`],
  [
    /not logged in|run \/login|invalid api key|(?:token|login|session) (?:has (?:been )?)?(?:expired|revoked)|authentication_error|failed to authenticate|does not meet scope requirement/i,
    'refused',
    LOG_IN,
  ],
  [
    /organization (?:has disabled Claude|does not have access)/i,
    'refused',
    "says that its organization does not allow this login. Ask the organization's administrator, or use ANTHROPIC_API_KEY.",
  ],
  [/credit balance is too low/i, 'refused', 'says that it has no credit. Add some, then run again.'],
  [
    /enterprise MCP config|managed-mcp\.json/i,
    'refused',
    'cannot use --strict-mcp-config beside an administrator\'s managed-mcp.json. Put --disallowedTools "mcp__*" in its place.',
  ],
  [
    /issue with the selected model/i,
    'refused',
    'says that the model does not exist or is not open to this login. Set another "model".',
  ],
  [/unknown option/i, 'refused', 'does not know one of its options. Update it, or correct the line.'],
];
const TOO_OLD =
  /does not support this model|version \S+ or newer is required|version_too_old|Claude Code \S+ needs an update/i;
/** Failures that pass by themselves. The first match decides. */
const PASSING: [RegExp, Halt['kind'], string][] = [
  [
    /(?:usage|rate)[ _]limit|hit your (?:\w+ )?limit|(?:hour|weekly) limit reached|out of extra usage|limiting requests|rejected \(429|overloaded/i,
    'busy',
    'says that it has reached a usage limit or is overloaded. Run again later.',
  ],
  [
    /unable to connect to API|connection error|request timed out|SSL certificate/i,
    'unavailable',
    'says that it could not reach the API. Check the network and any proxy, then run again.',
  ],
  [/API Error: 5\d\d/, 'unavailable', 'says that the API had a fault of its own. Run again later.'],
];

/** A line counts only if the prompt does not have it, since a command may repeat a prompt that holds the same words. */
export function stopReasonIn(output: string, prompt: string): string | undefined {
  const lines = stripVTControlCharacters(output)
    .split('\n')
    .map((line) => line.trim());
  return STOP_REASONS.find(([pattern]) => lines.some((line) => pattern.test(line) && !prompt.includes(line)))?.[1];
}

/** Halts are logged and the command's output may repeat the prompt, so the output is matched but never quoted. */
export function whyFailed(status: CommandResult['status'], output: string): Halt {
  const halt = (kind: Halt['kind'], text: string): Halt => ({ kind, message: `The --via command ${text}` });
  if (status === 'ENOENT')
    return halt('refused', 'needs a shell, and this system has none. Install one, or use ANTHROPIC_API_KEY.');
  if (status === 126 || status === 127 || status === 9009)
    return halt('refused', `${NOT_FOUND} (exit ${status}). Give its full path: cron has a short PATH.`);
  if (TOO_OLD.test(output)) {
    const version = /(\d{1,4}(?:\.\d{1,4}){1,2})\)? or (?:newer|higher|later)/.exec(output)?.[1];
    const needs = version ? `version ${version} or newer` : 'a newer version';
    const step = 'Update it (`claude update`), or set an older "model".';
    return halt('refused', `says that Claude Code is too old for the model, which needs ${needs}. ${step}`);
  }
  const known = CAUSES.find(([pattern]) => pattern.test(output));
  if (known) return halt(known[1], known[2]);
  const refusal = refusalIn(output);
  if (refusal) return halt('refused', `was refused. ${refusal.cause}. ${refusal.step}`);
  const passing = PASSING.find(([pattern]) => pattern.test(output));
  if (passing) return halt(passing[1], passing[2]);
  if (status === 0) return broken('reported an error');
  return broken(typeof status === 'number' ? `exited with code ${status}` : `ended with ${status}`);
}

export function broken(what: string): Halt {
  return { kind: 'unavailable', message: `The --via command ${what}. Pipe a short prompt into it by hand to see why.` };
}
