import { citedTurns } from './leads.ts';
import type { NoteRecord, State } from './state.ts';
import type { Traces } from './traces.ts';

/** Makes every key required, so that a field that is added to the stored format does not compile until it is scrubbed. */
type EveryField<T> = { [Key in keyof Required<T>]: T[Key] };

/** Removes a forgotten note from the state. Work that waits on other notes stays, without the forgotten turns. */
export function scrubState(state: State, traces: Traces): void {
  const clean = <T>(list: T[]): T[] => list.filter((item) => !traces.areIn(item));
  const { rules, wiki } = state;
  const dropped = state.held.filter((held) => traces.areIn(held));
  const suspects = [...state.suspects, ...dropped.flatMap(({ proposal }) => proposal?.suspects ?? [])];
  const records = Object.entries(state.ledger).filter(([path]) => !traces.names.includes(path));

  const scrubbed: EveryField<State> = {
    // These hold numbers, times, hashes and the paths of logs, and no text of a note.
    lastRun: state.lastRun,
    layout: state.layout,
    pinnedAt: state.pinnedAt,
    watched: state.watched,
    cursors: state.cursors,
    gaps: state.gaps,
    minedUntil: state.minedUntil,
    claims: state.claims,

    held: clean(state.held),
    suspects: clean(suspects.map((each) => ({ ...each, turns: clean(each.turns), cited: clean(each.cited) }))).filter(
      (suspect) => citedTurns([suspect]).length > 0,
    ),
    // A lesson names no note and may repeat the forgotten one in other words, so all lessons go.
    lessons: [],
    deleted: clean(state.deleted),
    refused: clean(state.refused),
    moves: clean(state.moves),
    linkVerdicts: clean(state.linkVerdicts),
    rules: rules && { ...rules, overlaps: clean(rules.overlaps) },
    wiki: wiki && {
      hubs: clean(wiki.hubs.map((hub) => ({ ...hub, assigned: clean(hub.assigned), joining: clean(hub.joining) }))),
      grouped: clean(wiki.grouped),
    },
    ledger: Object.fromEntries(records.map(([path, record]) => [path, scrubRecord(record, traces)])),
  };
  Object.assign(state, scrubbed);
}

function scrubRecord(record: NoteRecord, traces: Traces): EveryField<NoteRecord> {
  const { hash, compared, topic, staysApart, volatile, reads, earlierReads, contradictions } = record;
  const clean = <T>(value: T): T | undefined => (traces.areIn(value) ? undefined : value);
  const withoutText = { hash, compared, topic, staysApart, volatile, reads, earlierReads, contradictions };
  return { ...withoutText, verified: clean(record.verified), doubt: clean(record.doubt) };
}
