import { datesOf } from '../../state/claim-dates.ts';
import type { EntryCheck } from '../../state/entry-checks.ts';
import type { Fixable } from '../../state/finding.ts';
import { count } from '../../text/wording.ts';
import { isCorrection } from '../correct/kind.ts';
import { MAX_FAILURES, withdraw } from '../correct/pass.ts';
import type { Pass, PassContext, PassResult } from '../pass.ts';
import { identity } from '../plan.ts';
import { type Dates, STALE_ENTRY } from './disagreement.ts';
import { type DueNote, dueNotes, makesAClaim } from './due.ts';
import { FINISHED_WORK, moveFinished } from './finished.ts';
import { inRequests, type Reading, readNotes } from './read.ts';

/** Keeps index lines and descriptions in agreement with their notes, and offers to move finished work out of the index. */
export const entriesPass: Pass = {
  kinds: [STALE_ENTRY, FINISHED_WORK],
  run: readEntries,
  *repair(context) {
    if (!context.dream) return;
    // The repairs since the last round may have moved some of the entries.
    const { held } = context.plan;
    for (const [key, { finding }] of held) if (finding.rule === FINISHED_WORK.rule) held.delete(key);
    const finding = moveFinished(context);
    if (finding) yield finding;
  },
};

async function readEntries(context: PassContext): Promise<PassResult> {
  const { claims, model, repo } = context;
  const due = dueNotes(context);
  for (const each of due) if (!makesAClaim(each)) keep(context, each, {});
  const groups = inRequests(due.filter(makesAClaim));
  if (groups.length > 0) context.progress(`Reading ${count(groups.flat().length, 'note')} against the index`);

  const known: Dates = (path, lines) => datesOf(claims, path, lines, repo?.written[path]);
  // Unless the repository is named, its dates stay out of requests.
  const shown: Dates = repo?.isNamed ? known : (path, lines) => datesOf(claims, path, lines);
  const answers = await context.round(() =>
    Promise.all(groups.map((group) => readNotes(group, model, { known, shown }))),
  );
  let waiting = 0;
  for (const [i, answer] of answers.entries()) {
    const group = groups[i] ?? [];
    if (answer.kind === 'answered') record(context, group, answer.value);
    else if (answer.kind === 'failed') recordFailure(context, group, answer.reason);
    else waiting += group.length;
  }
  if (waiting > 0) {
    const message = `${count(waiting, 'note is', 'notes are')} still to be read against the index. The next dream with a model goes on with them.`;
    context.warnings.push({ rule: 'entries-due', file: '.', message });
  }
  return answers.every(({ kind }) => kind === 'answered') ? 'done' : 'unfinished';
}

function keep({ state }: PassContext, { note, read }: DueNote, verdict: Omit<EntryCheck, 'read'>): void {
  const record = state.ledger[note.path];
  if (record) record.entries = { read, ...verdict };
}

function record(context: PassContext, group: DueNote[], { findings, verdicts, failedChecks }: Reading): void {
  const held = context.proposals.filter(({ finding }) => context.plan.held.has(identity(finding)));
  const paths = new Set(group.map(({ note }) => note.path));
  const superseded = held.filter(({ finding }) => finding.rule === STALE_ENTRY.rule && paths.has(finding.note));
  withdraw(context, superseded);
  for (const each of group) keep(context, each, verdicts.get(each.note.path) ?? {});
  context.failedChecks.push(...failedChecks);

  // A held correction of the same lines rests on evidence, and could not be accepted once they had changed.
  const taken = new Set(held.flatMap(({ finding }) => (isCorrection(finding) ? (finding.fix.claims ?? []) : [])));
  const isFree = ({ fix }: Fixable): boolean =>
    !fix.claims?.some((key) => taken.has(key)) && context.plan.folder.preview(fix.edits) !== undefined;
  for (const finding of findings) if (isFree(finding)) context.propose(finding, { notes: [finding.note] });
}

function recordFailure(context: PassContext, group: DueNote[], reason: string): void {
  const failuresOf = ({ note }: DueNote): number => (context.state.ledger[note.path]?.entries?.failures ?? 0) + 1;
  const isRetried = group.some((each) => failuresOf(each) < MAX_FAILURES);
  for (const each of group) keep(context, each, isRetried ? { failures: failuresOf(each) } : {});
  const next = isRetried ? 'Run again.' : 'Each is read again when it changes.';
  const message = `${count(group.length, 'note was', 'notes were')} not read against the index: ${reason}. ${next}`;
  context.problems.push({ rule: 'entries-failed', file: '.', message });
}
