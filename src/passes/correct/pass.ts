import { laterPassages } from '../../evidence/transcripts/passages.ts';
import { claimKeys } from '../../memory/claims.ts';
import { type Subject, subjectsOf } from '../../memory/subjects.ts';
import { datesOf } from '../../state/claim-dates.ts';
import type { Fixable } from '../../state/finding.ts';
import { citedTurns, type Suspect, sizeOf, subjectPath } from '../../state/leads.ts';
import { exposure, follow } from '../../state/ledger.ts';
import { unpackDigests } from '../../text/digest.ts';
import { compareText, fitting, groupBy, latest } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import type { Inquiry, Pass, PassContext, PassResult, Unconfirmed } from '../pass.ts';
import { identity } from '../plan.ts';
import { withHold } from '../removal-limit.ts';
import { judge } from './judge.ts';
import type { JudgeInput, Judgement } from './judgement.ts';
import { CORRECTION } from './kind.ts';

/** A subject's suspects beyond this much text are judged in a later request. */
const JUDGED_CHARS = 200_000;
export const MAX_FAILURES = 3;

interface SuspectedSubject {
  subject: Subject;
  suspects: Suspect[];
}

/** Corrects the notes that the evidence contradicts. */
export const correctPass: Pass = { kinds: [CORRECTION], run: (context) => judgeQueued(context, context.judged) };

/** Judges the queued suspects, the riskiest note first. A suspect stays queued until it is judged or fails too often. */
export async function judgeQueued(context: PassContext, judged: Set<Suspect>): Promise<PassResult> {
  const { model, state } = context;
  for (;;) {
    const round = nextSubjects(context, judged);
    if (round.length === 0) break;
    context.progress(`Judging ${count(round.length, 'suspect note')}`);
    const withHeld = round.map(({ subject, suspects }) => [
      ...new Set([...heldFor(context, subject).flatMap((held) => held.suspects), ...suspects]),
    ]);
    const passagesFor = await laterPassages(
      context.unread,
      round.map(({ subject }) => subject),
      withHeld.flat(),
    );
    const inputs = round.map(({ subject }, i) => {
      const leads = distinct(withHeld[i] ?? []);
      return { subject, leads, passages: passagesFor(subject, leads), ...datesIn(context, subject) };
    });
    const answers = await context.round(() => judge(inputs, model));
    for (const [i, answer] of answers.entries()) {
      const { subject, suspects } = round[i] as SuspectedSubject;
      for (const suspect of withHeld[i] ?? []) judged.add(suspect);
      if (answer.kind === 'waiting') continue;
      if (answer.kind === 'failed' && suspects.some(({ failures }) => failures + 1 < MAX_FAILURES)) {
        context.unanswered.push(...suspects);
        const message = `Not judged: ${answer.reason}. It stays queued; run again.`;
        context.problems.push({ rule: 'judge-failed', file: subject.file.path, message });
        continue;
      }
      state.suspects = state.suspects.filter((suspect) => !suspects.includes(suspect));
      if (answer.kind === 'answered') record(context, { subject, suspects: distinct(withHeld[i] ?? []) }, answer.value);
      else doubt(context, { subject, suspects }, `It was suspected (${suspects[0]?.why}), but ${answer.reason}.`);
    }
  }
  return state.suspects.length === 0 ? 'done' : 'unfinished';
}

/** The repository dates the lines that nothing else does. Unless it is named, those dates stay out of requests. */
export function datesIn(
  { claims, repo }: PassContext,
  { file, text }: Subject,
): Pick<JudgeInput, 'datesOf' | 'written'> {
  const committed = repo?.written[file.path];
  return {
    datesOf: (lines) => datesOf(claims, file.path, lines, committed),
    written: datesOf(claims, file.path, text, repo?.isNamed ? committed : undefined),
  };
}

/** Of two subjects with the same risk, the one with the earlier evidence is first, so neighbours share turns. */
function nextSubjects(context: PassContext, judged: Set<Suspect>): SuspectedSubject[] {
  const { state, plan } = context;
  if (state.suspects.every((suspect) => judged.has(suspect))) return [];
  const subjects = new Map(subjectsOf(plan.folder).map((subject) => [subject.id, subject]));
  state.suspects = state.suspects.flatMap((suspect) => whereItIsNow(context, suspect, subjects));
  const due = state.suspects
    .filter((suspect) => !judged.has(suspect))
    .sort((a, b) => compareText(timeOf([a]) ?? '', timeOf([b]) ?? ''));
  const risk = ({ subject }: SuspectedSubject): number => exposure(state.ledger[subject.file.path]);
  return [...groupBy(due, (suspect) => suspect.subject)]
    .flatMap(([id, suspects]) => {
      const subject = subjects.get(id);
      const shown = fitting(suspects, JUDGED_CHARS, (suspect) => Math.min(JUDGED_CHARS, sizeOf(suspect)));
      return subject ? [{ subject, suspects: shown }] : [];
    })
    .sort((a, b) => risk(b) - risk(a));
}

/** Follows a suspect's note through renames and merges, or its section to an index page. Drops it if that is gone. */
function whereItIsNow({ state, plan }: PassContext, suspect: Suspect, subjects: Map<string, Subject>): Suspect[] {
  const path = subjectPath(suspect.subject);
  if (subjects.has(suspect.subject) || plan.folder.unread.has(path)) return [suspect];
  const section = suspect.subject.slice(path.length);
  const ids = section
    ? plan.folder.indexFiles.map((file) => file.path + section)
    : [follow(plan.movesAfter(state), path, (next) => subjects.has(next)) ?? ''];
  return ids.filter((id) => subjects.has(id)).map((subject) => ({ ...suspect, subject }));
}

/** Newer evidence supersedes a held change, so the judge sees the evidence of both. */
function heldFor({ proposals, plan }: PassContext, subject: Subject): PassContext['proposals'] {
  return proposals.filter(
    ({ finding, suspects }) =>
      plan.held.has(identity(finding)) && suspects.some((suspect) => suspect.subject === subject.id),
  );
}

function distinct(suspects: Suspect[]): Suspect[] {
  return [...new Map(suspects.map((suspect) => [suspect.cited.join(), suspect])).values()];
}

function record(context: PassContext, { subject, suspects }: SuspectedSubject, judgement: Judgement): void {
  withdraw(context, heldFor(context, subject));
  proposeCorrections(context, subject.file.path, judgement, suspects);
  if (judgement.doubt) doubt(context, { subject, suspects }, judgement.doubt);
}

/** Takes back held changes that a newer judgement supersedes. */
export function withdraw({ proposals, plan }: PassContext, held: PassContext['proposals']): void {
  for (const superseded of held) {
    proposals.splice(proposals.indexOf(superseded), 1);
    plan.held.delete(identity(superseded.finding));
  }
}

export function proposeCorrections(
  context: PassContext,
  path: string,
  judgement: Judgement,
  suspects: Suspect[],
): void {
  for (const finding of judgement.findings) propose(context, finding, suspects, judgement.unconfirmed.get(finding));
  context.failedChecks.push(...judgement.failures.map((reason) => ({ note: path, reason })));
  const entry = context.state.ledger[path];
  if (entry) entry.volatile = judgement.volatile;
}

function propose(context: PassContext, finding: Fixable, suspects: Suspect[], unconfirmed?: Unconfirmed): void {
  const settle: Inquiry['settle'] = ([hold]) => propose(context, withHold(finding, hold), suspects);
  const isRejected = finding.fix.keys.some(context.plan.policy.isRejected);
  const inquiry = unconfirmed && !isRejected ? { pieces: [unconfirmed], settle } : undefined;
  const result = context.propose(finding, { notes: [finding.note], suspects, inquiry });
  if (result === 'applied' && !inquiry) liftDoubts(context, finding.fix.claims ?? []);
}

function doubt({ state, doubts, plan }: PassContext, { subject, suspects }: SuspectedSubject, reason: string): void {
  const { path } = subject.file;
  const current = new Set(claimKeys(plan.folder.get(path)?.text ?? ''));
  const lines = claimKeys(subject.text)
    .filter((key) => current.has(key))
    .join('');
  const entry = state.ledger[path];
  if (entry) entry.doubt = { reason, lines, time: timeOf(suspects) };
  doubts.push({ note: subject.id, reason });
}

/** A corrected line may have put another note in doubt too. */
function liftDoubts({ state }: PassContext, corrected: string[]): void {
  for (const entry of Object.values(state.ledger)) {
    if (entry.doubt && unpackDigests(entry.doubt.lines).some((key) => corrected.includes(key))) entry.doubt = undefined;
  }
}

function timeOf(suspects: Suspect[]): string | undefined {
  return latest(citedTurns(suspects).map((turn) => turn.time));
}
