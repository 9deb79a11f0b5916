import type { Folder } from '../memory/folder.ts';
import { kindOf } from '../passes/all.ts';
import type { OpenProposal, PassContext, RepairContext } from '../passes/pass.ts';
import { identity, type Plan } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import type { Held, State } from '../state/state.ts';
import { digest, shortDigest } from '../text/digest.ts';
import { requeue } from './held.ts';
import { droppedNotices } from './notices.ts';
import { withPartIds } from './parts.ts';
import { renumberingIn } from './real-lines.ts';
import { describe } from './record.ts';
import { repairFolder } from './repairs.ts';
import type { Snapshot } from './snapshot.ts';
import { tryTogether } from './trial.ts';

export interface Applied {
  plan: Plan;
  state: State;
  /** Names the changes that were held before, and are now neither held nor applied. */
  dropped: Problem[];
}

/** Tries what the model proposed on the real folder, as it is now, and then makes the repairs that need no model. */
export async function applyProposals(
  folder: Folder,
  snapshot: Snapshot,
  context: PassContext,
  dream: RepairContext['dream'],
): Promise<Applied> {
  const state = structuredClone(context.state);
  const hashes = new Map(snapshot.notes.map(({ path, hash }) => [path, hash]));
  // The agent edits the index all day, so an index change only needs the text that it replaces to be there still.
  const isAsRead = (path: string): boolean => {
    const note = folder.get(path);
    return note !== undefined && (note.role !== 'note' || shortDigest(note.text) === hashes.get(path));
  };
  // A held change whose note was edited, pinned or moved during the dream stays as it is, for the next dream to follow.
  const overtaken = context.proposals.filter(
    ({ carried, notes, finding }) =>
      carried && [...notes, finding.note].some((path) => hashes.has(path) && !isAsRead(path)),
  );
  const open = context.proposals.filter((proposal) => !overtaken.includes(proposal));
  const current = open.filter((proposal) => proposal.notes.every(isAsRead));
  // The passes counted lines in the redacted notes. A carried proposal was renumbered when it was first held.
  const realLine = await renumberingIn(folder, snapshot.notes);
  const renumbered = current.map(({ finding, ...proposal }) => ({
    ...proposal,
    finding: proposal.carried ? finding : { ...finding, line: realLine(finding.note, finding.line) },
  }));
  const { plan, outcomes } = tryTogether(folder, context, renumbered);

  for (const proposal of open.filter((each) => !current.includes(each))) requeue(state, proposal);
  for (const { proposal, result } of outcomes) {
    if (result === 'stale') requeue(state, proposal);
    else if (result !== 'rejected') kindOf(proposal.finding).onProposed?.(state, proposal.finding);
  }
  repairFolder({ plan, state, repo: context.repo, dream });

  const earlier = state.held;
  const untouched = overtaken.flatMap((proposal) => storedAs(proposal, earlier) ?? []);
  const proposals = new Map(outcomes.map(({ proposal }) => [identity(proposal.finding), proposal]));
  state.held = [...untouched, ...(await heldIn(plan, proposals, earlier))];
  return { plan, state, dropped: droppedNotices(earlier, state.held, plan) };
}

function storedAs({ finding }: OpenProposal, earlier: Held[]): Held | undefined {
  return earlier.find(({ proposal }) => proposal && identity(proposal.finding) === identity(finding));
}

/** A change held by an earlier run keeps its stored form, so that a run with nothing new writes nothing. */
async function heldIn(plan: Plan, proposals: Map<string, OpenProposal>, earlier: Held[]): Promise<Held[]> {
  const steps = [...plan.held];
  const described = await describe(steps.map(([, step]) => step));
  return steps.flatMap(([key, { finding, reason }], i) => {
    const change = described[i]?.change;
    const open = proposals.get(key);
    // A change keeps its id when its note is renamed.
    const id = (open && storedAs(open, earlier)?.change.id) ?? digest(key).slice(0, 7);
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
    return (
      known ||
      (change ? { change: withPartIds({ id, ...change, reason }, earlier), keys: finding.fix.keys, proposal } : [])
    );
  });
}
