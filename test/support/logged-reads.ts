import { basename } from 'node:path';
import { readFiles } from './files.ts';

/**
 * Counts the Read calls on each note in Claude Code logs. This function shares no code with the product's reader, so it
 * can check that reader.
 */
export function loggedReads(transcripts) {
  const calls = new Map();
  const logs = Object.entries(readFiles(transcripts)).filter(([path]) => path.endsWith('.jsonl'));
  for (const line of logs.flatMap(([, text]) => text.split('\n').filter(Boolean))) {
    const { type, message, timestamp } = JSON.parse(line);
    for (const { id, name, input } of type === 'assistant' ? message.content : []) {
      if (name === 'Read' && input.file_path.includes('/memory/'))
        calls.set(id, [basename(input.file_path), timestamp]);
    }
  }
  return (note) => {
    const times = [...calls.values()].flatMap(([path, time]) => (path === note ? new Date(time).toISOString() : []));
    return { path: note, reads: times.length, lastRead: times.sort().at(-1) ?? null };
  };
}
