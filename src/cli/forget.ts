import { type Forgotten, forget } from '../actions/forget.ts';
import { batchesFor } from '../model/access.ts';
import { copyLine } from '../privacy/elsewhere.ts';
import { paragraphs, safe, type View } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import { type ExitCode, print, warn } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function forgetCommand(target: string, note: string, flags: TargetFlags): Promise<ExitCode> {
  const { opened, view } = openTarget(target, flags);
  const receipt = await forget(opened, note, await batchesFor(process.env));
  print(flags.json, receipt, () => forgottenText(receipt, view));
  for (const step of receipt.unfinished) warn(step);
  return receipt.unfinished.length > 0 ? 1 : 0;
}

function forgottenText({ note, changed, changes, turns, survivors }: Forgotten, { paint }: View): string {
  return paragraphs(
    [
      paint.bold(`Forgot ${safe(note)}`),
      ...changed.map((path) => `  Taken out of ${safe(path)}`),
      `  Removed: the stored replies, and the record and undo copy of ${count(changes, 'change')}`,
      `  Never read again: ${count(turns, 'turn')}`,
    ],
    [paint.bold('Copies that survive'), ...survivors.map((copy) => `  ${safe(copyLine(copy))}`)],
  );
}
