import { setImmediate } from 'node:timers/promises';
import { Reader } from '../evidence/transcripts/reader.ts';
import { START } from '../evidence/transcripts/transcript.ts';
import type { UnreadTranscripts } from '../evidence/transcripts/windows.ts';
import { citedTurns, subjectPath } from '../state/leads.ts';
import type { Change } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import type { Traces } from '../state/traces.ts';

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

/**
 * Adds to `traces` each turn that the note cites or that quotes or reads it, and the exchange that led up to each write
 * of it. Returns the logs that contain any of these turns.
 */
export async function traceTurns(traces: Traces, text: string, unread: UnreadTranscripts): Promise<string[]> {
  const cited = new Set([...text.matchAll(/<!-- from (.*?) -->/g)].flatMap(([, list = '']) => list.split(', ')));
  const logs = new Set<string>();
  let records = 0;
  for (const transcript of unread.transcripts) {
    const add = (ids: string[]): void => {
      for (const id of ids) traces.turns.add(id);
      logs.add(transcript.path);
    };
    let exchange: string[] = [];
    // Each log gets its own reader, because a fork's copy of a turn may have another id.
    for (const reading of new Reader(unread.memoryFolder).read(transcript, { ...START, open: {}, seen: '' })) {
      if (reading.kind === 'turn') {
        const { id, kind, speaker, session, line } = reading.turn;
        if (speaker === 'human') exchange = [];
        if (kind === 'speech') exchange.push(id);
        const isCited = traces.turns.has(id) || cited.has(`${session.replace(/[^\w.@]+/g, '-')}:${line}`);
        if (isCited || traces.isQuotedIn(reading.turn.text)) add([id]);
      } else if (reading.kind === 'accesses') {
        for (const { id, kind } of reading.accesses.filter(({ note }) => traces.names.includes(note)))
          add(kind === 'write' ? [id, ...exchange] : [id]);
      } else if (++records % RECORDS_BETWEEN_YIELDS === 0) await setImmediate();
    }
  }
  return [...logs];
}
