import type { CommonOptions } from '@clack/prompts';
import { review } from '../actions/review.ts';
import { type Waiting, waiting } from '../actions/waiting.ts';
import { MemdreamError } from '../errors.ts';
import { runText } from '../report/run-text.ts';
import { safeLines, withRepo } from '../report/terminal.ts';
import type { ManualRun } from '../state/runs.ts';
import { editAndSave, UNCHANGED } from './editor.ts';
import type { Target } from './folder-target.ts';
import { inform, print, warnOf } from './output.ts';
import { type Answers, askAbout, askToEditAgain } from './review-prompts.ts';

/** Asks about all that waits in a namespace. The answers make one run, and each edit makes one of its own. */
export async function goThrough(
  target: Target,
  first: Waiting[],
  terminal: CommonOptions = {},
): Promise<{ isStopped: boolean; hasProblems: boolean }> {
  const { opened, view } = target;
  const asked = new Set<string>();
  let hasProblems = false;
  const show = (run: ManualRun): void => {
    print(false, run, () => runText(run, view));
    warnOf(run.problems);
    hasProblems ||= run.problems.length > 0;
  };
  for (let queue = first; queue.length > 0; ) {
    const answers = await askAbout(queue, view, terminal);
    const { decisions, toEdit, isStopped } = answers;
    if (Object.values(decisions).flat().length > 0) show(await carryOut(target, decisions));
    if (toEdit === undefined) return { isStopped, hasProblems };
    try {
      const run = await editAndSave(opened, toEdit, (refusal) => askToEditAgain(refusal, terminal));
      if (run) show(run);
      else inform(UNCHANGED);
    } catch (error) {
      if (!(error instanceof MemdreamError)) throw error;
      inform(safeLines(error.message));
      hasProblems = true;
    }
    // An edit that was not saved still waits, and is asked about again.
    for (const id of answers.asked) if (id !== toEdit) asked.add(id);
    queue = (await waiting(opened)).filter(({ id }) => !asked.has(id));
  }
  return { isStopped: false, hasProblems };
}

async function carryOut({ opened, view }: Target, decisions: Answers['decisions']): Promise<ManualRun> {
  try {
    return await review(opened, decisions);
  } catch (error) {
    const options = Object.entries(decisions).flatMap(([verdict, ids]) =>
      ids.map((id) => `--${verdict === 'stillTrue' ? 'still-true' : verdict} ${id}`),
    );
    inform(`To give the same answers again: memdream review ${withRepo(view)} ${options.join(' ')}`);
    throw error;
  }
}
