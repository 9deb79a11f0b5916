import type { Folder } from '../memory/folder.ts';
import { subjectsOf } from '../memory/subjects.ts';
import { type Fixable, isFixable } from '../passes/finding.ts';
import { identicalNotes } from '../passes/identical.ts';
import type { Held, State } from '../store/state.ts';
import { digest, shortDigest } from '../text/digest.ts';
import { type Consultation, type OpenProposal, requeue } from './consultation.ts';
import { verify } from './ledger.ts';
import type { Pin } from './pin.ts';
import { identity, Plan, type Policy } from './plan.ts';
import { describe } from './record.ts';
import { repairStructure } from './structure.ts';

const MOST_REMOVED = 0.25;
/** In a folder this small, one honest correction or merge can be a quarter of the text. */
const FEW_SUBJECTS = 5;

export interface Settlement {
  plan: Plan;
  state: State;
  /** Held by this run for the first time. */
  newlyHeld: Held[];
}

/** Tries what the model proposed on the real folder, as it is now, and then makes the repairs that need no model. */
export async function settle(
  folder: Folder,
  pin: Pin,
  consultation: Consultation,
  awaitingModel: boolean,
): Promise<Settlement> {
  const state = structuredClone(consultation.state);
  const pinned = new Map(pin.notes.map(({ path, hash }) => [path, hash]));
  // The agent edits the index all day, so there it is enough that the spans are still to be found.
  const isAsRead = (path: string): boolean => {
    const note = folder.get(path);
    return note !== undefined && (note.role !== 'note' || shortDigest(note.text) === pinned.get(path));
  };
  const current = consultation.proposals.filter((proposal) => proposal.notes.every(isAsRead));
  const { plan, outcomes } = tryTogether(folder, consultation.plan.policy, current);

  for (const proposal of consultation.proposals.filter((each) => !current.includes(each))) requeue(state, proposal);
  for (const { proposal, fate } of outcomes) {
    if (fate === 'stale') requeue(state, proposal);
    else if (fate !== 'refused') enterCorrection(state, proposal, fate === 'applied');
  }
  repairStructure(plan, folder, state, awaitingModel);

  const earlier = new Set(state.held.map(({ change }) => change.id));
  const proposals = new Map(outcomes.map(({ proposal }) => [identity(proposal.finding), proposal]));
  state.held = await heldIn(plan, proposals, state.held);
  return { plan, state, newlyHeld: state.held.filter(({ change }) => !earlier.has(change.id)) };
}

/** Proposals that are each allowed may remove too much between them. */
export function tryTogether(folder: Folder, policy: Policy, proposals: OpenProposal[]): ReturnType<typeof tryOn> {
  const tried = tryOn(folder, policy, proposals);
  return removesTooMuch(folder, tried) ? tryOn(folder, policy, proposals.map(heldIfShorter)) : tried;
}

function tryOn(folder: Folder, policy: Policy, proposals: OpenProposal[]) {
  const plan = new Plan(folder, policy);
  for (const finding of proposals.length > 0 ? identicalNotes(plan.folder).filter(isFixable) : []) plan.offer(finding);
  const outcomes = proposals.map((proposal) => {
    const rebuilt = proposal.rebuild ? proposal.rebuild(plan.folder) : proposal.finding;
    return { proposal, fate: rebuilt ? plan.offer(withHold(rebuilt, proposal.finding.fix.hold)) : 'stale' };
  });
  return { plan, outcomes };
}

function withHold(finding: Fixable, hold: string | undefined): Fixable {
  return { ...finding, fix: { ...finding.fix, hold } };
}

function removedBy({ fix }: Fixable): number {
  const lengths = fix.edits.map((edit) =>
    edit.op === 'replace'
      ? edit.old.length - edit.new.length
      : edit.op === 'delete'
        ? edit.text.length
        : -edit.text.length,
  );
  return Math.max(
    0,
    lengths.reduce((sum, length) => sum + length, 0),
  );
}

function removesTooMuch(folder: Folder, { outcomes }: ReturnType<typeof tryOn>): boolean {
  const removed = outcomes.reduce(
    (sum, { proposal, fate }) => sum + (fate === 'applied' ? removedBy(proposal.finding) : 0),
    0,
  );
  if (removed === 0) return false;
  const subjects = subjectsOf(folder);
  const total = subjects.reduce((sum, { file, text }) => sum + (file.role === 'note' ? file.text : text).length, 0);
  return subjects.length > FEW_SUBJECTS && removed > MOST_REMOVED * total;
}

function heldIfShorter(proposal: OpenProposal): OpenProposal {
  const { finding } = proposal;
  if (finding.fix.hold || removedBy(finding) === 0) return proposal;
  return { ...proposal, finding: withHold(finding, "this run's changes would remove over a quarter of the memory") };
}

/** A correction counts against its note once, when it is first proposed. Applied, its evidence verifies the note. */
export function enterCorrection({ ledger, held }: State, { finding }: OpenProposal, applied: boolean): void {
  const record = finding.rule === 'contradiction' ? ledger[finding.note] : undefined;
  if (!record) return;
  if (!held.some(({ keys }) => keys.some((key) => finding.fix.keys.includes(key)))) record.contradictions++;
  for (const quote of applied ? finding.evidence.filter(({ speaker }) => speaker !== 'agent') : [])
    verify(record, quote);
}

/** A carried change keeps its stored form, so that a run with nothing new writes nothing. */
async function heldIn(plan: Plan, proposals: Map<string, OpenProposal>, earlier: Held[]): Promise<Held[]> {
  const steps = [...plan.held];
  const described = await describe(steps.map(([, step]) => step));
  return steps.flatMap(([key, { finding, reason }], i) => {
    const id = digest(key).slice(0, 7);
    const change = described[i]?.change;
    const open = proposals.get(key);
    const known = open?.carried && earlier.find((held) => held.change.id === id && held.change.reason === reason);
    const proposal = open && { finding: open.finding, notes: open.notes, suspects: open.suspects };
    return known || (change ? { change: { id, ...change, reason }, keys: finding.fix.keys, proposal } : []);
  });
}
