import { type Decisions, review } from '../actions/review.ts';
import { staleness } from '../actions/staleness.ts';
import { heldNow, waitingIn } from '../actions/waiting.ts';
import { MemdreamError } from '../errors.ts';
import { waitingText } from '../report/held-text.ts';
import { runText } from '../report/run-text.ts';
import type { ManualRun } from '../state/runs.ts';
import { count } from '../text/wording.ts';
import { editAndSave, UNCHANGED } from './editor.ts';
import type { Target } from './folder-target.ts';
import { type ExitCode, print, warnOf } from './output.ts';
import { openTarget, type TargetFlags } from './target.ts';

interface ReviewFlags extends TargetFlags, Omit<Decisions, 'edit'> {
  edit?: string;
  acceptAll?: boolean;
  rejectAll?: boolean;
  all?: boolean;
}

export default async function reviewCommand(name: string | undefined, flags: ReviewFlags): Promise<ExitCode> {
  const isInteractive = !flags.json && process.stdin.isTTY && process.stdout.isTTY;
  if (flags.all) {
    if (name !== undefined)
      throw new MemdreamError(`--all goes through every configured namespace. Leave out either --all or ${name}.`);
    return (await import('./review-all.ts')).reviewAll(flags, isInteractive);
  }
  const target = openTarget(name, flags);
  const { opened, view } = target;
  const { ids, waiting, overtaken } = await heldNow(opened);
  if (flags.edit !== undefined) {
    const id = ids.find((each) => each === flags.edit?.toLowerCase()) ?? flags.edit;
    const run = await editAndSave(opened, id, async (refusal) =>
      isInteractive ? (await import('./review-prompts.ts')).askToEditAgain(refusal) : false,
    );
    if (!run) throw new MemdreamError(UNCHANGED);
    return printReview(run, target, flags);
  }
  if (flags.acceptAll || flags.rejectAll) warnOf(overtaken);
  if (flags.accept || flags.reject || flags.stillTrue || flags.archive || flags.acceptAll || flags.rejectAll)
    return printReview(await review(opened, decisionsIn(flags, ids)), target, flags);

  const { held, doubts } = await staleness(opened);
  warnOf([...waiting, ...overtaken]);
  if (held.length + doubts.length === 0 || !isInteractive) {
    print(flags.json, { held, doubts }, () => waitingText({ held, doubts }, view));
    return 0;
  }
  const { goThrough } = await import('./review-session.ts');
  const { hasProblems } = await goThrough(target, waitingIn({ held, doubts }));
  const still = await stillHeld(target);
  print(false, undefined, () => still);
  return hasProblems ? 1 : 0;
}

function decisionsIn(flags: ReviewFlags, held: string[]): Decisions {
  const split = (list: string): string[] => list.trim().split(/\s*,\s*/);
  const ids = (typed: string[] = []): string[] => typed.flatMap((list) => split(list.toLowerCase()));
  // A note's name may have a comma, so only a list of ids is split.
  const idsOrNames = (typed: string[] = []): string[] =>
    typed.flatMap((list) => (ids([list]).every((id) => /^[\da-f]{7}$/.test(id)) ? ids([list]) : list));
  const [accept, reject] = [ids(flags.accept), ids(flags.reject)];
  const rest = held.filter((id) => !accept.includes(id) && !reject.includes(id));
  return {
    accept: flags.acceptAll ? [...accept, ...rest] : accept,
    reject: flags.rejectAll ? [...reject, ...rest] : reject,
    stillTrue: idsOrNames(flags.stillTrue),
    archive: idsOrNames(flags.archive),
  };
}

async function stillHeld({ opened, view }: Target): Promise<string> {
  const left = (await heldNow(opened)).ids.length;
  return left > 0 ? `${count(left, 'change is', 'changes are')} still held: memdream review ${view.target}\n` : '';
}

async function printReview(run: ManualRun, target: Target, flags: ReviewFlags): Promise<ExitCode> {
  const still = await stillHeld(target);
  print(flags.json, run, () => runText(run, target.view) + still);
  warnOf(run.problems);
  return run.problems.length > 0 ? 1 : 0;
}
