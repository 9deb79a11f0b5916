import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../src/text/digest.ts';
import type { Prose } from './prose.ts';

export const OBJECTION = 'No, that changed last week';

const DAY_MS = 86_400_000;
const CALLS_A_TASK = 12;

interface Session {
  id: string;
  start: number;
  bytes: number;
  /** Whether the first turn objects to a note, which the loopback model then reports as a suspect. */
  objects?: boolean;
}

/** Writes logs of equal size, a day apart. The first makes a note a suspect, so a dream searches all the logs again. */
export function writeLogs(dir: string, prose: Prose, files: number, bytes: number): void {
  for (let i = 0; i < files; i++) {
    const start = Date.parse('2025-01-01T09:00:00Z') + i * DAY_MS;
    writeLog(dir, prose, { id: `session-${i}`, start, bytes: bytes / files, objects: i === 0 });
  }
}

/** Writes a Claude Code log with a typical mix: 1% dialogue, over half tool results and a fifth progress records. */
export function writeLog(dir: string, prose: Prose, { id, start, bytes, objects }: Session): string {
  const path = join(dir, `${id}.jsonl`);
  const uuid = (n: number): string => digest(`${id} ${n}`).slice(0, 36);
  const common = { isSidechain: false, userType: 'external', cwd: '/srv/shop', sessionId: id, gitBranch: 'main' };
  let records = 0;
  const line = (record: object): string => {
    const timestamp = new Date(start + ++records * 1003).toISOString();
    return `${JSON.stringify({ parentUuid: uuid(records - 1), ...common, ...record, uuid: uuid(records), timestamp })}\n`;
  };
  mkdirSync(dir, { recursive: true });
  for (let written = 0; written < bytes; ) {
    const request = objects && written === 0 ? `${OBJECTION}.` : prose.text(200);
    const calls = Array.from({ length: CALLS_A_TASK }, (_, i) =>
      toolUse(prose, `toolu_${uuid(records + i).slice(0, 24)}`),
    );
    const task = [user(request), ...calls.flat(), assistant({ type: 'text', text: prose.text(1200) })];
    const text = Buffer.from(task.map(line).join(''));
    appendFileSync(path, text);
    written += text.length;
  }
  return path;
}

function toolUse(prose: Prose, id: string): object[] {
  const { random } = prose;
  const output = prose.code(random.below(10) === 0 ? 5000 + random.below(20_000) : 50 + random.below(2500));
  const call = random.pick([
    { name: 'Bash', input: { command: prose.text(80), description: prose.text(30) } },
    { name: 'Read', input: { file_path: `/srv/shop/src/${id.slice(-6)}.ts` } },
    {
      name: 'Edit',
      input: { file_path: '/srv/shop/src/cart.ts', old_string: prose.code(300), new_string: prose.code(500) },
    },
  ]);
  const progress = (): object => ({ type: 'progress', toolUseID: id, data: { output: prose.code(700) } });
  return [
    assistant({ type: 'thinking', thinking: prose.text(200), signature: id.repeat(10) }),
    assistant({ type: 'tool_use', id, ...call }),
    progress(),
    progress(),
    { ...user([{ type: 'tool_result', tool_use_id: id, content: output }]), toolUseResult: { stdout: output } },
  ];
}

function user(content: unknown): object {
  return { type: 'user', message: { role: 'user', content } };
}

function assistant(block: object): object {
  const usage = {
    input_tokens: 3,
    cache_creation_input_tokens: 512,
    cache_read_input_tokens: 40_960,
    output_tokens: 96,
  };
  return { type: 'assistant', message: { type: 'message', role: 'assistant', content: [block], usage } };
}
