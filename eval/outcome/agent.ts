import { posix } from 'node:path';
import { z } from 'zod';
import { fits, INDEX_BUDGET } from '../../src/memory/index/budget.ts';
import { DEFAULT_LAYOUT } from '../../src/memory/layout.ts';
import { toRequest } from '../../src/model/request.ts';
import { DEFAULT_SETTINGS } from '../../src/namespace/settings.ts';
import { fewest } from '../../src/text/lists.ts';
import type { Answerer } from '../exchange.ts';
import type { Files } from '../scenario.ts';

/** One for each question: null if the agent does not know, and undefined if its reply gave no usable answer. */
export type Answers = (string | null | undefined)[];

/** The path is relative to `prompts/`. This prompt is kept outside that folder because the folder is published. */
const PROMPT = '../eval/outcome/agent';
const MOST_REQUESTS = 3;

const answers = z.array(z.object({ task: z.int(), answer: z.string().nullable() }));
const lastReply = z.object({ answers });
const earlierReply = z.object({ read: z.array(z.string()), answers });

/**
 * Puts the questions to a model that has the loaded index, and then the files that it asks for. Nothing else is sent,
 * so two memories that look the same to an agent make the same request. Returns undefined if a reply is missing.
 */
export async function askAgent(files: Files, questions: string[], ask: Answerer): Promise<Answers | undefined> {
  const opened = new Set<string>();
  for (let sent = 1; ; sent++) {
    const isLast = sent === MOST_REQUESTS;
    const input = [
      `<index>\n${loadedIndex(files[DEFAULT_LAYOUT.index] ?? '')}</index>`,
      ...[...opened].sort().map((path) => fileText(files, path)),
      ...questions.map((question, i) => `<task number="${i + 1}">${question}</task>`),
    ].join('\n');
    const question = { prompt: PROMPT, input, reply: isLast ? lastReply : earlierReply, maxTokens: 4000 };
    const reply = await ask(toRequest(question, DEFAULT_SETTINGS));
    if (!reply) return undefined;

    const data = 'data' in reply ? reply.data : undefined;
    const wanted = isLast ? [] : (earlierReply.safeParse(data).data?.read ?? []);
    const unread = wanted.map((path) => pathIn(files, path)).filter((path) => !opened.has(path));
    for (const path of unread) opened.add(path);
    if (unread.length > 0) continue;
    const given = lastReply.safeParse(data).data?.answers ?? [];
    return questions.map((_, i) => given.find(({ task }) => task === i + 1)?.answer);
  }
}

/** Claude Code leaves out the frontmatter and block comments, and then the lines that are over its budget. */
export function loadedIndex(index: string): string {
  const lines = index
    .replace(/^\ufeff?---\r?\n[\s\S]*?\n---\r?\n/, '')
    .replace(/^<!--(?:(?!-->)[\s\S])*-->[ \t]*\r?(?:\n|$)/gm, '')
    .split(/(?<=\n)/);
  const without = (dropped: number): string => lines.slice(0, lines.length - dropped).join('');
  return without(fewest(lines.length, (dropped) => fits(without(dropped), INDEX_BUDGET)));
}

/** A `[[link]]` names its note without the extension. */
function pathIn(files: Files, asked: string): string {
  const path = posix.normalize(asked);
  return `${path}.md` in files ? `${path}.md` : path;
}

function fileText(files: Files, path: string): string {
  return `<file path=${JSON.stringify(path)}>\n${Object.hasOwn(files, path) ? files[path] : 'No such file.\n'}</file>`;
}
