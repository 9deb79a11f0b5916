import type { Folder } from '../memory/folder.ts';
import { identity, type Plan } from '../passes/plan.ts';
import { verifyBy } from '../state/ledger.ts';
import type { Held, State } from '../state/state.ts';
import { digest, shortDigest } from '../text/digest.ts';
import { type Consultation, type OpenProposal, requeue } from './context.ts';
import { describe } from './record.ts';
import { repairStructure } from './repairs.ts';
import type { Snapshot } from './snapshot.ts';
import { tryTogether } from './trial.ts';

export interface Settlement {
  plan: Plan;
  state: State;
  /** Held by this run for the first time. */
  newlyHeld: Held[];
}

/** Offers the plan the notes that are to be archived. `isScreened`: no transcript waits to be read. */
export type Retirement = (plan: Plan, state: State, isScreened: boolean) => void;

/** Tries what the model proposed on the real folder, as it is now, and then makes the repairs that need no model. */
export async function applyProposals(
  folder: Folder,
  pin: Snapshot,
  consultation: Consultation,
  awaitingModel: boolean,
  retire?: Retirement,
): Promise<Settlement> {
  const state = structuredClone(consultation.state);
  const pinned = new Map(pin.notes.map(({ path, hash }) => [path, hash]));
  // The agent edits the index all day, so there it is enough that the spans are still to be found.
  const isAsRead = (path: string): boolean => {
    const note = folder.get(path);
    return note !== undefined && (note.role !== 'note' || shortDigest(note.text) === pinned.get(path));
  };
  const current = consultation.proposals.filter((proposal) => proposal.notes.every(isAsRead));
  const { plan, outcomes } = tryTogether(folder, consultation, current);

  for (const proposal of consultation.proposals.filter((each) => !current.includes(each))) requeue(state, proposal);
  for (const { proposal, fate } of outcomes) {
    if (fate === 'stale') requeue(state, proposal);
    else if (fate !== 'refused') enterCorrection(state, proposal, fate === 'applied');
  }
  retire?.(plan, state, consultation.finished.has('screening'));
  repairStructure(plan, folder, state, awaitingModel);

  const earlier = new Set(state.held.map(({ change }) => change.id));
  const proposals = new Map(outcomes.map(({ proposal }) => [identity(proposal.finding), proposal]));
  state.held = await heldIn(plan, proposals, state.held);
  return { plan, state, newlyHeld: state.held.filter(({ change }) => !earlier.has(change.id)) };
}

/** A correction counts against its note once, when it is first proposed. Applied, its evidence verifies the note. */
export function enterCorrection({ ledger, held }: State, { finding }: OpenProposal, applied: boolean): void {
  const record = finding.rule === 'contradiction' ? ledger[finding.note] : undefined;
  if (!record) return;
  if (!held.some(({ keys }) => keys.some((key) => finding.fix.keys.includes(key)))) record.contradictions++;
  if (applied) verifyBy(record, finding.evidence);
}

/** A carried change keeps its stored form, so that a run with nothing new writes nothing. */
async function heldIn(plan: Plan, proposals: Map<string, OpenProposal>, earlier: Held[]): Promise<Held[]> {
  const steps = [...plan.held];
  const described = await describe(steps.map(([, step]) => step));
  return steps.flatMap(([key, { finding, reason }], i) => {
    const id = digest(key).slice(0, 7);
    const change = described[i]?.change;
    const open = proposals.get(key);
    const known =
      open?.carried &&
      earlier.find(({ change: old }) => old.id === id && old.reason === reason && old.message === change?.message);
    const proposal = open && {
      finding: open.finding,
      notes: open.notes,
      suspects: open.suspects,
      lessons: open.lessons,
      fold: open.fold,
    };
    return known || (change ? { change: { id, ...change, reason }, keys: finding.fix.keys, proposal } : []);
  });
}
