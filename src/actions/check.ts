import { checkFolder } from '../dream/repairs.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { readRules } from '../namespace/read-rules.ts';
import { ALLOW_ALL, Plan } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { compareText } from '../text/lists.ts';
import { type ListedFinding, type RepoCheck, toListed, toRepoCheck } from './findings.ts';

export interface CheckResult {
  notes: number;
  findings: ListedFinding[];
  /** How many findings were left out, because the project has accepted them. */
  accepted?: number;
  /** Whether a dream without a model would repair some of the findings. */
  repairable: boolean;
  /** Set if the notes were checked against a repository. */
  repo?: RepoCheck;
  /** What could not be checked against the repository, if anything. */
  warnings?: Problem[];
}

/** What is wrong with a memory, as far as code can tell without the transcripts. It asks no model. */
export async function check(opened: OpenNamespace): Promise<CheckResult> {
  const { namespace, store } = opened;
  await store.refresh();
  const state = store.state();
  const { folder, problems } = opened.readFolder();
  const { facts: repo, warnings = [] } = (await opened.consultRepo(folder)) ?? {};
  const checked = await checkFolder({ folder, state, repo, rules: readRules(namespace, folder) });
  const readProblems = problems.map((problem) => ({ ...problem, note: problem.file, line: problem.line ?? 1 }));
  const findings = [...readProblems, ...checked.flatMap((each) => each.findings)]
    .map(toListed)
    .sort((a, b) => compareText(a.note, b.note) || a.line - b.line);
  const context = { plan: new Plan(folder, ALLOW_ALL), state, repo };
  const repairable = checked.some(
    ({ pass, findings }) =>
      findings.length > 0 &&
      [pass.repair, pass.follow].some((repairs) => repairs?.(context)[Symbol.iterator]().next().value),
  );
  return {
    notes: folder.notes.length,
    findings,
    repairable,
    ...(repo && { repo: toRepoCheck(repo) }),
    ...(warnings.length > 0 && { warnings }),
  };
}

export function withoutAccepted(result: CheckResult, isAccepted: (finding: ListedFinding) => boolean): CheckResult {
  const findings = result.findings.filter((finding) => !isAccepted(finding));
  const accepted = result.findings.length - findings.length;
  return {
    ...result,
    findings,
    repairable: result.repairable && findings.length > 0,
    ...(accepted > 0 && { accepted }),
  };
}
