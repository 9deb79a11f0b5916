import { type Erasure, previewErasure } from '../actions/erase.ts';
import { copyLine } from '../privacy/elsewhere.ts';
import { eraseEverywhere } from '../queue/erase.ts';
import { paragraphs, safe, type View } from '../report/terminal.ts';
import { count } from '../text/wording.ts';
import { type ExitCode, print, warn } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function eraseCommand(target: string, flags: TargetFlags & { yes?: boolean }): Promise<ExitCode> {
  const { opened, view } = openTarget(target, flags);
  const receipt = await (flags.yes ? eraseEverywhere(opened) : previewErasure(opened));
  print(flags.json, receipt, () => erasureText(receipt, view));
  for (const step of receipt.unfinished) warn(step);
  return receipt.erased && receipt.unfinished.length === 0 ? 0 : 1;
}

function erasureText({ erased, memory, files, state, batches, survivors }: Erasure, { paint, target }: View): string {
  return paragraphs(
    [
      paint.bold(erased ? 'Erased' : 'This would be erased, with no undo'),
      `  ${count(files.length, 'file')} in ${safe(memory)}`,
      ...(erased ? [] : files.map((path) => `    ${safe(path)}`)),
      ...(state ? [`  History, replies, undo copies, archive and recordings in ${safe(state)}`] : []),
      ...(batches > 0 ? [`  ${count(batches, 'batch', 'batches')} at the model's service`] : []),
    ],
    [paint.bold('Copies that survive'), ...survivors.map((copy) => `  ${safe(copyLine(copy))}`)],
    erased ? [] : [`Nothing was changed. To erase it: memdream erase ${target} --yes`],
  );
}
