import { z } from 'zod';
import { withoutSourceComments } from '../../evidence/source-comment.ts';
import type { Note } from '../../memory/note.ts';
import type { Answer, Model } from '../../model/model.ts';
import { element, escaped } from '../../model/prompt-text.ts';
import { chunks } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { coverage } from '../../text/terms.ts';
import { clip, oneLine } from '../../text/wording.ts';

export const pairs = z.array(z.object({ first: z.string(), second: z.string() }));
const reply = z.object({ pairs });

/** For each note that was looked at, the paths of the notes that may duplicate it or disagree with it. */
export type Nominations = Map<string, string[]>;

/** A request has this many notes, or else the `fresh` ones and the `nearest` of the others. */
const NOTES_PER_REQUEST = { all: 400, fresh: 300, nearest: 100 };
const NEAREST_PER_NOTE = 40;
const SIMILAR = 0.65;
/** How much body text a request shows: in total, and for each note. */
const BODY_CHARS = { all: 60_000, each: 400 };

/**
 * Pairs the `fresh` notes with any of `notes`, and gives one answer for each request. Real duplicates are often
 * paraphrases with few words in common, so Claude picks pairs as well as text similarity.
 */
export async function nominate(notes: Note[], fresh: Note[], model: Model): Promise<Answer<Nominations>[]> {
  if (fresh.length === 0 || notes.length < 2) return [];
  const search = new Search(notes, searchText);
  const showsAll = notes.length <= NOTES_PER_REQUEST.all;
  return Promise.all(
    (showsAll ? [fresh] : chunks(fresh, NOTES_PER_REQUEST.fresh)).map(async (own): Promise<Answer<Nominations>> => {
      const others = (): Note[] =>
        search.nearest(own.map(searchText), NEAREST_PER_NOTE).filter((note) => !own.includes(note));
      const group = showsAll ? notes : [...own, ...others().slice(0, NOTES_PER_REQUEST.nearest)];
      const room = roomIn(group);
      const lines = group.map((note) =>
        escaped(`${own.includes(note) ? '*' : '-'} ${note.path}: ${preview(note, room)}`),
      );
      const answer = await model.ask({ prompt: 'nominate', input: element('notes', lines), reply, maxTokens: 8000 });
      if (answer.kind !== 'answered') return answer;
      const similar = own.flatMap((note) => {
        const other = mostSimilar(note, search);
        return other && !wasReadWhole([note, other], group) ? { first: note.path, second: other.path } : [];
      });
      return {
        kind: 'answered',
        value: nominationsFor(
          own.map(({ path }) => path),
          [...answer.value.pairs, ...similar],
        ),
      };
    }),
  );
}

/** Files each pair under one of its fresh notes. A pair that has none was compared before. */
export function nominationsFor(fresh: string[], named: z.infer<typeof pairs>): Nominations {
  const nominations: Nominations = new Map(fresh.map((path) => [path, []]));
  for (const { first, second } of named) {
    if (nominations.has(first)) nominations.get(first)?.push(second);
    else nominations.get(second)?.push(first);
  }
  return nominations;
}

function roomIn(group: Note[]): number {
  return Math.min(BODY_CHARS.each, Math.floor(BODY_CHARS.all / group.length));
}

/** Whether Claude saw both notes in full. If it did and did not pair them, their similar wording is ignored. */
function wasReadWhole(pair: Note[], group: Note[]): boolean {
  return pair.every((note) => group.includes(note) && oneLine(note.body).length <= roomIn(group));
}

function preview({ description, body }: Note, room: number): string {
  const start = clip(oneLine(withoutSourceComments(body)), room);
  return description ? `${clip(oneLine(description), 200)} | ${start}` : start;
}

function searchText({ summary, body }: Note): string {
  return `${summary}\n${body.slice(0, 4000)}`;
}

function mostSimilar(note: Note, search: Search<Note>): Note | undefined {
  const nearest = search.find(searchText(note)).find(({ item }) => item !== note)?.item;
  if (!nearest) return undefined;
  const [own, other] = [searchText(note), searchText(nearest)];
  return Math.min(coverage(own, other), coverage(other, own)) >= SIMILAR ? nearest : undefined;
}
