import type { Night } from '../fleet/dream-all.ts';
import type { Forecast, NightEstimate } from '../fleet/estimate-all.ts';
import type { UndoneNight } from '../fleet/undo-night.ts';
import type { DreamRun } from '../state/runs.ts';
import { compareText } from '../text/lists.ts';
import { count, usd } from '../text/wording.ts';
import { CODE_IS_SENT } from './request-text.ts';
import { joined, paragraphs, problemLine, safe, type View } from './terminal.ts';

type Line = [name: string, text: string];

const MAX_NAMES = 5;
const MAX_ESTIMATES = 10;

/** A line for each namespace that changed or needs attention, and a total. */
export function nightText(night: Night, { target }: View): string {
  const { dreamed, failed, passedOver, paused, unasked, notReached, dryRun } = night;
  const tried = new Set(dreamed.map(({ name }) => name));
  const waiting = unasked.filter((name) => !tried.has(name)).length;
  const unchanged = passedOver - waiting - paused;
  const changes = sum(dreamed, ({ run }) => run.changes.length);
  const tally = joined([
    `${count(dreamed.length, 'namespace')} dreamed`,
    unchanged > 0 && `${unchanged} with nothing new`,
    paused > 0 && `${paused} paused`,
    waiting > 0 && `${waiting} waiting for a model`,
    failed.length > 0 && `${failed.length} failed`,
    notReached.length > 0 && `${notReached.length} not reached`,
  ]);
  const title = dryRun ? 'Dry run, so nothing was written' : `Night of ${night.night}`;
  return paragraphs([
    ...table([...dreamed.map(({ name, run }): Line => [name, dreamLine(run, night)]), ...failures(failed)]),
    `${title}: ${tally}. ${count(changes, 'change')}, ${usd(sum(dreamed, ({ run }) => run.spend.cost))}.`,
    ...(changes > 0 && !dryRun ? [`Undo: memdream undo ${target}`] : []),
  ]);
}

/** Warnings that apply to many namespaces, so that each is printed once. */
export function nightWarnings({ stopped, unasked }: Night, modelStep: string): string[] {
  const unread = `No model was asked for ${count(unasked.length, 'namespace')} (${names(unasked)}). Without one, memdream repairs links and the index, which is all that --offline asks for, but cannot correct or merge notes. ${modelStep}`;
  return [...stopped.map(({ message }) => message), ...(unasked.length > 0 ? [unread] : [])];
}

function dreamLine(run: DreamRun, { stopped }: Night): string {
  const { changes, held, doubts, problems, spend, halt, after } = run;
  const isToldOnce = halt?.kind === 'no-model' || stopped.some(({ kind }) => kind === halt?.kind);
  const news = joined([
    changes.length > 0 && count(changes.length, 'change'),
    held.length > 0 && `${held.length} held`,
    doubts.length > 0 && `${doubts.length} in doubt`,
    !run.complete && !isToldOnce && 'unfinished',
    after.queued > 0 && `${after.queued} queued`,
    problems.length > 0 && count(problems.length, 'problem'),
  ]);
  if (!news) return '';
  const why = (!isToldOnce && halt?.message) || (problems[0] && problemLine(problems[0]));
  return joined([joined([run.id !== null && `run ${run.id}`, news, spend.cost > 0 && usd(spend.cost)]), why], '. ');
}

export function nightEstimateText({ namespaces, failed, passedOver, nightLeft, live, batch }: NightEstimate): string {
  const paid = namespaces.filter(({ requests }) => requests > 0);
  const dearest = paid.slice(0, MAX_ESTIMATES).map(({ name, cost }): Line => [name, `about ${usd(cost)} live`]);
  const free = passedOver + namespaces.length - paid.length;
  const withCode = paid.filter(({ sendsCode }) => sendsCode).map(({ name }) => name);
  const forecast = ({ cost, withinCaps, capped }: Forecast): string =>
    joined(
      [
        `about ${usd(cost)}`,
        withinCaps < cost ? `the caps stop it at ${usd(withinCaps)}, and the rest waits` : 'within the caps',
        capped.length > 0 && `at a cap of their own: ${safe(names(capped))}`,
      ],
      '; ',
    );
  return paragraphs(
    [
      ...table(dearest, false),
      ...(paid.length > dearest.length ? [`and ${paid.length - dearest.length} cheaper ones (--json lists all)`] : []),
      ...table(failures(failed)),
    ],
    [
      `Estimate for ${count(paid.length, 'namespace')}${free > 0 ? ` (${free} more at no cost)` : ''}:`,
      `  Live (run --all)    ${forecast(live)}`,
      `  Batches (worker)    ${forecast(batch)}`,
      `  Fleet's cap         ${usd(nightLeft)} left tonight (budget.night)`,
    ],
    withCode.length > 0
      ? [
          `${CODE_IS_SENT} for ${safe(names(withCode))}.`,
          'To send none, add --no-repo, or take the repo setting out of the config.',
        ]
      : [],
  );
}

export function undoneNightText({ night, undone, failed }: UndoneNight): string {
  const lines = undone.flatMap(({ name, run }): Line[] => [
    [name, run.id === null ? '' : `run ${run.id} took back ${count(run.changes.length, 'change')}`],
    ...run.problems.map((problem): Line => [name, problemLine(problem)]),
  ]);
  const left = sum(undone, ({ run }) => run.problems.length);
  const changes = sum(undone, ({ run }) => run.changes.length);
  const total = joined([
    `${count(changes, 'change')} taken back`,
    left > 0 && `${left} left in place`,
    failed.length > 0 && `${count(failed.length, 'namespace')} failed`,
  ]);
  const isEmpty = undone.length + failed.length === 0;
  return paragraphs([
    ...table([...lines, ...failures(failed)]),
    `Night of ${night}: ${isEmpty ? 'already undone' : total}.`,
  ]);
}

function failures(failed: Night['failed']): Line[] {
  return failed.map(({ name, error }) => [name, `failed: ${error}`]);
}

/** A line with no text is left out. */
function table(lines: Line[], byName = true): string[] {
  const shown = lines.filter(([, text]) => text);
  if (byName) shown.sort(([a], [b]) => compareText(a, b));
  const width = shown.reduce((widest, [name]) => Math.max(widest, name.length), 0);
  return shown.map(([name, text]) => safe(`${name.padEnd(width)}  ${text}`));
}

function names(all: string[]): string {
  return all.toSorted(compareText).slice(0, MAX_NAMES).join(', ') + (all.length > MAX_NAMES ? ', …' : '');
}

function sum<T>(items: T[], amount: (item: T) => number): number {
  return items.reduce((total, item) => total + amount(item), 0);
}
