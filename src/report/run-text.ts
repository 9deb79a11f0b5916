import type { Estimate } from '../dream/estimate.ts';
import { describeSize, INDEX_BUDGET } from '../memory/index/budget.ts';
import { promptTokens } from '../model/prices.ts';
import type { Change, DreamRun, Run, Spend, Standing } from '../store/runs.ts';
import { groupBy } from '../text/lists.ts';
import { count, size, usd } from '../text/wording.ts';
import { changeLines, titleOf } from './change-text.ts';
import { minute, paragraphs, safe, type View } from './terminal.ts';

/** A run as a person reads it: each change and why, what waits for them, and a summary of a few lines. */
export function runText(run: Run, view: View, brief = true): string {
  const { paint } = view;
  const options = { brief, stored: run.id !== null };
  const changes = [...run.changes, ...(run.kind === 'dream' ? run.held : [])].map((change) =>
    changeLines(change, view, options),
  );
  const rows = run.kind === 'dream' ? dreamRows(run, view) : [];
  const width = Math.max(0, ...rows.map(([label]) => label.length));
  const summary = [
    paint.bold(headline(run)),
    ...rows.map(([label, text]) => `  ${paint.dim(label.padEnd(width))}  ${text}`),
  ];
  if (run.kind !== 'dream') return paragraphs(...changes, summary);
  const doubts = run.doubts.map(({ note, reason }) => [
    `${paint.bold(paint.yellow('In doubt'))}  ${safe(note)}`,
    `  ${safe(reason)}`,
  ]);
  const rejected = run.rejected.map(({ note, reason }) =>
    paint.dim(`Rejected a proposal for ${safe(note)}: ${safe(reason)}.`),
  );
  return paragraphs(...changes, ...doubts, rejected, summary);
}

function headline(run: Run): string {
  const made = tally(run.changes);
  if (run.kind === 'dream' && run.dryRun) return `Dry run, so nothing was written. It would make ${made}.`;
  return run.id === null ? 'Nothing changed.' : `Run ${run.id} made ${made}.`;
}

function tally(changes: Change[]): string {
  if (changes.length === 0) return 'no changes';
  const kinds = Array.from(
    groupBy(changes, titleOf),
    ([title, group]) => `${title.toLowerCase()}${group.length > 1 ? ` ×${group.length}` : ''}`,
  );
  return `${count(changes.length, 'change')}${changes[0]?.rule === 'undo' ? '' : `: ${kinds.join(', ')}`}`;
}

function dreamRows(run: DreamRun, { target, paint }: View): [string, string][] {
  const { after, spend } = run;
  const left = Object.entries(after.findings).map(([rule, n]) => `${n} ${rule}`);
  const rows: [string, string | false | undefined][] = [
    ['Notes', notesRow(run)],
    ['Index', after.index && `${describeSize(after.index)}; ${describeSize(INDEX_BUDGET)} load`],
    ['Transcripts', after.transcripts.files > 0 ? transcriptsRow(after) : 'none found'],
    ['Model', spend.requests + spend.replayed > 0 && spendRow(spend)],
    ['Held', after.held > 0 && `${count(after.held, 'change')} for you to decide: memdream review ${target}`],
    ['Queued', after.queued > 0 && `${count(after.queued, 'suspect note')}, to be judged first next time`],
    ['Not repeated', run.declined > 0 && `${count(run.declined, 'change')} that you undid or rejected`],
    ['Still there', left.length > 0 && `${left.join(', ')}: memdream check ${target}`],
    ['Stopped', run.halt && run.halt.kind !== 'no-model' && paint.yellow(safe(run.halt.message))],
    ['Undo', run.id !== null && run.changes.length > 0 && `memdream undo ${target} ${run.id}`],
  ];
  return rows.filter((row): row is [string, string] => Boolean(row[1]));
}

function notesRow({ after: { notes, unchecked, transcripts }, halt }: DreamRun): string {
  if (unchecked === 0)
    return transcripts.waiting > 0 && notes === 0
      ? `none, and the index was not checked. ${howToCheck(transcripts, halt)}`
      : `${notes.toLocaleString('en-US')} checked`;
  const what = transcripts.read > 0 ? ` against the newest ${size(transcripts.waiting)} of transcripts` : '';
  return `${unchecked.toLocaleString('en-US')} not checked${what}. ${howToCheck(transcripts, halt)}`.trim();
}

function howToCheck(transcripts: Standing['transcripts'], halt: DreamRun['halt']): string {
  if (transcripts.waiting === 0)
    return `To check them, give --transcripts PATH${halt?.kind === 'no-model' ? ' and set ANTHROPIC_API_KEY' : ''}.`;
  return halt
    ? halt.kind === 'no-model'
      ? halt.message
      : ''
    : 'To check them, set ANTHROPIC_API_KEY and run without --offline.';
}

function transcriptsRow({ transcripts: { files, read, skipped, waiting } }: Standing): string {
  const passedOver = Object.values(skipped).reduce((sum, bytes) => sum + bytes, 0);
  const parts = [
    read > 0 && `${size(read)} read`,
    passedOver > 0 && `${size(passedOver)} skipped as no evidence`,
    waiting > 0 && `${size(waiting)} waiting`,
  ];
  return `${count(files, 'file')}: ${parts.filter(Boolean).join(', ') || 'empty'}`;
}

function spendRow({ requests, replayed, tokens, cost }: Spend): string {
  const stored = `${count(replayed, 'stored reply', 'stored replies')} at no cost`;
  if (requests === 0) return stored;
  const used = `${count(promptTokens(tokens), 'token')} in (${tokens.cacheRead.toLocaleString('en-US')} cached), ${tokens.output.toLocaleString('en-US')} out`;
  return `${count(requests, 'request')}, ${used}: ${usd(cost)}${replayed > 0 ? `; ${stored}` : ''}`;
}

export function estimateText({ model, notes, unreadBytes, requests, cost, maxCost }: Estimate): string {
  if (requests === 0) return 'Estimate: no request is needed, so it costs nothing.';
  const limit =
    cost > maxCost
      ? `It will stop at ${usd(maxCost)} (--max-cost), and the next run goes on from there.`
      : `It cannot pass ${usd(maxCost)} (--max-cost).`;
  return `Estimate: about ${usd(cost)} on ${safe(model)} for ${count(notes, 'note')} and ${size(unreadBytes)} of new transcripts, starting with ${count(requests, 'request')}. ${limit}`;
}

/** One line of `memdream log`. */
export function runLine(run: Run, { paint }: View): string {
  const undone = run.changes.filter((change) => change.undoneBy !== undefined).length;
  const parts = [tally(run.changes), undone > 0 && `${undone} undone`];
  if (run.kind === 'dream')
    parts.push(
      run.held.length > 0 && `${run.held.length} held`,
      run.spend.cost > 0 && usd(run.spend.cost),
      !run.complete && 'unfinished',
    );
  return `${paint.bold(String(run.id).padStart(3))}  ${paint.dim(minute(run.time))}  ${run.kind.padEnd(6)}  ${parts.filter(Boolean).join('; ')}`;
}
