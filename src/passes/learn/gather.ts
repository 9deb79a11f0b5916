import { z } from 'zod';
import type { Evidence } from '../../evidence/evidence.ts';
import { normaliseName } from '../../memory/catalog.ts';
import { freePath } from '../../memory/conventions.ts';
import type { Folder } from '../../memory/folder.ts';
import { missingPages } from '../../memory/link-graph.ts';
import { type Note, stem } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { element, escaped, optional } from '../../model/prompt-text.ts';
import { citedTurns, type Lesson } from '../../state/leads.ts';
import type { State } from '../../state/state.ts';
import { fitting, groupBy } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { clip } from '../../text/wording.ts';

const reply = z.object({ groups: z.array(z.object({ lessons: z.array(z.int()), note: z.string() })) });

/** `due` maps a note to the lessons to write in it. `barred` lessons would recreate a note that the user deleted. */
export interface Gathering {
  due: Map<string, Lesson[]>;
  barred: Lesson[];
}

const CATALOGUE_CHARS = 60_000;
const NOTES_PER_LESSON = 8;
/** A session can run for days. Turns of one session that are this far apart count as separate occasions. */
const OCCASION_MS = 12 * 60 * 60 * 1000;

/** Claude groups equal lessons and picks their note. Code decides whether each group is due to be written. */
export async function gather(
  folder: Folder,
  lessons: Lesson[],
  state: Pick<State, 'deleted' | 'suspects'>,
  model: Model,
): Promise<Answer<Gathering>> {
  const missing = missingPages(folder);
  const gathering: Gathering = { due: new Map(), barred: [] };
  if (!isDue(lessons) && missing.length === 0) return { kind: 'answered', value: gathering };

  const answer = await model.ask({
    prompt: 'gather',
    input: render(folder, lessons, missing, state),
    reply,
    maxTokens: 8000,
  });
  if (answer.kind !== 'answered') return answer;
  const placed: { path: string; lesson: Lesson }[] = [];
  for (const { lessons: numbers, note } of answer.value.groups) {
    const group = [...new Set(numbers)].flatMap((number) => lessons[number - 1] ?? []);
    const named = (path: string): boolean => normaliseName(stem(path)) === normaliseName(stem(note));
    const deletion = state.deleted.find(({ path }) => named(path));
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
  return lessons.some((lesson) => lesson.asked) || new Set(occasionsOf(lessons).values()).size > 1;
}

/** Numbers the occasions on which the lessons came up, and gives each cited turn's number by its id. */
function occasionsOf(lessons: Lesson[]): Map<string, number> {
  const firstTurns: Evidence[] = [];
  const isNear = (a: Evidence, b: Evidence): boolean =>
    a.session === b.session && !(Math.abs(Date.parse(a.time ?? '') - Date.parse(b.time ?? '')) >= OCCASION_MS);
  return new Map(
    citedTurns(lessons).map((turn) => [
      turn.id,
      firstTurns.findIndex((first) => isNear(first, turn)) + 1 || firstTurns.push(turn),
    ]),
  );
}

function render(
  folder: Folder,
  lessons: Lesson[],
  missing: string[],
  { deleted, suspects }: Pick<State, 'deleted' | 'suspects'>,
): string {
  const occasions = occasionsOf(lessons);
  const lines = lessons.map((lesson, i) => {
    const turns = citedTurns([lesson]);
    const from = [...new Set(turns.map(({ id }) => occasions.get(id)))].join(' and ');
    const marks = [`occasion ${from}`, turns.at(-1)?.time?.slice(0, 10), lesson.asked && 'asked'].filter(Boolean);
    return `[${i + 1}] (${marks.join(', ')}) ${escaped(lesson.why)}`;
  });
  // The suspects are judged in the same round, so their notes still read as they did.
  const line = ({ path, summary }: Note): string => {
    const why = suspects.findLast(({ subject }) => subject === path)?.why;
    return escaped(`${path}: ${clip(summary, 150)}${why ? ` (being corrected: ${clip(why, 150)})` : ''}`);
  };
  return [
    element('notes', notesToChooseFrom(folder, lessons, line).map(line)),
    optional('missing', missing.join('\n')),
    optional('deleted', deleted.map(({ path }) => path).join('\n')),
    element('lessons', lines),
  ]
    .filter(Boolean)
    .join('\n');
}

/** Every note that may be extended or, if those are too many, the ones nearest to the lessons. */
function notesToChooseFrom(folder: Folder, lessons: Lesson[], line: (note: Note) => string): Note[] {
  const within = (notes: Note[]): Note[] => fitting(notes, CATALOGUE_CHARS, (note) => line(note).length);
  const all = folder.notes.filter((note) => !note.pinned);
  if (within(all).length === all.length) return all;
  const search = new Search(all, ({ path, summary, body }) => `${path}\n${summary}\n${body.slice(0, 2000)}`);
  return within(
    search.nearest(
      lessons.map(({ why }) => why),
      NOTES_PER_LESSON,
    ),
  );
}
