import type { WaitingDoubt } from '../actions/doubts.ts';
import type { Staleness } from '../actions/staleness.ts';
import { kindOf } from '../passes/all.ts';
import type { HeldChange } from '../state/runs.ts';
import { count, oneLine } from '../text/wording.ts';
import { changeLines } from './change-text.ts';
import { paragraphs, safe, type View, withRepo } from './terminal.ts';

type Example = [label: string, flag: string, item: { id?: string | undefined } | undefined];

/** Whoever decides on a change sees all of it. */
export function heldLines(change: HeldChange, view: View): string[] {
  return changeLines(change, view, { brief: false, stored: true });
}

export function doubtLines({ id, note, reasons, opening }: WaitingDoubt, { paint }: View): string[] {
  return [
    `${paint.bold(paint.yellow('In doubt'))}  ${safe(note)}${paint.dim(`  (${id})`)}`,
    ...reasons.map((reason) => `  ${safe(oneLine(reason))}`),
    ...opening.split('\n').map((line) => paint.dim(`  │ ${safe(line)}`.trimEnd())),
  ];
}

/** All that waits, and the commands that decide on it. */
export function waitingText({ held, doubts }: Pick<Staleness, 'held' | 'doubts'>, view: View): string {
  if (held.length + doubts.length === 0) return 'No change is held.\n';
  const advice = (heading: string, examples: Example[]): string[] => {
    const width = Math.max(...examples.map(([label]) => label.length));
    const lines = examples.flatMap(([label, flag, item]) =>
      item ? `  ${label.padEnd(width)}  memdream review ${withRepo(view)} ${flag} ${item.id}` : [],
    );
    return lines.length > 0 ? [view.paint.bold(heading), ...lines] : [];
  };
  return paragraphs(
    ...held.map((change) => heldLines(change, view)),
    ...doubts.map((doubt) => doubtLines(doubt, view)),
    advice(`${count(held.length, 'change is', 'changes are')} held.`, [
      ['Accept', '--accept', held[0]],
      ['Reject', '--reject', held[0]],
      ['Edit', '--edit', held.find((change) => kindOf(change).isEditable)],
      ['A part', '--accept', held.flatMap(({ parts = [] }) => parts)[0]],
    ]),
    advice(`${count(doubts.length, 'note is', 'notes are')} in doubt.`, [
      ['Still true', '--still-true', doubts.find(({ canConfirm }) => canConfirm)],
      ['Edit', '--edit', doubts[0]],
      ['Archive', '--archive', doubts.find(({ canArchive }) => canArchive)],
    ]),
  );
}
