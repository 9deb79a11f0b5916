import { type Subject, wholeText } from '../../memory/subjects.ts';
import { redactTurns } from '../../model/redact.ts';
import { citedTurns, type Lead } from '../../state/leads.ts';
import { chunks, earliest } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { Vocabulary } from '../../text/terms.ts';
import { resume } from './cursor.ts';
import type { Relevance } from './selection.ts';
import type { Turn } from './turn.ts';
import { type UnreadTranscripts, windowsOf } from './windows.ts';

const POOLS = ['human', 'other'] as const;
type Pool = (typeof POOLS)[number];
/** The agent's word is shown with the human turn that it answers, which may say more, or otherwise. */
type Exchange = [turn: Turn] | [answer: Turn, prompt: Turn];

/** Indexing costs a hundred times more than scanning, so only the latest passages are indexed. */
const MAX_PASSAGES = { human: 3000, other: 3000 };
const PASSAGE_CHARS = 1500;
const TURNS_PER_REDACTION = 200;
const HITS = { human: 4, other: 2 };
/** A passage must have this share of a query's terms, by weight. With less, it only has a word or two in common. */
const RELEVANCE_FLOOR = 0.25;

export type PassageFinder = (subject: Subject, suspects: Lead[]) => Turn[];

/** A fact can change twice, so this searches all transcripts for what was said after each suspect's evidence. */
export async function laterPassages(
  unread: UnreadTranscripts,
  subjects: Subject[],
  suspects: Lead[],
): Promise<PassageFinder> {
  const since = firstCited(suspects);
  const texts = [...subjects.map(wholeText), ...suspects.map((suspect) => suspect.why)];
  const vocabulary = new Vocabulary(texts);
  const transcripts = unread.transcripts.filter(({ path, size }) => {
    const cursor = unread.cursors[path];
    return !cursor?.lastTime || cursor.offset < size || cursor.lastTime >= since;
  });
  const cursors = Object.fromEntries(transcripts.map((file) => [file.path, resume(file, undefined)]));
  const isLater = (turn: Turn): boolean => !turn.time || turn.time >= since;
  const relevance = (turn: Turn): number => (isLater(turn) ? vocabulary.score(turn.text.slice(0, 20_000)) : 0);

  const exchanges = await latestExchanges({ ...unread, transcripts, cursors }, relevance);
  const turns = new Set(POOLS.flatMap((pool) => exchanges[pool].flat()));
  const passages = new Map<Turn | undefined, Turn>();
  const relevant = new Set<Turn>();
  for (const some of chunks([...turns], TURNS_PER_REDACTION)) {
    for (const [i, turn] of (await redactTurns(some)).entries()) {
      // A substring would keep the whole text in memory, so the excerpt is copied.
      const passage = { ...turn, text: structuredClone(vocabulary.excerpt(turn.text, PASSAGE_CHARS)) };
      passages.set(some[i], passage);
      if (relevance(turn) > 0) relevant.add(passage);
    }
  }
  const pools: Record<Pool, Turn[]> = { human: [], other: [] };
  const prompts = new Map<Turn, Turn | undefined>();
  for (const [turn, prompt] of POOLS.flatMap((pool) => exchanges[pool])) {
    const passage = passages.get(turn) as Turn;
    prompts.set(passage, passages.get(prompt));
    if (relevant.has(passage)) pools[poolOf(turn)].push(passage);
  }

  const searches = POOLS.map((pool) => ({
    search: new Search(pools[pool], (turn) => turn.text),
    hits: HITS[pool],
  }));
  // The subjects' own words count too, or a query whose rare words nobody said would be met by its common ones.
  const everything = new Vocabulary([...texts, ...[...pools.human, ...pools.other].map(({ text }) => text)]);
  return (subject, own) => {
    const from = firstCited(own);
    const shown = new Set(own.flatMap((suspect) => suspect.turns.map((turn) => turn.id)));
    const queries = [...own.map((suspect) => suspect.why), `${subject.file.summary}\n${subject.text.slice(0, 400)}`];
    const found = searches.flatMap(({ search, hits }) => {
      const isNews = (turn: Turn): boolean => !shown.has(turn.id) && (!turn.time || turn.time >= from);
      const isRelevant = (turn: Turn, query: string): boolean => everything.share(query, turn.text) >= RELEVANCE_FLOOR;
      return search.nearest(queries, hits, (turn, query) => isNews(turn) && isRelevant(turn, query)).slice(0, hits);
    });
    return found.flatMap((turn) => [prompts.get(turn) ?? [], turn].flat());
  };
}

/** The latest relevant turns of each pool, unredacted. Redaction is slow, so it waits until they are known. */
async function latestExchanges(unread: UnreadTranscripts, relevance: Relevance): Promise<Record<Pool, Exchange[]>> {
  const exchanges: Record<Pool, Exchange[]> = { human: [], other: [] };
  let prompt: Turn | undefined;
  for await (const window of windowsOf(unread, relevance, { isRecent: true })) {
    for (const turn of window.turns) {
      if (turn.speaker === 'human') prompt = turn;
      if (turn.kind === 'call' || relevance(turn) === 0) continue;
      const isAnswer = turn !== prompt && turn.kind === 'speech' && prompt?.file === turn.file;
      exchanges[poolOf(turn)].push(isAnswer ? [turn, prompt as Turn] : [turn]);
    }
    for (const pool of POOLS) exchanges[pool] = exchanges[pool].slice(-MAX_PASSAGES[pool]);
  }
  return exchanges;
}

/** Searches all transcripts, whatever their date, for passages about each topic. */
export async function passagesOn(
  unread: UnreadTranscripts,
  topics: { queries: string[]; subjects: Subject[] }[],
): Promise<Turn[][]> {
  const undated = (why: string): Lead => ({ why, turns: [], cited: [], failures: 0 });
  const leads = topics.flatMap(({ queries }) => queries.map(undated));
  const allSubjects = topics.flatMap(({ subjects }) => subjects);
  const find = await laterPassages(unread, allSubjects, leads);
  return topics.map(({ queries, subjects }) => [
    ...new Set(subjects.flatMap((each) => find(each, queries.map(undated)))),
  ]);
}

function poolOf(turn: Turn): Pool {
  return turn.speaker === 'human' ? 'human' : 'other';
}

function firstCited(list: Lead[]): string {
  return earliest(citedTurns(list).map((turn) => turn.time ?? '')) ?? '';
}
