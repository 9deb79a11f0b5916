import { existsSync } from 'node:fs';
import { type Erasure, previewErasure } from '../actions/erase.ts';
import { hasConfig } from '../config/locate.ts';
import { openMissing } from '../fleet/listing.ts';
import { isNamedMemory } from '../namespace/folder.ts';
import { copyLine } from '../privacy/elsewhere.ts';
import { eraseEverywhere } from '../queue/erase.ts';
import { paragraphs, safe, type View } from '../report/terminal.ts';
import { count, shellWord } from '../text/wording.ts';
import type { Target } from './folder-target.ts';
import { type ExitCode, print, warn } from './output.ts';
import { openFleet, openTarget, type TargetFlags, viewOf } from './target.ts';

export default async function eraseCommand(target: string, flags: TargetFlags & { yes?: boolean }): Promise<ExitCode> {
  const { opened, view } = missingTarget(target, flags) ?? openTarget(target, flags);
  const receipt = await (flags.yes ? eraseEverywhere(opened) : previewErasure(opened));
  print(flags.json, receipt, () => erasureText(receipt, view));
  for (const step of receipt.unfinished) warn(step);
  return receipt.erased && receipt.unfinished.length === 0 ? 0 : 1;
}

/** A configured name whose folder is gone. It wins over a folder of that name, which may hold the tenant's other files. */
function missingTarget(name: string, flags: TargetFlags): Target | undefined {
  if (!hasConfig(flags.config, process.cwd(), process.env) || (isNamedMemory(name) && existsSync(name)))
    return undefined;
  const opened = openMissing(openFleet({ ...flags, repo: undefined }), name);
  return opened && { opened, view: viewOf(shellWord(name), flags) };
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
