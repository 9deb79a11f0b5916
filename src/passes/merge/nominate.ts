import { z } from 'zod';
import type { Note } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { element, escaped } from '../../model/prompt-text.ts';
import { chunks } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { coverage } from '../../text/terms.ts';
import { clip, oneLine } from '../../text/wording.ts';

const reply = z.object({ pairs: z.array(z.object({ first: z.string(), second: z.string() })) });

export type Pair = [string, string];

const NOTES_PER_REQUEST = 400;
const SIMILAR = 0.65;
/** How much body text a request shows: in total, and for each note. */
const BODY_CHARS = { all: 60_000, each: 400 };

/**
 * Finds pairs of notes that may be duplicates or disagree, each with at least one note not compared before. Real
 * duplicates are often paraphrases with few words in common, so Claude picks pairs as well as text similarity.
 */
export async function nominate(notes: Note[], isNew: (note: Note) => boolean, model: Model): Promise<Answer<Pair[]>> {
  const groups = chunks(notes, NOTES_PER_REQUEST).filter((group) => group.length > 1 && group.some(isNew));
  const answers = await Promise.all(
    groups.map((group) => {
      const room = roomIn(group);
      const lines = group.map((note) => escaped(`${isNew(note) ? '*' : '-'} ${note.path}: ${preview(note, room)}`));
      return model.ask({ prompt: 'nominate', input: element('notes', lines), reply, maxTokens: 8000 });
    }),
  );
  const unanswered =
    answers.find((answer) => answer.kind === 'waiting') ?? answers.find((answer) => answer.kind === 'failed');
  if (unanswered) return unanswered;

  const byPath = new Map(notes.map((note) => [note.path, note]));
  const named = answers.flatMap((answer) => (answer.kind === 'answered' ? answer.value.pairs : []));
  const pairs = [
    ...named.map(({ first, second }) => [byPath.get(first), byPath.get(second)]),
    ...similarPairs(notes, isNew).filter((pair) => !groups.some((group) => wasReadWhole(pair, group))),
  ];
  const unique = new Map<string, Pair>();
  for (const [a, b] of pairs) {
    if (a && b && a !== b && (isNew(a) || isNew(b))) unique.set([a.path, b.path].sort().join('\n'), [a.path, b.path]);
  }
  return { kind: 'answered', value: [...unique.values()] };
}

function roomIn(group: Note[]): number {
  return Math.min(BODY_CHARS.each, Math.floor(BODY_CHARS.all / group.length));
}

/** Whether Claude saw both notes in full. If it did and did not pair them, their similar wording is ignored. */
function wasReadWhole(pair: Note[], group: Note[]): boolean {
  return pair.every((note) => group.includes(note) && oneLine(note.body).length <= roomIn(group));
}

function preview({ description, body }: Note, room: number): string {
  const start = clip(oneLine(body), room);
  return description ? `${clip(oneLine(description), 200)} | ${start}` : start;
}

function similarPairs(notes: Note[], isNew: (note: Note) => boolean): Note[][] {
  const fresh = notes.filter(isNew);
  if (fresh.length === 0) return [];
  const text = (note: Note): string => `${note.summary}\n${note.body.slice(0, 4000)}`;
  const search = new Search(notes, text);
  return fresh.flatMap((note) => {
    const nearest = search.find(text(note)).find(({ item }) => item !== note)?.item;
    const similar =
      nearest && Math.min(coverage(text(note), text(nearest)), coverage(text(nearest), text(note))) >= SIMILAR;
    return similar ? [[note, nearest]] : [];
  });
}
