import type { CheckResult } from '../actions/check.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { paragraphs, safe, type View } from './terminal.ts';

export function checkText({ notes, findings, repairable }: CheckResult, { paint, target }: View): string {
  const files = Array.from(
    groupBy(findings, (finding) => finding.note),
    ([note, group]) => [
      paint.underline(safe(note)),
      ...group.map(
        ({ line, rule, message }) => `${paint.dim(String(line).padStart(5))}  ${safe(message)}  ${paint.dim(rule)}`,
      ),
    ],
  );
  const scope = notes === 0 ? 'a folder with no notes' : count(notes, 'note');
  const summary =
    findings.length === 0
      ? [paint.bold(`No findings in ${scope}.`), `To check the facts against the transcripts: memdream run ${target}`]
      : [
          paint.bold(`${count(findings.length, 'finding')} in ${scope}.`),
          repairable
            ? `To repair what needs no model, at no cost: memdream run ${target} --offline`
            : 'Code cannot repair these by itself.',
        ];
  return paragraphs(...files, summary);
}
