import type { CheckResult } from '../dream/check.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { paragraphs, safe, type View } from './terminal.ts';

export function checkText({ notes, findings }: CheckResult, { paint, target }: View): string {
  const files = Array.from(
    groupBy(findings, (finding) => finding.note),
    ([note, group]) => [
      paint.underline(safe(note)),
      ...group.map(
        ({ line, rule, message }) => `${paint.dim(String(line).padStart(5))}  ${safe(message)}  ${paint.dim(rule)}`,
      ),
    ],
  );
  const summary =
    findings.length === 0
      ? `No findings in ${count(notes, 'note')}. Whether they are true takes a dream: memdream run ${target}`
      : `${count(findings.length, 'finding')} in ${count(notes, 'note')}. To repair what code can, at no cost: memdream run ${target} --offline`;
  return paragraphs(...files, [summary]);
}
