import type { Folder } from '../memory/folder.ts';
import { kindOf } from '../passes/all.ts';
import { ALLOW_ALL, Plan } from '../passes/plan.ts';
import type { Part } from '../state/finding.ts';
import type { HeldChange } from '../state/runs.ts';
import type { Held, State } from '../state/state.ts';
import { describe } from './record.ts';

export function hasPart(parts: Part[], { keys }: Part): boolean {
  return parts.some((part) => part.keys.join() === keys.join());
}

/** Gives each part of a held change an id such as `3fa9c01.2`. A part keeps its id while others come and go. */
export function withPartIds(change: HeldChange, earlier: Held[]): HeldChange {
  if (!change.parts) return change;
  const old = earlier.find((held) => held.change.id === change.id)?.change.parts ?? [];
  const unclaimed = new Set(old);
  let last = Math.max(0, ...old.map(({ id = '' }) => Number(id.split('.')[1])));
  const parts = change.parts.map((part) => {
    const same = [...unclaimed].find((each) => hasPart([each], part));
    if (same) unclaimed.delete(same);
    return { ...part, id: same?.id ?? `${change.id}.${++last}` };
  });
  return { ...change, parts };
}

/** A held change with only those of its parts that are `left`, for the folder as it is now. Undefined if none is. */
export async function heldWithParts(held: Held, left: Part[], folder: Folder, state: State): Promise<Held | undefined> {
  const plan = new Plan(folder, ALLOW_ALL);
  const finding = kindOf(held.change).fromParts?.({ plan, state }, (part) => hasPart(left, part));
  if (!finding || plan.offer(finding) !== 'applied') return undefined;
  const { id, reason } = held.change;
  const [described] = await describe(plan.applied);
  return described && { change: withPartIds({ id, ...described.change, reason }, [held]), keys: finding.fix.keys };
}
