import { stringify } from 'yaml';
import { DEFAULT_LAYOUT } from '../src/memory/layout.ts';
import type { Files } from './scenario.ts';

export interface Draft {
  path: string;
  description: string;
  body: string;
}

/**
 * Builds notes with headers and an index, as Claude Code writes them. A file name's prefix, as in `feedback_tone.md`,
 * sets the note's type.
 */
export function memoryOf(drafts: Draft[]): Files {
  const files: Files = {};
  const entries: string[] = [];
  for (const { path, description, body } of drafts.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    if (path in files) throw new Error(`Two notes are named ${path}.`);
    const [, type = 'project', name = ''] = /(?:(user|feedback|project|reference)_)?([^/]*)\.md$/.exec(path) ?? [];
    const header = stringify({ name, description, metadata: { type } }, { lineWidth: 0 });
    files[path] = `---\n${header}---\n\n${body.trim()}\n`;
    entries.push(`- [${name.replaceAll('-', ' ')}](${path}) — ${description}\n`);
  }
  return drafts.length > 0 ? { [DEFAULT_LAYOUT.index]: `# Memory\n\n${entries.join('')}`, ...files } : {};
}
