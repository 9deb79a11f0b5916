import { z } from 'zod';
import { normaliseName } from '../../memory/catalog.ts';
import { freePath } from '../../memory/conventions.ts';
import type { Folder } from '../../memory/folder.ts';
import { missingPages } from '../../memory/link-graph.ts';
import { stem } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { element, escaped, optional } from '../../model/prompt-text.ts';
import { citedTurns, type Lesson } from '../../state/leads.ts';
import type { Deletion } from '../../state/state.ts';
import { fitting, groupBy } from '../../text/lists.ts';
import { clip } from '../../text/wording.ts';

const reply = z.object({ groups: z.array(z.object({ lessons: z.array(z.int()), note: z.string() })) });

/** `due` maps a note to the lessons to write in it. `barred` lessons would recreate a note that the user deleted. */
export interface Gathering {
  due: Map<string, Lesson[]>;
  barred: Lesson[];
}

const CATALOGUE_CHARS = 60_000;

/** Claude groups equal lessons and picks their note. Code decides whether each group is due to be written. */
export async function gather(
  folder: Folder,
  lessons: Lesson[],
  deleted: Deletion[],
  model: Model,
): Promise<Answer<Gathering>> {
  const missing = missingPages(folder);
  const gathering: Gathering = { due: new Map(), barred: [] };
  if (!isDue(lessons) && missing.length === 0) return { kind: 'answered', value: gathering };

  const answer = await model.ask({
    prompt: 'gather',
    input: render(folder, lessons, missing, deleted),
    reply,
    maxTokens: 8000,
  });
  if (answer.kind !== 'answered') return answer;
  const placed: { path: string; lesson: Lesson }[] = [];
  for (const { lessons: numbers, note } of answer.value.groups) {
    const group = [...new Set(numbers)].flatMap((number) => lessons[number - 1] ?? []);
    const named = (path: string): boolean => normaliseName(stem(path)) === normaliseName(stem(note));
    const deletion = deleted.find(({ path }) => named(path));
    const path =
      folder.notes.find((each) => !each.pinned && normaliseName(each.path) === normaliseName(note))?.path ??
      missing.find(named) ??
      freePath(folder, note);
    if (deletion && !citedTurns(group).some(({ time = '' }) => time > deletion.time)) gathering.barred.push(...group);
    else if (isDue(group) || missing.includes(path)) placed.push(...group.map((lesson) => ({ path, lesson })));
  }
  for (const [path, group] of groupBy(placed, (each) => each.path))
    gathering.due.set(path, [...new Set(group.map(({ lesson }) => lesson))]);
  return { kind: 'answered', value: gathering };
}

function isDue(lessons: Lesson[]): boolean {
  return lessons.some((lesson) => lesson.asked) || new Set(citedTurns(lessons).map((turn) => turn.session)).size > 1;
}

function render(folder: Folder, lessons: Lesson[], missing: string[], deleted: Deletion[]): string {
  const sessions = [...new Set(citedTurns(lessons).map((turn) => turn.session))];
  const lines = lessons.map((lesson, i) => {
    const turns = citedTurns([lesson]);
    const from = [...new Set(turns.map(({ session }) => sessions.indexOf(session) + 1))].join(' and ');
    const marks = [`session ${from}`, turns.at(-1)?.time?.slice(0, 10), lesson.asked && 'asked'].filter(Boolean);
    return `[${i + 1}] (${marks.join(', ')}) ${escaped(lesson.why)}`;
  });
  const notes = folder.notes
    .filter((note) => !note.pinned)
    .map((note) => escaped(`${note.path}: ${clip(note.summary, 150)}`));
  const catalogue = fitting(notes, CATALOGUE_CHARS, (line) => line.length);
  return [
    element('notes', catalogue),
    optional('missing', missing.join('\n')),
    optional('deleted', deleted.map(({ path }) => path).join('\n')),
    element('lessons', lines),
  ]
    .filter(Boolean)
    .join('\n');
}
