import { isSame, requeueAfterEdit } from '../dream/held.ts';
import { givenUpNotice, waitingNotice } from '../dream/notices.ts';
import { hasPart, heldWithParts } from '../dream/parts.ts';
import { enterChanges, type PlannedRun, stored } from '../dream/record.ts';
import { followChanges, repairFolder } from '../dream/repairs.ts';
import { editedIn, standingHeld, stepOf } from '../dream/standing.ts';
import { MemdreamError } from '../errors.ts';
import type { Folder } from '../memory/folder.ts';
import { redactData } from '../model/redact.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import { holdForPin, Plan, type Policy } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { catchUp } from '../state/catch-up.ts';
import type { Fixable, Part } from '../state/finding.ts';
import { unmarkReopened } from '../state/reopened.ts';
import type { Change, ManualRun, Verdict } from '../state/runs.ts';
import type { Held, State } from '../state/state.ts';
import type { Store } from '../store/store.ts';
import { type NamedNote, noLongerWaits } from './decided.ts';
import { type Decisions, verdictsIn } from './decisions.ts';
import { OwnChanges } from './own-changes.ts';

/** Plans the run of a review. `notes` has, by its id, each note that is decided on directly. */
export async function planReview(
  opened: OpenNamespace,
  folder: Folder,
  state: State,
  decisions: Required<Decisions>,
  notes: Map<string, NamedNote>,
): Promise<PlannedRun<ManualRun>> {
  const { store } = opened;
  const time = new Date().toISOString();
  const givenUp = catchUp(state, folder);
  const named = (verdict: Verdict, ids: string[]): Held[] => heldNamed(store, state, verdict, ids);
  const [wanted, rejected] = [named('accept', decisions.accept), named('reject', decisions.reject)];
  const accepted = wanted.filter((held) => state.held.includes(held));
  const divided = state.held.flatMap((held) => (held.change.parts ? divide(held, decisions) : []));
  const own = new OwnChanges(state, time);
  const repairs = accepted.filter(({ proposal }) => !proposal);
  const standing = await standingHeld(folder, { ...state, held: repairs }, editedIn(folder, state));
  const plan = new Plan(folder, policyOf(state, accepted, own));

  // An edit goes first, because it was made on the text as it is.
  const edited: Held[] = [];
  for (const edit of decisions.edit) {
    const base = notes.get(edit.id) ?? named('edit', [edit.id])[0];
    if (!base)
      throw new MemdreamError(`${edit.id} is decided part by part, and cannot be edited. Accept or reject it.`);
    await own.edit(plan, base, edit);
    if ('change' in base) edited.push(base);
  }
  applyAccepted(plan, state, accepted, divided);
  for (const id of decisions.stillTrue) own.confirm(plan, notes.get(id) as NamedNote);
  for (const id of decisions.archive) own.archive(plan, notes.get(id) as NamedNote);
  await followUp(opened, plan, state, accepted);

  const rejections = [
    ...structuredClone(rejected),
    ...divided.flatMap(({ held, rejected: parts }) => withOnly(held, parts)),
  ];
  state.refused = [...new Set([...state.refused, ...rejections.flatMap(({ keys }) => keys)])];
  for (const held of rejected) kindOf(held.change).onRejected?.(state, held);
  const closed = [...accepted, ...edited, ...rejected];
  state.held = state.held.filter((held) => !closed.includes(held));
  if (state.missing) state.missing.held = state.missing.held.filter((held) => !rejected.includes(held));

  const entered = await enterChanges(state, plan);
  const copies = plan.applied.map(({ finding }) => ({
    accepted: heldAs(finding, [...edited, ...accepted, ...divided.map(({ held }) => held)]),
    overruled: own.enter(plan, finding),
  }));
  unmarkReopened(state, [...rejections, ...copies.flatMap((copy) => copy.accepted ?? [])]);
  const changes = plan.applied.map(({ finding }, i) => ({
    ...(entered[i] as Change),
    decides: own.idOf(finding) ?? copies[i]?.accepted?.change.id,
  }));
  for (const { held, undecided } of divided) {
    const rest = await heldWithParts(held, undecided, plan.folder, state);
    state.held = state.held.flatMap((each) => (each === held ? (rest ?? []) : each));
  }
  const appliedParts = plan.applied.flatMap(({ finding }) => finding.parts ?? []);
  // A repair that was needed before the other changes, and is not found after them, has been made by them.
  const isMoot = ({ change }: Held): boolean =>
    plan.applied.length > 0 &&
    standing.some((held) => held.change.id === change.id) &&
    ![...plan.held.values()].some(({ finding }) => finding.rule === change.rule);
  const failed = accepted.filter((held) => !plan.applied.some(({ finding }) => isSame(held, finding)) && !isMoot(held));
  const failedParts = divided.flatMap((each) => each.accepted.filter((part) => !hasPart(appliedParts, part)));
  const parked = wanted.filter((held) => !accepted.includes(held));
  const notDone = [...[...failed, ...parked].map(({ change }) => change), ...failedParts].map(({ id }) => id);
  const run: ManualRun = {
    id: null,
    kind: 'review',
    time,
    changes,
    dismissed: rejections.map(({ change }) => change),
    decided: Object.fromEntries(verdictsIn(decisions).filter(([id]) => !notDone.includes(id))),
    problems: [
      ...failed.map(notApplied),
      ...failedParts.map(partNotApplied),
      ...parked.map(waitingNotice),
      ...givenUp.map(givenUpNotice),
    ],
  };
  const decided = [accepted, rejections, changes, failedParts].flat();
  return decided.length > 0 ? stored(store, state, plan, run, { copies, rejected: rejections }) : { run };
}

/**
 * Structural repairs that follow from a decision, such as a new note's index entry, are applied with it. A note is never
 * removed without acceptance, even if a repair has made it identical to another.
 */
function policyOf(state: State, accepted: Held[], own: OwnChanges): Policy {
  const isDecided = (finding: Fixable): boolean =>
    finding.parts !== undefined || own.idOf(finding) !== undefined || accepted.some((held) => isSame(held, finding));
  const followsFromOne = (finding: Fixable): boolean =>
    finding.fix.level === 'structure' &&
    !kindOf(finding).needsAcceptance &&
    !state.held.some((held) => isSame(held, finding));
  return {
    isRejected: (key) => state.refused.includes(key),
    hold(finding, current) {
      if (isDecided(finding)) return undefined;
      return followsFromOne(finding) ? holdForPin(finding, current) : 'nobody accepted it';
    },
  };
}

function applyAccepted(plan: Plan, state: State, accepted: Held[], divided: Divided[]): void {
  const isEdited = editedIn(plan.folder.copy(), state);
  // A change that can be rebuilt goes last, because it can adapt to the others and they cannot adapt to it.
  const rank = ({ change }: Held): number => (kindOf(change).rebuild ? 1 : 0);
  for (const held of accepted.toSorted((a, b) => rank(a) - rank(b))) {
    const step = stepOf(plan.folder, held, isEdited);
    if (held.proposal && (!step || plan.offer(step.finding) !== 'applied'))
      requeueAfterEdit(state, held.proposal, plan.original);
  }
  for (const { held, accepted: parts } of divided) {
    const finding = kindOf(held.change).fromParts?.({ plan, state }, (part) => hasPart(parts, part));
    if (finding) plan.offer(finding);
  }
}

/** Makes the accepted repairs that have no stored edits, and those that follow from the other decisions. */
async function followUp(opened: OpenNamespace, plan: Plan, state: State, accepted: Held[]): Promise<void> {
  // Archiving mends the links to its note itself, and is no reason to repair the rest of the memory.
  const files = plan.applied.flatMap((step) => (kindOf(step.finding).archivesNote ? [] : step.files));
  const addsOrRemoves = files.some(({ before, after }) => before === undefined || after === undefined);
  const acceptsRepair = accepted.some((held) => !held.proposal);
  const facts = acceptsRepair ? (await opened.consultRepo(plan.original))?.facts : undefined;
  const lacking = !facts && accepted.find(({ change }) => kindOf(change).needsRepo);
  if (lacking) {
    throw new MemdreamError(
      `${lacking.change.id} rests on a repository, and none could be read. Name it with --repo. Nothing was changed.`,
    );
  }
  const repo = facts && (await redactData(facts));
  if (addsOrRemoves || acceptsRepair) repairFolder({ plan, state, repo });
  else if (plan.files.length > 0) followChanges({ plan, state });
}

/** Returns the changes without parts, in the order in which they were held: a later one may build on an earlier one. */
function heldNamed(store: Store, state: State, verdict: Verdict, ids: string[]): Held[] {
  const held = [...state.held, ...(state.missing?.held ?? [])];
  const unknown = ids.find(
    (id) => !held.some(({ change }) => [change, ...(change.parts ?? [])].some((each) => each.id === id)),
  );
  if (unknown !== undefined) {
    const message = `No change ${unknown} is held: it was decided, or newer evidence superseded it. \`memdream review\` lists those that are.`;
    throw noLongerWaits(store, unknown, verdict, message);
  }
  return held.filter(({ change }) => !change.parts && ids.includes(change.id));
}

/** A held change's parts, by what a person decided. */
interface Divided extends Record<'accepted' | 'rejected' | 'undecided', Part[]> {
  held: Held;
}

function divide(held: Held, { accept, reject }: Required<Decisions>): Divided {
  const decisionOn = (id = ''): 'accepted' | 'rejected' | undefined =>
    accept.includes(id) ? 'accepted' : reject.includes(id) ? 'rejected' : undefined;
  const divided: Divided = { held, accepted: [], rejected: [], undecided: [] };
  for (const part of held.change.parts ?? [])
    divided[decisionOn(part.id) ?? decisionOn(held.change.id) ?? 'undecided'].push(part);
  return divided;
}

/** A held change with some of its parts, if any. The diffs and the message are those of the whole, so they go. */
function withOnly({ change }: Held, parts: Part[]): Held[] {
  const keys = parts.flatMap((part) => part.keys);
  if (parts.length === change.parts?.length) return [{ change, keys }];
  const message = `${parts.length} of its ${change.parts?.length} parts.`;
  return parts.length > 0 ? [{ change: { ...change, message, parts, diffs: [] }, keys }] : [];
}

/** The held change that a finding carries out, with only those of its parts that the finding has. */
function heldAs(finding: Fixable, candidates: Held[]): Held | undefined {
  const held = candidates.find((each) => isSame(each, finding));
  const parts = held?.change.parts?.filter((part) => hasPart(finding.parts ?? [], part));
  return held && parts ? withOnly(held, parts)[0] : held;
}

function partNotApplied({ id, note }: Part): Problem {
  const message = `${id} was not applied: its text has changed since it was held. The next dream will look at it afresh.`;
  return { rule: 'not-applied', file: note, message };
}

function notApplied({ change, proposal }: Held): Problem {
  const next = proposal
    ? 'It is queued again, and the next dream will look at it afresh.'
    : 'The next dream will find what is left to repair.';
  const message = `${change.id} was not applied: its text has changed since it was held. ${next}`;
  return { rule: 'not-applied', file: change.note, line: change.line, message };
}
