import { subjectPath } from './leads.ts';
import { scrubContexts } from './scrub-context.ts';
import { scrubHeld, scrubLeads } from './scrub-held.ts';
import type { Held, NoteRecord, State } from './state.ts';
import type { Traces } from './traces.ts';

/** Makes every key required, so that a field that is added to the stored format does not compile until it is scrubbed. */
type EveryField<T> = { [Key in keyof Required<T>]: T[Key] };

/** What became of waiting work on another note, which had text of the forgotten one. */
export interface AffectedWork {
  /** The id of a held change. A suspect has none. */
  id?: string;
  note: string;
  outcome: 'held' | 'queued' | 'dropped';
}

/** Removes a forgotten note from the state. Work that waits on other notes stays, without the forgotten turns. */
export function scrubState(state: State, traces: Traces): AffectedWork[] {
  scrubContexts([state.held, state.suspects, state.missing?.held, state.missing?.suspects], traces);
  const clean = <T>(list: T[]): T[] => list.filter((item) => !traces.areIn(item));
  const { rules, wiki } = state;
  const held = state.held.map((before) => ({ before, after: scrubHeld(before, traces) }));
  const requeued = held.flatMap(({ before, after }) => (after ? [] : (before.proposal?.suspects ?? [])));
  const affected: AffectedWork[] = [
    ...held
      .filter(({ before }) => traces.areIn(before))
      .map(({ before, after }) => ({
        id: before.change.id,
        note: before.change.note,
        outcome: after ? ('held' as const) : outcomeOfRemoved(before, traces),
      })),
    ...state.suspects
      .filter((suspect) => scrubLeads([suspect], traces).length === 0)
      .map(({ subject }) => ({ note: subjectPath(subject), outcome: 'dropped' as const })),
  ];
  // A cursor keeps a line about each tool call whose result it has not read yet.
  for (const call of Object.values(state.cursors).flatMap(({ open }) => Object.values(open)))
    if (traces.isTextIn(call.summary)) delete call.summary;
  const records = Object.entries(state.ledger).filter(([path]) => !traces.names.includes(path));

  const scrubbed: EveryField<State> = {
    // These hold numbers, times, hashes and the paths of logs, and no text of a note.
    lastRun: state.lastRun,
    layout: state.layout,
    pinnedAt: state.pinnedAt,
    watched: state.watched,
    cursors: state.cursors,
    echoes: state.echoes,
    gaps: state.gaps,
    minedUntil: state.minedUntil,
    claims: state.claims,
    writes: state.writes,
    toldOfCode: state.toldOfCode,

    held: held.flatMap(({ after }) => after ?? []),
    suspects: scrubLeads([...state.suspects, ...requeued], traces),
    // A lesson names no note and may repeat the forgotten one in other words, so all lessons go.
    lessons: [],
    deleted: clean(state.deleted),
    refused: clean(state.refused),
    reopened: state.reopened && clean(state.reopened),
    moves: clean(state.moves),
    linkVerdicts: clean(state.linkVerdicts),
    rules: rules && { ...rules, overlaps: clean(rules.overlaps) },
    wiki: wiki && {
      hubs: clean(wiki.hubs.map((hub) => ({ ...hub, assigned: clean(hub.assigned), joining: clean(hub.joining) }))),
      grouped: clean(wiki.grouped),
    },
    askedToPlace: state.askedToPlace && clean(state.askedToPlace),
    missing: state.missing && {
      ledger: Object.fromEntries(clean(Object.entries(state.missing.ledger))),
      held: state.missing.held.flatMap((each) => scrubHeld(each, traces) ?? []),
      suspects: scrubLeads(state.missing.suspects, traces),
    },
    ledger: Object.fromEntries(records.map(([path, record]) => [path, scrubRecord(record, traces)])),
  };
  Object.assign(state, scrubbed);
  return affected.filter(({ note }) => !traces.names.includes(note));
}

/** Work that rests on turns can be done again only if some are left. The rest is found again in the notes. */
function outcomeOfRemoved({ proposal }: Held, traces: Traces): AffectedWork['outcome'] {
  const restsOnTurns = proposal && proposal.suspects.length + (proposal.lessons?.length ?? 0) > 0;
  return !restsOnTurns || scrubLeads(proposal.suspects, traces).length > 0 ? 'queued' : 'dropped';
}

function scrubRecord(record: NoteRecord, traces: Traces): EveryField<NoteRecord> {
  const { hash, compared, topic, staysApart, volatile, reads, earlierReads, contradictions } = record;
  const clean = <T>(value: T): T | undefined => (traces.areIn(value) ? undefined : value);
  const withoutText = { hash, compared, topic, staysApart, volatile, reads, earlierReads, contradictions };
  return {
    ...withoutText,
    missingSince: record.missingSince,
    vouchedFor: record.vouchedFor,
    settled: record.settled,
    unscreened: record.unscreened,
    pairedWith: record.pairedWith?.filter((path) => !traces.names.includes(path)),
    verified: clean(record.verified),
    doubt: clean(record.doubt),
    code: clean(record.code),
    entries: clean(record.entries),
  };
}
