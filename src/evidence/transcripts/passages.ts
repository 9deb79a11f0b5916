import { type Subject, wholeText } from '../../memory/subjects.ts';
import { redactTurns } from '../../model/redact.ts';
import { citedTurns, type Lead } from '../../state/leads.ts';
import { earliest } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { Vocabulary } from '../../text/terms.ts';
import { resume } from './cursor.ts';
import type { Turn } from './turn.ts';
import { type UnreadTranscripts, windowsOf } from './windows.ts';

/** Indexing costs a hundred times more than scanning, so only the latest passages are indexed. */
const MAX_PASSAGES = { human: 3000, other: 3000 };
const PASSAGE_CHARS = 1500;
const HITS = { human: 6, other: 4 };

export type PassageFinder = (subject: Subject, suspects: Lead[]) => Turn[];

/** A fact can change twice, so this searches all transcripts for what was said after each suspect's evidence. */
export async function laterPassages(
  unread: UnreadTranscripts,
  subjects: Subject[],
  suspects: Lead[],
): Promise<PassageFinder> {
  const since = firstCited(suspects);
  const vocabulary = new Vocabulary([...subjects.map(wholeText), ...suspects.map((suspect) => suspect.why)]);
  const transcripts = unread.transcripts.filter(({ path, size }) => {
    const cursor = unread.cursors[path];
    return !cursor?.lastTime || cursor.offset < size || cursor.lastTime >= since;
  });
  const cursors = Object.fromEntries(transcripts.map((file) => [file.path, resume(file, undefined)]));
  const isLater = (turn: Turn): boolean => !turn.time || turn.time >= since;
  const relevance = (turn: Turn): number => (isLater(turn) ? vocabulary.score(turn.text.slice(0, 20_000)) : 0);

  const pools: Record<keyof typeof HITS, Turn[]> = { human: [], other: [] };
  for await (const window of windowsOf({ ...unread, transcripts, cursors }, relevance)) {
    for (const turn of await redactTurns(window.turns.filter((turn) => turn.kind !== 'call' && relevance(turn) > 0))) {
      // A substring would keep the whole window's text in memory, so the excerpt is copied.
      pools[poolOf(turn)].push({ ...turn, text: structuredClone(vocabulary.excerpt(turn.text, PASSAGE_CHARS)) });
    }
    for (const pool of ['human', 'other'] as const) pools[pool] = pools[pool].slice(-MAX_PASSAGES[pool]);
  }

  const searches = (['human', 'other'] as const).map((pool) => ({
    search: new Search(pools[pool], (turn) => turn.text),
    hits: HITS[pool],
  }));
  return (subject, own) => {
    const from = firstCited(own);
    const shown = new Set(own.flatMap((suspect) => suspect.turns.map((turn) => turn.id)));
    const queries = [own.map((suspect) => suspect.why).join('\n'), wholeText(subject)];
    return searches.flatMap(({ search, hits }) => {
      const [byClaim = [], byNote = []] = queries.map((query) =>
        search
          .find(query)
          .map(({ item }) => item)
          .filter((turn) => !shown.has(turn.id) && (!turn.time || turn.time >= from)),
      );
      return [...new Set([...byClaim.slice(0, hits - 1), ...byNote])].slice(0, hits);
    });
  };
}

/** Searches all transcripts, whatever their date, for passages about each topic. */
export async function passagesOn(
  unread: UnreadTranscripts,
  topics: { words: string; subjects: Subject[] }[],
): Promise<Turn[][]> {
  const undated = (why: string): Lead => ({ why, turns: [], cited: [], failures: 0 });
  const leads = topics.map(({ words }) => undated(words));
  const allSubjects = topics.flatMap(({ subjects }) => subjects);
  const find = await laterPassages(unread, allSubjects, leads);
  return topics.map(({ words, subjects }) => [...new Set(subjects.flatMap((each) => find(each, [undated(words)])))]);
}

function poolOf(turn: Turn): keyof typeof HITS {
  return turn.speaker === 'human' ? 'human' : 'other';
}

function firstCited(list: Lead[]): string {
  return earliest(citedTurns(list).map((turn) => turn.time ?? '')) ?? '';
}
