import type { CheckResult } from '../actions/check.ts';
import { groupBy } from '../text/lists.ts';
import { count } from '../text/wording.ts';
import { byCause, repoRow } from './findings.ts';
import { paragraphs, safe, type View, withRepo } from './terminal.ts';

export function checkText({ notes, findings, accepted, repairable, repo }: CheckResult, view: View): string {
  const { paint } = view;
  const { causes, single } = byCause(findings);
  const files = Array.from(
    groupBy(single, (finding) => finding.note),
    ([note, group]) => [
      paint.underline(safe(note)),
      ...group.map(
        ({ line, rule, message }) => `${paint.dim(String(line).padStart(5))}  ${safe(message)}  ${paint.dim(rule)}`,
      ),
    ],
  );
  const scope = notes === 0 ? 'a folder with no notes' : count(notes, 'note');
  const run = `memdream run ${withRepo(view)}`;
  const next = repairable
    ? `To repair what needs no model, at no cost: ${run} --offline`
    : 'Code cannot repair these by itself.';
  const summary = [
    paint.bold(`${findings.length === 0 ? 'No findings' : count(findings.length, 'finding')} in ${scope}.`),
    ...(accepted ? [`Left out as accepted: ${count(accepted, 'finding')}.`] : []),
    ...(repo ? [`Repository: ${safe(repoRow(repo))}.`] : []),
    findings.length === 0 ? `To check the facts against the transcripts: ${run}` : next,
  ];
  return paragraphs(
    causes.map(({ rule, message }) => `${safe(message)}  ${paint.dim(rule)}`),
    ...files,
    summary,
  );
}
