import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../../src/actions/check.ts';
import { dream, runOf } from '../../src/actions/dream.ts';
import { review } from '../../src/actions/review.ts';
import { undo } from '../../src/actions/undo.ts';
import { OpenNamespace } from '../../src/namespace/open.ts';
import type { DreamRun } from '../../src/state/runs.ts';
import { Store } from '../../src/store/store.ts';
import type { SuiteResult, System } from '../evaluate.ts';
import { type Answerer, Exchange } from '../exchange.ts';
import { dreamThrough, filesOf, write } from '../pipeline.ts';
import { changedPaths } from '../result.ts';
import type { Files } from '../scenario.ts';
import { Sheet } from '../score/sheet.ts';
import type { RepoCase } from './case.ts';
import { runCtxlint } from './ctxlint.ts';
import { scoreCorrections, scoreFindings, scoreRepairs } from './score.ts';
import { onlyNotes } from './subset.ts';

/** Scores a suite of repositories: without a model, with one, and with ctxlint if its command is given. */
export async function evaluateRepos(
  [suite, cases]: [string, RepoCase[]],
  answer: Answerer,
  dir: string,
  ctxlint?: string,
): Promise<SuiteResult[]> {
  const exchanges: Exchange[] = [];
  const totals = new Map<System, { sheet: Sheet; faults: SuiteResult['faults'] }>();
  for (const each of cases) {
    const exchange = new Exchange(answer);
    exchanges.push(exchange);
    for (const [system, { counts, faults }] of await runCase(each, exchange, join(dir, suite, each.name), ctxlint)) {
      const total = totals.get(system) ?? { sheet: new Sheet(), faults: [] };
      total.sheet.addAll(counts);
      total.faults.push(...faults.map((fault) => ({ namespace: each.name, ...fault })));
      totals.set(system, total);
    }
  }
  return Array.from(totals, ([system, { sheet, faults }]) => {
    const waiting = system === 'memdream' ? exchanges.flatMap((exchange) => exchange.waiting) : [];
    return { suite, system, waiting, ...(waiting.length > 0 ? { faults: [] } : { counts: sheet.counts, faults }) };
  });
}

async function runCase(
  { name, labels, build }: RepoCase,
  exchange: Exchange,
  dir: string,
  ctxlint?: string,
): Promise<Map<System, Sheet>> {
  rmSync(dir, { recursive: true, force: true });
  const base = write(dir, {});
  const root = join(base, name);
  const memory = build(root, join(base, 'memory'));
  const whole = filesOf({ memory });
  const files = onlyNotes(whole, Object.keys(labels));
  const open = (state: string, hasRepo = true): OpenNamespace => {
    rmSync(memory, { recursive: true });
    write(memory, files);
    const repo = hasRepo ? { path: root, isNamed: true } : undefined;
    return new OpenNamespace({ name, memory, transcripts: [], repo }, new Store(memory, join(base, state)));
  };
  const sheets = new Map<System, Sheet>();
  const sheetOf = (system: System): Sheet => {
    const sheet = sheets.get(system) ?? new Sheet();
    sheets.set(system, sheet);
    return sheet;
  };

  if (ctxlint) {
    const linted = runCtxlint(ctxlint, { root, memory, home: join(base, 'home') }, Object.keys(files));
    scoreFindings(labels, whole, linted.flags, sheetOf('ctxlint'));
    scoreFindings(labels, whole, linted.sessionFlags, sheetOf('ctxlint session'));
    scoreRepairs(labels, whole, linted.repaired, sheetOf('ctxlint'));
  }

  // A dream also mends headers and links. The control has those changes alone, so that they are not scored here.
  await dreamOffline(open('state-control', false));
  const control = filesOf({ memory });
  const offline = await runOffline(open('state-offline'), labels, control, sheetOf('offline'));
  await runWithModel(open('state'), exchange, labels, { control, offline }, sheetOf('memdream'));
  return sheets;
}

async function runOffline(
  opened: OpenNamespace,
  labels: RepoCase['labels'],
  control: Files,
  sheet: Sheet,
): Promise<Files> {
  const before = filesOf(opened.namespace);
  const flags = (await check(opened)).findings.filter(({ rule }) => rule.startsWith('repo-'));
  scoreFindings(labels, before, flags, sheet);
  const run = await dreamOffline(opened);
  const after = filesOf(opened.namespace);
  scoreRepairs(labels, control, after, sheet);
  await dreamOffline(opened);
  sheet.add('second dream: files changed', changedPaths(after, filesOf(opened.namespace)).length);
  if (run.changes.length > 0) await undo(opened, String(run.id));
  sheet.add('files that differ after undo', changedPaths(before, filesOf(opened.namespace)).length);
  return after;
}

async function runWithModel(
  opened: OpenNamespace,
  exchange: Exchange,
  labels: RepoCase['labels'],
  earlier: { control: Files; offline: Files },
  sheet: Sheet,
): Promise<void> {
  const run = await dreamThrough(opened, exchange);
  if (!run) return;
  const after = filesOf(opened.namespace);
  const second = new Exchange(async () => undefined);
  await dreamThrough(opened, second);
  sheet.add('second dream: requests', second.waiting.length);
  sheet.add('second dream: files changed', changedPaths(after, filesOf(opened.namespace)).length);
  await review(opened, { accept: opened.store.state().held.map(({ change }) => change.id) });
  const stageOf = (note: string): string | undefined =>
    [...run.rejected, ...run.doubts].find((remark) => remark.note === note)?.reason;
  scoreCorrections(labels, { ...earlier, after, reviewed: filesOf(opened.namespace) }, stageOf, sheet);
  sheet.add('proposals rejected by the verifier', run.rejected.length);
  sheet.add('problems', run.problems.length);
  sheet.faults.push(...run.problems.map(({ rule, message }) => ({ what: `${rule}: ${message}` })));
  sheet.addAll(exchange.spent);
}

async function dreamOffline(opened: OpenNamespace): Promise<DreamRun> {
  return runOf(await dream(opened, { modelAccess: { kind: 'offline' } }));
}
