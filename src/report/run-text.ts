import { kindOf } from '../passes/all.ts';
import { isPersonsWord } from '../state/persons-word.ts';
import { type Change, type Run, rejectionsOf } from '../state/runs.ts';
import { groupBy } from '../text/lists.ts';
import { count, usd } from '../text/wording.ts';
import { changeLines, titleOf } from './change-text.ts';
import { byCause, type Cause } from './findings.ts';
import { summaryRows } from './summary-rows.ts';
import { minute, paragraphs, safe, type View } from './terminal.ts';

/** A run as a person reads it: each change and why, what waits for them, and a summary of a few lines. */
export function runText(run: Run, view: View, brief = true): string {
  const { paint } = view;
  const options = { brief, stored: run.id !== null };
  const { causes } = byCause(brief ? run.changes : []);
  const grouped = new Set(causes.flatMap(({ findings }) => findings));
  const changes = [
    ...causes.map((cause) => causeLines(cause, run, view)),
    ...[...run.changes, ...(run.kind === 'dream' ? run.held : [])]
      .filter((change) => !grouped.has(change))
      .map((change) => changeLines(change, view, options)),
  ];
  const rows = summaryRows(run, view);
  const width = Math.max(0, ...rows.map(([label]) => label.length));
  const summary = [
    paint.bold(headline(run)),
    ...rows.map(([label, text]) => `  ${paint.dim(label.padEnd(width))}  ${text}`),
  ];
  if (run.kind !== 'dream') {
    const rejected = (run.dismissed ?? []).map((change) => changeLines(change, view, { ...options, rejected: true }));
    const heldAgain = (run.heldAgain ?? []).map((change) => changeLines(change, view, options));
    return paragraphs(...changes, ...rejected, ...heldAgain, summary);
  }
  const doubts = run.doubts.map(({ note, reason }) => [
    `${paint.bold(paint.yellow('In doubt'))}  ${safe(note)}`,
    `  ${safe(reason)}`,
  ]);
  const failedChecks = run.rejected.map(({ note, reason }) =>
    paint.dim(`Rejected a proposal for ${safe(note)}: ${safe(reason)}.`),
  );
  return paragraphs(...changes, ...doubts, failedChecks, summary);
}

/** Changes with one cause, such as a folder's move, differ only in their places. */
function causeLines({ findings: [first, ...rest] }: Cause<Change>, { id }: Run, { paint, target }: View): string[] {
  if (!first) return [];
  const files = new Set([first, ...rest].flatMap(({ diffs }) => diffs.map(({ path }) => path)));
  return [
    `${paint.bold(paint.cyan(titleOf(first)))}  ${count(rest.length + 1, 'change')} in ${count(files.size, 'file')}`,
    `  ${safe(first.group?.message ?? '')}`,
    ...(id === null ? [] : [`  ${paint.dim(`All of them: memdream log ${target} ${id}`)}`]),
  ];
}

function headline(run: Run): string {
  const made = tally(run.changes);
  if (run.kind === 'dream' && run.dryRun) return `Dry run, so nothing was written. It would make ${made}.`;
  if (run.id === null) return 'Nothing changed.';
  const rejections = rejectionsOf(run);
  const bar = rejections.every(({ undoneBy }) => undoneBy === undefined) ? ', which will not be proposed again' : '';
  const rejected = rejections.length > 0 ? ` It rejected ${rejections.length}${bar}.` : '';
  const again = heldAgainIn(run) > 0 ? ` ${count(heldAgainIn(run), 'change is', 'changes are')} held again.` : '';
  if (run.kind !== 'undo') return `Run ${run.id} made ${made}.${rejected}`;
  return `Run ${run.id} took back ${run.changes.length > 0 ? made : count(heldAgainIn(run), 'rejection')}.${again}`;
}

function heldAgainIn(run: Run): number {
  return run.kind === 'undo' ? (run.heldAgain?.length ?? 0) : 0;
}

function tally(changes: Change[]): string {
  if (changes.length === 0) return 'no changes';
  const kinds = Array.from(
    groupBy(changes, (change) => titleOf(change) + (isEditedProposal(change) ? ' edited by a person' : '')),
    ([title, group]) => `${title.toLowerCase()}${group.length > 1 ? ` ×${group.length}` : ''}`,
  );
  const undone = changes.flatMap((change) => change.undoes?.split('.')[0] ?? []);
  return count(changes.length, 'change') + (undone.length > 0 ? ` of run ${undone[0]}` : `: ${kinds.join(', ')}`);
}

function isEditedProposal(change: Change): boolean {
  return kindOf(change).isEditable === true && change.evidence.some(isPersonsWord);
}

/** One line of `memdream log`. */
export function runLine(run: Run, { paint }: View): string {
  const rejections = rejectionsOf(run);
  const undone = [...run.changes, ...rejections].filter((change) => change.undoneBy !== undefined).length;
  const parts = [
    tally(run.changes),
    rejections.length > 0 && `${rejections.length} rejected`,
    undone > 0 && `${undone} undone`,
    heldAgainIn(run) > 0 && `${heldAgainIn(run)} held again`,
  ];
  if (run.kind === 'dream')
    parts.push(
      run.held.length > 0 && `${run.held.length} held`,
      run.spend.cost > 0 && usd(run.spend.cost),
      !run.complete && 'unfinished',
    );
  return `${paint.bold(String(run.id).padStart(3))}  ${paint.dim(minute(run.time))}  ${run.kind.padEnd(6)}  ${parts.filter(Boolean).join('; ')}`;
}
