import { z } from 'zod';

const pair = z.tuple([z.string(), z.string()]);

/** One step of a session. The value of a tool step is a pair: the tool's argument and its result. */
export const step = z.union([
  z.strictObject({ human: z.string() }),
  z.strictObject({ agent: z.string() }),
  z.strictObject({ midturn: z.string() }),
  z.strictObject({ summary: z.string() }),
  z.strictObject({ bash: pair }),
  z.strictObject({ fail: pair }),
  z.strictObject({ read: pair }),
  z.strictObject({ fetch: pair }),
  z.strictObject({ edit: pair }),
  z.strictObject({ write: pair }),
  z.strictObject({ reject: pair }),
]);
export type Step = z.infer<typeof step>;

export interface Session {
  id: string;
  /** The day as YYYY-MM-DD. */
  date: string;
  /** How many minutes after 09:00 UTC the session starts. */
  minute?: number;
  format: 'claude-code' | 'messages';
  steps: Step[];
}

interface Call {
  name: string;
  input: Record<string, string>;
  result: string;
  failed?: boolean;
}

const STEP_MS = 40_000;
const REJECTED =
  "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n";
const CONTINUED = 'This session is being continued from a previous conversation that ran out of context. Summary:\n';

/** Renders the session as a JSONL log in the session's format. */
export function logOf({ id, date, minute = 0, format, steps }: Session): string {
  const start = Date.parse(`${date}T09:00:00Z`) + minute * 60_000;
  const records = steps.flatMap((step, i) => recordsOf(step, `toolu_${id}_${i}`));
  const lines = records.map((record, i) => {
    const timestamp = new Date(start + i * STEP_MS).toISOString();
    if (format === 'messages') return { ...record.message, timestamp };
    const parentUuid = i > 0 ? `${id}-${i - 1}` : null;
    return { parentUuid, uuid: `${id}-${i}`, sessionId: id, cwd: '/home/dev/app', timestamp, ...record };
  });
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** Renders the whole session as plain text, with each speaker named. */
export function dialogueOf({ date, steps }: Session): string {
  const lines = steps.map((step) => {
    if ('human' in step) return `user: ${step.human}`;
    if ('midturn' in step) return `user: ${step.midturn}`;
    if ('agent' in step) return `agent: ${step.agent}`;
    if ('summary' in step) return `automatic summary of earlier context: ${step.summary}`;
    const { name, input, result, failed } = callOf(step);
    return `tool call: ${name} ${JSON.stringify(input)}\ntool ${failed ? 'error' : 'result'}: ${result}`;
  });
  return `<session date="${date}">\n${lines.join('\n')}\n</session>`;
}

function recordsOf(step: Step, id: string): { message?: object; [field: string]: unknown }[] {
  const said = (role: string, content: unknown) => ({ type: role, message: { role, content } });
  if ('human' in step) return [said('user', step.human)];
  if ('agent' in step) return [said('assistant', [{ type: 'text', text: step.agent }])];
  if ('summary' in step) return [{ ...said('user', CONTINUED + step.summary), isCompactSummary: true }];
  if ('midturn' in step)
    return [
      { type: 'attachment', attachment: { type: 'queued_command', commandMode: 'prompt', prompt: step.midturn } },
    ];
  const { name, input, result, failed = false } = callOf(step);
  return [
    said('assistant', [{ type: 'tool_use', id, name, input }]),
    said('user', [{ type: 'tool_result', tool_use_id: id, content: result, is_error: failed }]),
  ];
}

function callOf(step: Step): Call {
  const [kind, [argument, text]] = Object.entries(step)[0] as [string, [string, string]];
  const shell = { name: 'Bash', input: { command: argument } };
  const numbered = text.replace(/^/gm, (_, at: number) => `${text.slice(0, at).split('\n').length}\t`);
  const calls: Record<string, Call> = {
    bash: { ...shell, result: text },
    fail: { ...shell, result: text, failed: true },
    reject: { ...shell, result: REJECTED + text, failed: true },
    read: { name: 'Read', input: { file_path: argument }, result: numbered },
    fetch: { name: 'WebFetch', input: { url: argument }, result: text },
    edit: { name: 'Edit', input: { file_path: argument, new_string: text }, result: `${argument} has been updated.` },
    write: { name: 'Write', input: { file_path: argument, content: text }, result: `File created at: ${argument}` },
  };
  return calls[kind] as Call;
}
