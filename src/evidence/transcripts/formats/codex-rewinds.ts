import { plainText, roleOf } from './content.ts';
import { type Abandoned, asObject, type SearchableLog } from './format.ts';

/** `thread_rolled_back` takes back the last `num_turns` prompts that still stand, with all that followed them. */
export function codexRewinds(log: SearchableLog): Abandoned {
  const abandoned: Abandoned = new Map();
  // The count's name finds an event whose type is in other letter case.
  const [mention] = log.linesWith('rolled_back"', '"num_turns');
  if (!mention) return abandoned;

  const prompts: { line: number; type?: string; text: string }[] = [];
  for (const [line, record] of log.records()) {
    const event = (roleOf(record.type) === 'event_msg' && asObject(record.payload)) || {};
    const item = asObject(event.item) ?? event;
    const type = roleOf(item.type);
    if (type === 'user_message' || type === 'usermessage') {
      const [text, last] = [plainText(item.message ?? item.content), prompts.at(-1)];
      // Some releases log one prompt as both kinds of event.
      if (last?.type && last.type !== type && last.text === text) last.type = undefined;
      else prompts.push({ line, type, text });
    } else if (type === 'thread_rolled_back' && event.num_turns !== 0) {
      // A rollback whose count cannot be read took back at least the last prompt.
      const [first] = prompts.splice(-Math.max(1, Number(event.num_turns) || 1));
      for (let left = first?.line ?? line; left < line; left++) abandoned.set(left, abandoned.get(left) ?? line);
    }
  }
  return abandoned;
}
