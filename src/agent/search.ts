import { setImmediate } from 'node:timers/promises';
import { isPaused } from '../actions/pause.ts';
import { staleness } from '../actions/staleness.ts';
import { MemdreamError } from '../errors.ts';
import { Reader } from '../evidence/transcripts/reader.ts';
import { START } from '../evidence/transcripts/transcript.ts';
import type { Turn } from '../evidence/transcripts/turn.ts';
import { withoutExtension } from '../memory/note.ts';
import { layoutOf } from '../namespace/layout.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { Settings } from '../namespace/settings.ts';
import { readableTranscripts } from '../namespace/transcripts.ts';
import type { Problem } from '../problem.ts';
import type { NoteHit, SearchResult, TurnHit } from '../report/search-text.ts';
import type { NoteStatus } from '../staleness/status.ts';
import { readFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { lineNumber } from '../text/spans.ts';
import { Query } from './search-query.ts';
import { Shortlist } from './search-shortlist.ts';

/** A namespace, and who is looking into it. */
export interface Enquiry {
  namespace: Namespace;
  store: Store;
  settings?: Settings | undefined;
  /** As the audit log names them. */
  actor: 'person' | 'mcp';
}

/** A call names many things and says little about any. */
const BOOSTS: Record<Turn['kind'], number> = { speech: 1.5, result: 1, call: 0.6 };
const BYTES_BETWEEN_YIELDS = 8 * 2 ** 20;

/** Notes, what people said, and all other turns are ranked apart, each up to `limit`. No index is stored. */
export async function search(enquiry: Enquiry, typed: string, limit: number): Promise<SearchResult> {
  const query = new Query(typed);
  assertServable(enquiry);
  const notes = await searchNotes(enquiry, new Query(typed), limit);
  const [human, other] = [new Shortlist<Place>(query), new Shortlist<Place>(query)];
  for await (const { text, speaker, kind, file, line, time } of turnsOf(enquiry))
    (speaker === 'human' ? human : other).offer({ speaker, kind, file, line, time, boost: BOOSTS[kind] }, text);

  const bestWeight = Math.max(human.bestWeight, other.bestWeight);
  const turns = [...(await human.best(limit, bestWeight)), ...(await other.best(limit, bestWeight))].map(
    ({ item: { time, boost: _, ...place }, excerpt }): TurnHit => ({ ...place, date: time ?? null, excerpt }),
  );
  // A long scan may have been overtaken by a pause.
  assertServable(enquiry);
  const size = Buffer.byteLength([...notes.hits, ...turns].map(({ excerpt }) => excerpt).join(''));
  enquiry.store.audit({ actor: enquiry.actor, action: 'search', size });
  return {
    notes: notes.hits,
    turns,
    matches: { notes: notes.matches, human: human.matches, other: other.matches },
    transcripts: notes.transcripts,
    problems: notes.problems,
  };
}

export function assertServable({ store, settings }: Enquiry): void {
  if (isPaused(store, settings))
    throw new MemdreamError('This memory is paused, so none of it is served. Its owner can run `memdream resume`.');
}

type Place = Pick<Turn, 'speaker' | 'kind' | 'file' | 'line' | 'time'> & { boost: number };

async function* turnsOf({ namespace, store }: Enquiry): AsyncGenerator<Turn> {
  const { transcripts, memoryFolder, exclusions } = readableTranscripts(namespace, store);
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
async function searchNotes(
  { namespace, store, settings }: Enquiry,
  query: Query,
  limit: number,
): Promise<{ hits: NoteHit[]; matches: number; transcripts: number; problems: Problem[] }> {
  const { notes, index, pages, transcripts, problems } = await staleness(namespace, store, settings);
  const { folder } = readFolder(store.memory, layoutOf(namespace, store));
  const shortlist = new Shortlist<{ note: NoteStatus; text: string; title: string }>(query);
  for (const note of [...notes, ...(index ? [index] : []), ...pages]) {
    const file = folder.get(note.path);
    if (!file) continue;
    // The index has no subject of its own, and its entries only repeat the notes.
    const title =
      file.role === 'note' ? `${withoutExtension(note.path)} ${file.description ? note.description : ''}` : '';
    shortlist.offer({ note, text: file.text, title }, file.text);
  }
  const hits = (await shortlist.best(limit, shortlist.bestWeight)).map(({ item: { note, text }, at, excerpt }) => {
    const { path: file, written: date, status, reason } = note;
    return { file, line: lineNumber(text, at), date, status, reason, excerpt };
  });
  return { hits, matches: shortlist.matches, transcripts: transcripts.files, problems };
}
