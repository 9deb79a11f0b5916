import type { HeldChange } from '../state/runs.ts';
import { count } from '../text/wording.ts';
import { changeLines } from './change-text.ts';
import { paragraphs, type View } from './terminal.ts';

/** Whoever decides on a change sees all of it. */
export function heldLines(change: HeldChange, view: View): string[] {
  return changeLines(change, view, { brief: false, stored: true });
}

export function heldText(held: HeldChange[], view: View): string {
  const [first] = held;
  if (!first) return 'No change is held.\n';
  const [part] = held.flatMap(({ parts = [] }) => parts);
  return paragraphs(...held.map((change) => heldLines(change, view)), [
    view.paint.bold(`${count(held.length, 'change is', 'changes are')} held.`),
    `  Accept  memdream review ${view.target} --accept ${first.id}`,
    `  Reject  memdream review ${view.target} --reject ${first.id}`,
    ...(part ? [`  A part  memdream review ${view.target} --accept ${part.id}`] : []),
  ]);
}
