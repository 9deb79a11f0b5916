import type { Sheet } from '../score/sheet.ts';
import type { Answers } from './agent.ts';
import type { LabelledTask } from './cases.ts';
import { verdictOn } from './tasks.ts';

const VERDICTS = ['right', 'wrong', 'does not know', 'no usable reply'] as const;

/** Scores one variant of a memory. `before` holds the answers from the memory as it was, unless this is that variant. */
export function scoreAnswers(
  variant: string,
  tasks: LabelledTask[],
  { answers, before }: { answers: Answers; before?: Answers },
  sheet: Sheet,
): void {
  for (const [i, task] of tasks.entries()) {
    const verdict = verdictOn(task, answers[i]);
    for (const each of VERDICTS) sheet.add(`${variant}: ${each}`, each === verdict);
    sheet.add(`${variant}, wrong: ${task.kind}`, verdict === 'wrong');
    const wasRight = before !== undefined && verdictOn(task, before[i]) === 'right';
    if (before) {
      sheet.add(`${variant}: right turned wrong`, wasRight && verdict === 'wrong');
      sheet.add(`${variant}: right turned to does not know`, wasRight && verdict === 'does not know');
    }
    const isExpected = !before && verdict === 'wrong' && task.wrong.pattern.test(answers[i] ?? '');
    if (verdict === 'right' || (isExpected && task.kind !== 'true note')) continue;
    sheet.faults.push({
      note: task.note,
      what: `${variant}: ${wasRight ? 'was right, now ' : ''}${verdict}: ${task.ask} (${task.right.example})`,
      before: before?.[i] ?? undefined,
      after: answers[i] ?? undefined,
    });
  }
}
