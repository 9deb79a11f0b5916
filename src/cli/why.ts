import { MemdreamError } from '../errors.ts';
import { historyText } from '../report/history-text.ts';
import { historyOf } from '../staleness/history.ts';
import { staleness } from '../staleness/staleness.ts';
import { type ExitCode, print } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

export default async function whyCommand(
  first: string | undefined,
  second: string | undefined,
  flags: TargetFlags,
): Promise<ExitCode> {
  const [target, note] = second === undefined ? [undefined, first] : [first, second];
  if (!note) throw new MemdreamError('Name a note: memdream why [TARGET] NOTE.');
  const { namespace, store, view, configured } = openTarget(target, flags);
  const history = historyOf(await staleness(namespace, store, configured?.namespace.settings), store, note);
  print(flags.json, history, () => historyText(history, view));
  return 0;
}
