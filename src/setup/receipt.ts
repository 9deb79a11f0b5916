import { z } from 'zod';
import { MemdreamError } from '../errors.ts';
import { textOf } from './change.ts';

const containers = z.record(z.string(), z.array(z.string())).default({});

const schema = z.looseObject({
  /** For each key of the config, the line that `setup` left there and the user's line that it replaced. */
  config: z.record(z.string(), z.object({ wrote: z.string().optional(), was: z.string().optional() })).default({}),
  /** For each of Claude Code's files, the objects and lists that it had before, which stay even if they are empty. */
  hooksIn: containers,
  serverIn: containers,
  /** The user's last answers. */
  hooks: z.boolean().optional(),
  schedule: z.boolean().optional(),
  /** The scheduler that holds the timer. */
  timer: z.string().optional(),
  /** When the timer was set or last changed. */
  since: z.string().optional(),
});

/** What `setup` has added to this machine. */
export type Receipt = z.infer<typeof schema>;

export function readReceipt(path: string): Receipt {
  const text = textOf(path) ?? '{}';
  try {
    return schema.parse(JSON.parse(text.trim()));
  } catch {
    throw new MemdreamError(`${path} is damaged. Delete it and run memdream setup; your config then stays as it is.`);
  }
}
