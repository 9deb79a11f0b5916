import { type Decisions, heldNow, review } from '../actions/review.ts';
import { staleness } from '../actions/staleness.ts';
import { heldText } from '../report/held-text.ts';
import { runText } from '../report/run-text.ts';
import type { ManualRun } from '../state/runs.ts';
import { count } from '../text/wording.ts';
import type { Target } from './folder-target.ts';
import { type ExitCode, inform, print, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

interface ReviewFlags extends TargetFlags, Pick<Decisions, 'accept' | 'reject'> {
  acceptAll?: boolean;
  rejectAll?: boolean;
}

export default async function reviewCommand(name: string | undefined, flags: ReviewFlags): Promise<ExitCode> {
  const target = openTarget(name, flags);
  const { opened, view } = target;
  const { ids, waiting } = await heldNow(opened);
  if (flags.accept || flags.reject || flags.acceptAll || flags.rejectAll)
    return printReview(await review(opened, decisionsIn(flags, ids)), target, flags);

  const held = ids.length > 0 ? (await staleness(opened)).held : [];
  warnOf(waiting);
  if (held.length === 0 || flags.json || !process.stdin.isTTY || !process.stdout.isTTY) {
    print(flags.json, { held }, () => heldText(held, view));
    return 0;
  }
  const { askAbout } = await import('./review-prompts.ts');
  const decisions = await askAbout(held, view);
  const run = await review(opened, decisions).catch((error) => {
    const options = Object.entries(decisions).flatMap(([verb, ids]) => ids.map((id) => `--${verb} ${id}`));
    inform(`To give the same answers again: memdream review ${view.target} ${options.join(' ')}`);
    throw error;
  });
  return printReview(run, target, flags);
}

function decisionsIn(flags: ReviewFlags, held: string[]): Decisions {
  const split = (list: string): string[] => list.trim().split(/\s*,\s*/);
  const ids = (typed: string[] = []): string[] => typed.flatMap((list) => split(list.toLowerCase()));
  const [accept, reject] = [ids(flags.accept), ids(flags.reject)];
  const rest = held.filter((id) => !accept.includes(id) && !reject.includes(id));
  return {
    accept: flags.acceptAll ? [...accept, ...rest] : accept,
    reject: flags.rejectAll ? [...reject, ...rest] : reject,
  };
}

function printReview(run: ManualRun, { opened, view }: Target, flags: ReviewFlags): ExitCode {
  const left = opened.store.state().held.length;
  const still =
    left > 0 ? `${count(left, 'change is', 'changes are')} still held: memdream review ${view.target}\n` : '';
  print(flags.json, run, () => runText(run, view) + still);
  warnOf(run.problems);
  return run.problems.length > 0 ? 1 : 0;
}
