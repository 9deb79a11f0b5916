import { setImmediate } from 'node:timers/promises';
import { everyStatus, staleness } from '../actions/staleness.ts';
import { MemdreamError } from '../errors.ts';
import { Reader } from '../evidence/transcripts/reader.ts';
import { START } from '../evidence/transcripts/transcript.ts';
import type { Turn } from '../evidence/transcripts/turn.ts';
import { withoutExtension } from '../memory/note.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import type { Problem } from '../problem.ts';
import type { NoteHit, SearchResult, TurnHit } from '../report/search-text.ts';
import type { NoteStatus } from '../staleness/status.ts';
import { lineNumber } from '../text/spans.ts';
import { Query } from './search-query.ts';
import { Shortlist } from './search-shortlist.ts';

/** Tool calls rank lowest, because they name many things and say little about any. */
const BOOSTS: Record<Turn['kind'], number> = { speech: 1.5, result: 1, call: 0.6 };
const BYTES_BETWEEN_YIELDS = 8 * 2 ** 20;

/** Notes, what people said, and all other turns are ranked apart, each up to `limit`. No index is stored. */
export async function search(opened: OpenNamespace, actor: Actor, typed: string, limit: number): Promise<SearchResult> {
  const query = new Query(typed);
  assertServable(opened);
  const notes = await searchNotes(opened, new Query(typed), limit);
  const [human, other] = [new Shortlist<Place>(query), new Shortlist<Place>(query)];
  for await (const { text, speaker, kind, file, line, time } of turnsOf(opened))
    (speaker === 'human' ? human : other).offer({ speaker, kind, file, line, time, boost: BOOSTS[kind] }, text);

  const bestWeight = Math.max(human.bestWeight, other.bestWeight);
  const turns = [...(await human.best(limit, bestWeight)), ...(await other.best(limit, bestWeight))].map(
    ({ item: { time, boost: _, ...place }, excerpt }): TurnHit => ({ ...place, date: time ?? null, excerpt }),
  );
  // The memory may have been paused during a long scan.
  assertServable(opened);
  const size = Buffer.byteLength([...notes.hits, ...turns].map(({ excerpt }) => excerpt).join(''));
  opened.store.audit({ actor, action: 'search', size });
  const matches = { notes: notes.matches, human: human.matches, other: other.matches };
  return { notes: notes.hits, turns, matches, transcripts: notes.transcripts, problems: notes.problems };
}

export function assertServable(opened: OpenNamespace): void {
  if (opened.isPaused())
    throw new MemdreamError('This memory is paused, so none of it is served. Its owner can run `memdream resume`.');
}

type Actor = 'person' | 'mcp';
type NoteMatches = { hits: NoteHit[]; matches: number; transcripts: number; problems: Problem[] };
type Place = Pick<Turn, 'speaker' | 'kind' | 'file' | 'line' | 'time'> & { boost: number };

async function* turnsOf(opened: OpenNamespace): AsyncGenerator<Turn> {
  const { transcripts, memoryFolder, exclusions } = opened.readableTranscripts();
  const reader = new Reader(memoryFolder, {}, exclusions);
  let bytes = 0;
  for (const transcript of transcripts) {
    for (const reading of reader.read(transcript, { ...START, open: {}, seen: '' })) {
      if (reading.kind === 'turn') yield reading.turn;
      if (reading.kind === 'record') bytes += reading.bytes;
      if (bytes > BYTES_BETWEEN_YIELDS) bytes = await setImmediate(0);
    }
  }
}

/** The statuses come from the report, so that the two never disagree. */
async function searchNotes(opened: OpenNamespace, query: Query, limit: number): Promise<NoteMatches> {
  const report = await staleness(opened);
  const { transcripts, problems } = report;
  const { folder } = opened.readFolder();
  const shortlist = new Shortlist<{ note: NoteStatus; text: string; title: string }>(query);
  for (const note of everyStatus(report)) {
    const file = folder.get(note.path);
    if (!file) continue;
    // The index has no subject of its own, and its entries only repeat the notes.
    const title =
      file.role === 'note' ? `${withoutExtension(note.path)} ${file.description ? note.description : ''}` : '';
    shortlist.offer({ note, text: file.text, title }, file.text);
  }
  const hits = (await shortlist.best(limit, shortlist.bestWeight)).map(({ item: { note, text }, at, excerpt }) => {
    const { path: file, written: date, status, reason } = note;
    return { file, line: lineNumber(text.normalize(), at), date, status, reason, excerpt };
  });
  return { hits, matches: shortlist.matches, transcripts: transcripts.files, problems };
}
