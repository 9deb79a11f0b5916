import { hasPart, heldWithParts } from '../dream/parts.ts';
import type { Folder } from '../memory/folder.ts';
import { kindOf } from '../passes/all.ts';
import { movedHeld, withMovedKeys } from '../state/follow-notes.ts';
import { follow } from '../state/ledger.ts';
import { markReopened, REOPENED, unmarkReopened } from '../state/reopened.ts';
import type { HeldChange } from '../state/runs.ts';
import type { Held, State } from '../state/state.ts';

/** Returns the function that gives the present path of a note that a stored run names. */
export function placesIn(folder: Folder, { moves }: State): (path: string) => string {
  return (path) => follow(moves, path, (next) => folder.get(next) !== undefined) ?? path;
}

/** Makes a change wait again after its acceptance or rejection was taken back. Returns it as it is now held. */
export async function holdAgain(
  state: State,
  folder: Folder,
  decided: Held,
  verdict: 'accept' | 'reject',
): Promise<HeldChange | undefined> {
  const placeOf = placesIn(folder, state);
  const moved = movedHeld(decided, placeOf);
  const keys = withMovedKeys(decided.keys, placeOf);
  state.refused = state.refused.filter((key) => !keys.includes(key));
  markReopened(state, moved);

  const { change, proposal } = moved;
  // A rejection had cleared the note of the charge.
  if (verdict === 'reject' && proposal) kindOf(change).onProposed?.(state, proposal.finding);
  const rest = state.held.find((each) => each.change.id === change.id);
  const parts = change.parts && [...change.parts, ...(rest?.change.parts ?? [])];
  const whole = { ...moved, change: { ...change, reason: REOPENED, ...(parts && { parts }) } };
  const held = parts ? await heldWithParts(whole, parts, folder, state) : whole;
  if (held) state.held = [...state.held.filter((each) => each !== rest), held];
  return held?.change;
}

/** Ends the wait of a change whose acceptance is brought back. */
export async function release(state: State, folder: Folder, accepted: Held): Promise<void> {
  const moved = movedHeld(accepted, placesIn(folder, state));
  unmarkReopened(state, [moved]);
  const held = state.held.find(({ change }) => change.id === accepted.change.id);
  const left = held?.change.parts?.filter((part) => !hasPart(moved.change.parts ?? [], part));
  const rest = held && left && (await heldWithParts(held, left, folder, state));
  state.held = state.held.flatMap((each) => (each === held ? (rest ?? []) : each));
}
