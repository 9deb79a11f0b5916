import { setImmediate } from 'node:timers/promises';
import { citedIn } from '../evidence/source-comment.ts';
import { Reader, type Reading } from '../evidence/transcripts/reader.ts';
import { START } from '../evidence/transcripts/transcript.ts';
import type { Turn } from '../evidence/transcripts/turn.ts';
import type { UnreadTranscripts } from '../evidence/transcripts/windows.ts';
import { citedTurns, subjectPath } from '../state/leads.ts';
import { follow } from '../state/ledger.ts';
import type { Change } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import type { Traces } from '../state/traces.ts';
import type { FoldHistory } from './episodes.ts';

/** The lines that hold a forgotten note's turns, by the path of their log. */
export type TracedLines = Map<string, Set<number>>;

const RECORDS_BETWEEN_YIELDS = 2000;

/** Adds to `traces` the note's earlier text, and the turns that the state cites for the note. */
export function traceHistory(traces: Traces, state: State, changes: Change[]): void {
  const isTheNote = (path: string): boolean => traces.names.includes(path);
  const quotes = [
    ...changes.filter(({ note }) => isTheNote(note)).flatMap(({ evidence }) => evidence),
    ...traces.names.flatMap((name) => state.ledger[name]?.verified ?? []),
  ];
  const suspects = state.suspects.filter(({ subject }) => isTheNote(subjectPath(subject)));
  for (const id of [...quotes.map(({ turn }) => turn), ...citedTurns(suspects).map((turn) => turn.id)])
    traces.turns.add(id);
  const diffs = changes.flatMap((change) => change.diffs);
  const lines = diffs.flatMap(({ path, hunks }) =>
    hunks.flatMap((hunk) => hunk.lines).filter((line) => isTheNote(path) || traces.isNamedIn(line)),
  );
  traces.addText([...lines.map((line) => line.slice(1)), ...quotes.map(({ text }) => text)].join('\n'));
}

/** Returns a function that tells what was folded into a topic, with the text that `episode` had when it was deleted. */
export function foldHistory({ moves }: State, changes: Change[], episode: string): (topic: string) => FoldHistory {
  const text = changes
    .flatMap(({ diffs }) => diffs.filter(({ path, kind }) => path === episode && kind === 'deleted'))
    .flatMap(({ hunks }) => hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1))))
    .join('\n');
  return (topic) => {
    const leadsHere = (from: string): boolean => follow(moves, from, (next) => next === topic) === topic;
    return {
      sources: moves.some(({ to }) => to === topic) ? moves.map(({ from }) => from).filter(leadsHere) : [],
      text,
    };
  };
}

/**
 * Adds to `traces` each turn that the note cites or that echoes or reads it, the replies to those turns, and the
 * exchange that led up to each write of it.
 */
export async function traceTurns(traces: Traces, text: string, unread: UnreadTranscripts): Promise<TracedLines> {
  const isCited = citedIn(text);
  const traced: TracedLines = new Map();
  const add = (path: string, turns: { id: string; line?: number }[]): void => {
    for (const { id, line = 0 } of turns) {
      traces.turns.add(id);
      traced.set(path, (traced.get(path) ?? new Set<number>()).add(line));
    }
  };

  // The first reading learns which phrases are common, and finds the calls that read or wrote the note.
  const forgottenBefore = new Set(unread.exclusions?.turns);
  const calls: string[] = [];
  for await (const { path, readings } of exchangesOf(unread, [])) {
    const spoken: Turn[] = [];
    for (const reading of readings) {
      if (reading.kind === 'turn') {
        traces.phrases.count(reading.turn.text);
        if (reading.turn.kind === 'speech') spoken.push(reading.turn);
      } else if (reading.kind === 'accesses') {
        for (const { id, kind, note } of reading.accesses) {
          const isOwn = traces.names.includes(note);
          if (isOwn) add(path, kind === 'write' ? [{ id }, ...spoken] : [{ id }]);
          if (isOwn || forgottenBefore.has(id)) calls.push(id);
        }
      }
    }
  }
  traces.phrases.dropCommon();

  // The second leaves those calls out, as a dream will. Their results then count as turns, and hold the note's text.
  const isBehind = ({ id, session, line, text: said, call, fetched }: Turn): boolean =>
    traces.turns.has(id) ||
    isCited({ session, line }) ||
    traces.isEchoedIn(said) ||
    (call === undefined
      ? fetched === true && traces.names.some((name) => said.includes(name))
      : traces.isEchoedIn(call));
  for await (const { path, readings } of exchangesOf(unread, calls)) {
    const turns = readings.flatMap((reading) => (reading.kind === 'turn' ? reading.turn : []));
    const behind = turns.filter(isBehind);
    add(path, [...behind, ...saidAround(behind, turns, traces)]);
  }
  return traced;
}

/** The reply to a person's turn may repeat it in any words. Other speech in the exchange needs a rare word of the note. */
function saidAround(behind: Turn[], exchange: Turn[], traces: Traces): Turn[] {
  if (!behind.some(({ kind }) => kind === 'speech')) return [];
  const speech = exchange.filter(({ kind }) => kind === 'speech');
  const isAnswered = behind.some(({ speaker }) => speaker === 'human');
  const reply = isAnswered ? speech.find(({ speaker }) => speaker === 'agent') : undefined;
  return speech.filter((turn) => turn === reply || traces.isHintedIn(turn.text));
}

/** Yields each of the person's turns with all that follows it, up to their next. `without` has ids to leave out. */
async function* exchangesOf(
  { transcripts, memoryFolder }: UnreadTranscripts,
  without: string[],
): AsyncGenerator<{ path: string; readings: Reading[] }> {
  let records = 0;
  for (const transcript of transcripts) {
    const { path } = transcript;
    // Each log gets its own reader, because a fork's copy of a turn may have another id.
    const reader = new Reader(memoryFolder, {}, { silences: [], turns: without });
    let readings: Reading[] = [];
    for (const reading of reader.read(transcript, { ...START, open: {}, seen: '' })) {
      if (reading.kind === 'turn' && reading.turn.speaker === 'human') {
        yield { path, readings };
        readings = [];
      }
      if (reading.kind !== 'record') readings.push(reading);
      else if (++records % RECORDS_BETWEEN_YIELDS === 0) await setImmediate();
    }
    yield { path, readings };
  }
}
