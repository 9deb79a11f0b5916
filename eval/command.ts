import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { RequestFile } from '../src/cli/request-file.ts';
import { MemdreamError } from '../src/errors.ts';
import { readResultFiles } from '../src/model/batch-files.ts';
import type { Request } from '../src/model/request.ts';
import { count } from '../src/text/wording.ts';
import { evaluate, type SuiteResult, waitingFor } from './evaluate.ts';
import type { Answerer } from './exchange.ts';
import { indexCases } from './index/cases.ts';
import { evaluateIndexes } from './index/run.ts';
import { apiFor, estimateText } from './live.ts';
import { outcomeSuite } from './outcome/cases.ts';
import { evaluateOutcome } from './outcome/run.ts';
import { evaluateRepos } from './repo/run.ts';
import { type Report, reportOf } from './report.ts';
import type { Split } from './scenario.ts';
import { loadRepoSuites, loadSuites, type RepoChoice } from './suites/all.ts';

export interface Flags extends RepoChoice {
  maxCost: number;
  data?: string;
  ctxlint?: string;
  work?: string;
  saveRequests?: string;
  saveBaseline?: string;
  replies?: string[];
  misses?: boolean;
}

/**
 * Runs one round of requests from reply files, or every round through the API. When requests are being saved, the API
 * is never called, even if a key is set.
 */
export async function runEvaluation(
  flags: Flags,
  env: NodeJS.ProcessEnv,
  tell: (line: string) => void,
): Promise<Report> {
  const { split, maxCost, saveRequests, saveBaseline } = flags;
  if (saveRequests && saveBaseline && resolve(saveRequests) === resolve(saveBaseline))
    throw new MemdreamError('--save-requests and --save-baseline name the same file. Give each its own.');
  const suites = loadSuites(split, flags.data, flags.only);
  const repoSuites = repoSuitesOf(flags);
  const outcome = (flags.only?.includes('outcome') ?? true) ? outcomeSuite(flags) : undefined;
  if (outcome?.leftOut)
    tell(`The suite outcome leaves out ${count(outcome.leftOut, 'task')} on public projects. --projects adds them.`);
  const { replies, warnings } = await readResultFiles(flags.replies ?? []);
  for (const warning of warnings) tell(warning);

  const work = flags.work ?? mkdtempSync(join(tmpdir(), 'memdream-eval-'));
  const dir = resolve(work, 'namespaces', split);
  mkdirSync(dir, { recursive: true });
  const api = saveRequests || saveBaseline ? undefined : await apiFor(env, maxCost, work);
  const unused = new Set(replies.keys());
  const given: Answerer = async ({ id }) => {
    unused.delete(id);
    return replies.get(id);
  };
  const evaluateAll = async (answer: Answerer): Promise<SuiteResult[]> => {
    const suiteResults = await evaluate(suites, answer, dir);
    for (const suite of repoSuites) suiteResults.push(...(await evaluateRepos(suite, answer, dir, flags.ctxlint)));
    if (flags.only?.includes('index') ?? true) suiteResults.push(await evaluateIndexes(indexCases(split), answer, dir));
    if (outcome) suiteResults.push(...(await evaluateOutcome(outcome, answer, dir)));
    return suiteResults;
  };
  try {
    let suiteResults = await evaluateAll(given);
    if (api) {
      tell(estimateText(suiteResults, maxCost));
      suiteResults = await evaluateAll(async (request) => (await given(request)) ?? api.answer(request));
      tell(api.account());
    } else if (!saveRequests && !saveBaseline && suiteResults.some(({ counts }) => !counts)) {
      tell('No model was asked. Set ANTHROPIC_API_KEY, or use --save-requests and --save-baseline.');
    }
    if (saveRequests) tell(save(saveRequests, waitingFor(suiteResults, 'memdream'), dir));
    if (saveBaseline) tell(save(saveBaseline, waitingFor(suiteResults, 'baseline'), dir));
    if (unused.size > 0) tell(`${count(unused.size, 'reply', 'replies')} matched no request of this run.`);
    return reportWithOutcome(split, suiteResults, flags.misses ?? split === 'dev');
  } finally {
    if (!flags.work && !api) rmSync(work, { recursive: true });
  }
}

/** With `--only outcome`, the clones are given for its tasks: the suite `projects` is not run, and needs none of them. */
function repoSuitesOf(flags: Flags): ReturnType<typeof loadRepoSuites> {
  const { only, projects, project } = flags;
  if (!projects || !only?.includes('outcome') || only.includes('projects')) return loadRepoSuites(flags);
  const suites = loadRepoSuites({ ...flags, project: project ?? [] });
  suites.delete('projects');
  return suites;
}

/** The suite `outcome` has a baseline, but counts answers and not notes, so it is kept out of the total. */
function reportWithOutcome(split: Split, suiteResults: SuiteResult[], withFaults: boolean): Report {
  const outcome = suiteResults.filter(({ suite }) => suite === 'outcome');
  const others = suiteResults.filter(({ suite }) => suite !== 'outcome');
  const suites = { ...reportOf(split, others, withFaults).suites, ...reportOf(split, outcome, withFaults).suites };
  return { split, suites };
}

function save(path: string, requests: Request[], dir: string): string {
  const file = new RequestFile(path, dir);
  for (const request of requests) if (file.modelAccess.kind === 'export') file.modelAccess.onRequest(request);
  file.close();
  return `Saved ${count(requests.length, 'request')} to ${path}.`;
}
