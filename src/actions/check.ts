import { checkFolder } from '../dream/repairs.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { readRules } from '../namespace/read-rules.ts';
import { ALLOW_ALL, Plan } from '../passes/plan.ts';
import { compareText } from '../text/lists.ts';

export interface CheckResult {
  notes: number;
  findings: { rule: string; note: string; line: number; message: string }[];
  /** Whether a dream without a model would repair some of the findings. */
  repairable: boolean;
}

/** What is wrong with a memory, as far as code can tell without the transcripts. It asks no model. */
export async function check(opened: OpenNamespace): Promise<CheckResult> {
  const { namespace, store } = opened;
  await store.refresh();
  const state = store.state();
  const { folder, problems } = opened.readFolder();
  const { facts: repo } = (await opened.hasRepo()) ? await opened.readRepo(folder) : {};
  const checked = await checkFolder({ folder, state, repo, rules: readRules(namespace, folder) });
  const readProblems = problems.map((problem) => ({ ...problem, note: problem.file }));
  const findings = [...readProblems, ...checked.flatMap((each) => each.findings)]
    .map(({ rule, note, line = 1, message }) => ({ rule, note, line, message }))
    .sort((a, b) => compareText(a.note, b.note) || a.line - b.line);
  const context = { plan: new Plan(folder, ALLOW_ALL), state, repo };
  const repairable = checked.some(
    ({ pass, findings }) =>
      findings.length > 0 &&
      [pass.repair, pass.follow].some((repairs) => repairs?.(context)[Symbol.iterator]().next().value),
  );
  return { notes: folder.notes.length, findings, repairable };
}
