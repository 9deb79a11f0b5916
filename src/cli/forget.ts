import { type Forgotten, forget } from '../actions/forget.ts';
import { batchesFor } from '../model/access.ts';
import { copyLine } from '../privacy/elsewhere.ts';
import { paragraphs, safe, type View } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import { type ExitCode, print, warn } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

const OUTCOMES = {
  held: 'is still held, without the forgotten text',
  queued: 'had the forgotten text, and is queued for the next dream',
  dropped: 'rested on the forgotten text or its turns, and was dropped. Check that note yourself',
};

export default async function forgetCommand(target: string, note: string, flags: TargetFlags): Promise<ExitCode> {
  const { opened, view } = openTarget(target, flags);
  const receipt = await forget(opened, note, await batchesFor(process.env));
  print(flags.json, receipt, () => forgottenText(receipt, view));
  for (const step of receipt.unfinished) warn(step);
  return receipt.unfinished.length > 0 ? 1 : 0;
}

function forgottenText(receipt: Forgotten, { paint }: View): string {
  const { note, changed, changes, turns, recordings, affected, remaining, survivors } = receipt;
  return paragraphs(
    [
      paint.bold(`Forgot ${safe(note)}`),
      ...[...changed, ...recordings].map((path) => `  Taken out of ${safe(path)}`),
      `  Removed: the stored replies, and the record and undo copy of ${count(changes, 'change')}`,
      `  Never read again: ${count(turns, 'turn')}`,
      ...affected.map(
        ({ id, note: other, outcome }) =>
          `  ${id ? `Change ${id} to` : 'A queued check of'} ${safe(other)} ${OUTCOMES[outcome]}`,
      ),
      remaining.length > 0
        ? `  A scan of the memory and its state still finds the text in ${count(remaining.length, 'file')}, named below`
        : '  A scan of the memory and its state finds no more of the text',
    ],
    [paint.bold('Copies that survive'), ...survivors.map((copy) => `  ${safe(copyLine(copy))}`)],
  );
}
