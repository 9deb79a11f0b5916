import { currentForm, requeue } from '../dream/held.ts';
import { givenUpNotice, waitingNotice, waitingNotices } from '../dream/notices.ts';
import { hasPart, heldWithParts } from '../dream/parts.ts';
import { enterChanges, stored } from '../dream/record.ts';
import { followChanges, repairFolder } from '../dream/repairs.ts';
import { MemdreamError } from '../errors.ts';
import type { Folder } from '../memory/folder.ts';
import { redactData } from '../model/redact.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { kindOf } from '../passes/all.ts';
import { holdForPin, Plan } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { catchUp } from '../state/catch-up.ts';
import type { Fixable, Part } from '../state/finding.ts';
import type { HeldChange, ManualRun } from '../state/runs.ts';
import type { Held, Proposal, State } from '../state/state.ts';
import { shortDigest } from '../text/digest.ts';
import { commitManualRun } from './manual-run.ts';

/** Ids of held changes, or of their parts. A part that is named by its own id overrides its change. */
export interface Decisions {
  accept?: string[];
  reject?: string[];
}

/**
 * Carries out a person's decisions as one run. An accepted change applies while its spans still match uniquely;
 * otherwise its evidence is queued again. A rejected one is not proposed again.
 */
export function review(opened: OpenNamespace, { accept = [], reject = [] }: Decisions): Promise<ManualRun> {
  const { store } = opened;
  return commitManualRun(opened, async (folder, state) => {
    const givenUp = catchUp(state, folder);
    const [wanted, rejected] = [heldNamed(state, accept), heldNamed(state, reject)];
    const accepted = wanted.filter((held) => state.held.includes(held));
    const both = accept.find((id) => reject.includes(id));
    if (both) throw new MemdreamError(`${both} cannot be both accepted and rejected. Choose one.`);
    const divided = state.held.flatMap((held) => (held.change.parts ? divide(held, { accept, reject }) : []));
    const rejectedParts = divided.flatMap((each) => each.rejected);

    const isAccepted = (finding: Fixable): boolean =>
      finding.parts !== undefined || accepted.some((held) => isSame(held, finding));
    // Structural repairs that follow from an accepted change, such as a new note's index entry, are applied with it.
    // A note is never removed without acceptance, even if a repair has made it identical to another.
    const followsFromOne = (finding: Fixable): boolean =>
      finding.fix.level === 'structure' &&
      !kindOf(finding).needsAcceptance &&
      !state.held.some((held) => isSame(held, finding));
    const plan = new Plan(folder, {
      isRejected: (key) => state.refused.includes(key),
      hold(finding, current) {
        if (isAccepted(finding)) return undefined;
        return followsFromOne(finding) ? holdForPin(finding, current) : 'nobody accepted it';
      },
    });
    // A change that can be rebuilt goes last, because it can adapt to the others and they cannot adapt to it.
    const proposals = accepted.flatMap((held) => held.proposal ?? []);
    const rank = ({ finding }: Proposal): number => (kindOf(finding).rebuild ? 1 : 0);
    for (const proposal of proposals.toSorted((a, b) => rank(a) - rank(b))) {
      const current = isAsHeld(folder, state, proposal) && currentForm(plan.folder, proposal);
      if (!current || plan.offer(current) !== 'applied') requeue(state, proposal);
    }
    for (const { held, accepted: parts } of divided) {
      const finding = kindOf(held.change).fromParts?.({ plan, state }, (part) => hasPart(parts, part));
      if (finding) plan.offer(finding);
    }
    const addsOrRemoves = plan.files.some(({ before, after }) => before === undefined || after === undefined);
    const acceptsRepair = accepted.some((held) => !held.proposal);
    const facts = acceptsRepair ? (await opened.consultRepo(folder))?.facts : undefined;
    const lacking = !facts && accepted.find(({ change }) => kindOf(change).needsRepo);
    if (lacking) {
      throw new MemdreamError(
        `${lacking.change.id} rests on a repository, and none could be read. Name it with --repo. Nothing was changed.`,
      );
    }
    const repo = facts && (await redactData(facts));
    if (addsOrRemoves || acceptsRepair) repairFolder({ plan, state, repo });
    else if (plan.applied.length > 0) followChanges({ plan, state });
    state.refused = [...new Set([...state.refused, ...[...rejected, ...rejectedParts].flatMap(({ keys }) => keys)])];
    for (const held of rejected) kindOf(held.change).onRejected?.(state, held);
    state.held = state.held.filter((held) => !accepted.includes(held) && !rejected.includes(held));
    if (state.missing) state.missing.held = state.missing.held.filter((held) => !rejected.includes(held));

    const changes = await enterChanges(state, plan);
    for (const { held, undecided } of divided) {
      const rest = await heldWithParts(held, undecided, plan.folder, state);
      state.held = state.held.flatMap((each) => (each === held ? (rest ?? []) : each));
    }
    const appliedParts = plan.applied.flatMap(({ finding }) => finding.parts ?? []);
    const run: ManualRun = {
      id: null,
      kind: 'review',
      time: new Date().toISOString(),
      changes,
      dismissed: [...rejected.map(({ change }) => change), ...divided.flatMap(dismissedOf)],
      problems: [
        ...accepted.filter((held) => !plan.applied.some(({ finding }) => isSame(held, finding))).map(notApplied),
        ...divided.flatMap((each) => each.accepted.filter((part) => !hasPart(appliedParts, part))).map(partNotApplied),
        ...wanted.filter((held) => !accepted.includes(held)).map(waitingNotice),
        ...givenUp.map(givenUpNotice),
      ],
    };
    const decided = [accepted, rejected, rejectedParts, ...divided.map((each) => each.accepted)].flat();
    return decided.length > 0 ? stored(store, state, plan, run) : { run };
  });
}

/** The ids of the changes that can be decided now, and a notice for each that waits for its note. */
export async function heldNow(opened: OpenNamespace): Promise<{ ids: string[]; waiting: Problem[] }> {
  await opened.store.recover();
  const state = opened.store.state();
  if (state.held.length > 0 || state.missing?.held.length) catchUp(state, opened.readFolder().folder);
  return { ids: state.held.map(({ change }) => change.id), waiting: waitingNotices(state) };
}

/** Returns the changes without parts, in the order in which they were held: a later one may build on an earlier one. */
function heldNamed(state: State, ids: string[]): Held[] {
  const held = [...state.held, ...(state.missing?.held ?? [])];
  const unknown = ids.find(
    (id) => !held.some(({ change }) => [change, ...(change.parts ?? [])].some((each) => each.id === id)),
  );
  if (unknown !== undefined) {
    throw new MemdreamError(
      `No change ${unknown} is held: it was decided, or newer evidence superseded it. \`memdream review\` lists those that are.`,
    );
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

/** The diffs and the message are those of the whole change, so they are left out if only some parts were rejected. */
function dismissedOf({ held: { change }, rejected: parts }: Divided): HeldChange[] {
  if (parts.length === change.parts?.length) return [change];
  const message = `${parts.length} of its ${change.parts?.length} parts.`;
  return parts.length > 0 ? [{ ...change, message, parts, diffs: [] }] : [];
}

function partNotApplied({ id, note }: Part): Problem {
  const message = `${id} was not applied: its text has changed since it was held. The next dream will look at it afresh.`;
  return { rule: 'not-applied', file: note, message };
}

function isSame({ change, keys }: Held, { rule, fix }: Fixable): boolean {
  return rule === change.rule && (kindOf(change).isSingular || fix.keys.join() === keys.join());
}

/** A merge drops text that both notes have, so it is valid only while neither has changed since the model read them. */
function isAsHeld(folder: Folder, { ledger }: State, { finding, notes }: Proposal): boolean {
  const isUnchanged = (path: string): boolean => shortDigest(folder.get(path)?.text ?? '') === ledger[path]?.hash;
  return finding.fix.claims !== undefined || notes.every(isUnchanged);
}

function notApplied({ change, proposal }: Held): Problem {
  const next = proposal
    ? 'It is queued again, and the next dream will look at it afresh.'
    : 'The next dream will find what is left to repair.';
  const message = `${change.id} was not applied: its text has changed since it was held. ${next}`;
  return { rule: 'not-applied', file: change.note, line: change.line, message };
}
