import type { Quote } from '../evidence/quotes.ts';
import { claimKeys } from '../memory/claims.ts';
import type { Folder } from '../memory/folder.ts';
import type { Problem } from '../problem.ts';
import { clip, oneLine } from '../text/wording.ts';
import { citedTurns, type Lead, subjectPath } from './leads.ts';
import { follow } from './ledger.ts';
import type { Change, Run } from './runs.ts';
import type { Held, State } from './state.ts';

type Words = Pick<Quote, 'text' | 'time'>;

/**
 * Removes from the state all that rests on turns which a rewind took back, and marks the notes concerned as doubtful.
 * Returns a notice for each held change that is dropped.
 */
export function takeBack(state: State, turns: Set<string>, folder: Folder, runs: Iterable<Run>): Problem[] {
  if (turns.size === 0) return [];
  const among = (evidence: Quote[]): Quote | undefined => evidence.find(({ turn }) => turns.has(turn));
  const placeOf = (path: string): string => follow(state.moves, path, (next) => folder.get(next) !== undefined) ?? path;
  const linesOf = (path: string): string[] => claimKeys(folder.get(path)?.text ?? '');
  const doubt = (path: string, use: string, { text, time }: Words, lines = linesOf(path)): void => {
    const record = state.ledger[path] ?? state.missing?.ledger[path];
    const reason = `${use} words that a rewind took back: “${clip(oneLine(text), 200)}”`;
    if (record && record.doubt?.reason !== reason) record.doubt = { reason, lines: lines.join(''), time, isNew: true };
  };
  const standing = <T extends Lead>(leads: T[]): T[] =>
    leads
      .map((lead) => ({
        ...lead,
        turns: lead.turns.filter(({ id }) => !turns.has(id)),
        cited: lead.cited.filter((id) => !turns.has(id)),
      }))
      .filter(({ cited }) => cited.length > 0);

  const dropped: Held[] = [];
  for (const queue of [state, state.missing ?? { held: [], suspects: [] }]) {
    for (const suspect of queue.suspects) {
      const [turn] = standing([suspect]).length === 0 ? citedTurns([suspect]) : [];
      if (turn) doubt(subjectPath(suspect.subject), 'It was suspected because of', turn);
    }
    queue.suspects = standing(queue.suspects);
    for (const held of queue.held) {
      const { change, proposal } = held;
      const quote = among(change.evidence);
      if (proposal) proposal.suspects = standing(proposal.suspects);
      if (proposal?.lessons) proposal.lessons = standing(proposal.lessons);
      if (!quote) continue;
      dropped.push(held);
      doubt(change.note, 'A held change to it rested on', quote);
      queue.suspects.push(...(proposal?.suspects ?? []));
      state.lessons.push(...(proposal?.lessons ?? []));
    }
    queue.held = queue.held.filter((held) => !dropped.includes(held));
  }
  state.lessons = standing(state.lessons);

  const changes = Array.from(runs, (run) => run.changes.filter(({ evidence }) => evidence.length > 0)).flat();
  const isBehindAChange = (path: string, { turn }: Quote): boolean =>
    changes.some(({ note, evidence }) => evidence.some((quote) => quote.turn === turn) && placeOf(note) === path);
  for (const [path, record] of Object.entries({ ...state.missing?.ledger, ...state.ledger })) {
    const { verified } = record;
    if (!verified || !turns.has(verified.turn)) continue;
    record.verified = undefined;
    if (!isBehindAChange(path, verified)) doubt(path, 'It was confirmed by', verified);
  }
  for (const change of changes.reverse()) {
    const quote = among(change.evidence);
    if (!quote) continue;
    const [path, written] = [placeOf(change.note), linesWritten(change)];
    const lines = linesOf(path).filter((key) => written.length === 0 || written.includes(key));
    const stands = written.length > 0 ? lines.length > 0 : change.undoneBy === undefined;
    const { verified } = state.ledger[path] ?? {};
    const isConfirmedSince = verified && (verified.time ?? '') > (quote.time ?? '') && !isBehindAChange(path, verified);
    if (stands && !isConfirmedSince) doubt(path, `Change ${change.id} rests on`, quote, lines);
  }
  return dropped.map(({ change }) => ({
    rule: 'taken-back',
    file: change.note,
    message: `The held change ${change.id} was dropped, because a rewind took back words that it rested on.`,
  }));
}

function linesWritten({ note, diffs }: Change): string[] {
  const lines = diffs.flatMap(({ path, hunks }) => (path === note ? hunks.flatMap((hunk) => hunk.lines) : []));
  return claimKeys(lines.flatMap((line) => (line.startsWith('+') ? line.slice(1) : [])).join('\n'));
}
