import { exportMemory } from '../actions/export.ts';
import { errorCode, MemdreamError } from '../errors.ts';
import { exportMarkdown } from '../privacy/export-markdown.ts';
import { safe, safeLines } from '../report/terminal.ts';
import { writeNew } from '../store/disk.ts';
import { type ExitCode, inform, print, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

type ExportFlags = TargetFlags & { output?: string };

export default async function exportCommand(target: string | undefined, flags: ExportFlags): Promise<ExitCode> {
  const { opened } = openTarget(target, flags);
  const held = await exportMemory(opened);
  const { output, json = /\.json$/i.test(output ?? '') } = flags;
  if (output === undefined) print(json, held, () => safeLines(exportMarkdown(held)));
  else save(output, json ? `${JSON.stringify(held, null, 2)}\n` : exportMarkdown(held));
  warnOf(held.problems);
  return held.problems.length > 0 ? 1 : 0;
}

function save(path: string, text: string): void {
  try {
    writeNew(path, text, { mode: 0o600 });
  } catch (error) {
    const code = errorCode(error);
    if (code === undefined) throw error;
    throw new MemdreamError(`Could not write ${path} (${code}). Give --output a new file in a folder that exists.`);
  }
  inform(`Wrote ${safe(path)}. Only you can read it.`);
}
