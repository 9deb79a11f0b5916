import type { Consultation } from '../../dream/context.ts';
import { withMovesOf } from '../../dream/repairs.ts';
import { laterPassages } from '../../evidence/transcripts/passages.ts';
import { claimKeys } from '../../memory/claims.ts';
import { type Subject, subjectsOf } from '../../memory/subjects.ts';
import { datesOf } from '../../state/claim-dates.ts';
import { citedTurns, type Suspect, sizeOf, subjectPath } from '../../state/leads.ts';
import { exposure, follow } from '../../state/ledger.ts';
import { unpackDigests } from '../../text/digest.ts';
import { compareText, fitting, groupBy, latest } from '../../text/lists.ts';
import { count } from '../../text/wording.ts';
import { identity } from '../plan.ts';
import { type Judgement, judge } from './judge.ts';

/** A subject's suspects beyond this much text get a later hearing of their own. */
const HEARING_CHARS = 200_000;
const MAX_FAILURES = 3;

interface Case {
  subject: Subject;
  suspects: Suspect[];
}

/** Judges the queued suspects, the most harmful first. One leaves the queue only when it is applied, held or dismissed. */
export async function judgeQueued(consultation: Consultation, heard: Set<Suspect>): Promise<void> {
  const { model, state } = consultation;
  for (
    let cases = nextCases(consultation, heard);
    cases.length > 0 && !model.deferred;
    cases = nextCases(consultation, heard)
  ) {
    consultation.progress(`Judging ${count(cases.length, 'suspect note')}`);
    const withHeld = cases.map(({ subject, suspects }) => [
      ...new Set([...heldFor(consultation, subject).flatMap((held) => held.suspects), ...suspects]),
    ]);
    const passagesFor = await laterPassages(
      consultation.unread,
      cases.map(({ subject }) => subject),
      withHeld.flat(),
    );
    const answers = await Promise.all(
      cases.map(({ subject }, i) => {
        const suspects = distinct(withHeld[i] ?? []);
        return judge(
          {
            subject,
            suspects,
            passages: passagesFor(subject, suspects),
            datesOf: (lines) => datesOf(consultation.claims, lines),
          },
          model,
        );
      }),
    );
    for (const [i, answer] of answers.entries()) {
      const { subject, suspects } = cases[i] as Case;
      for (const suspect of withHeld[i] ?? []) heard.add(suspect);
      if (answer.kind === 'waiting') continue;
      if (answer.kind === 'failed' && suspects.some(({ failures }) => failures + 1 < MAX_FAILURES)) {
        consultation.unjudged.push(...suspects);
        consultation.problems.push({
          rule: 'judge-failed',
          file: subject.file.path,
          message: `Not judged: ${answer.reason}. It stays queued; run again.`,
        });
        continue;
      }
      state.suspects = state.suspects.filter((suspect) => !suspects.includes(suspect));
      if (answer.kind === 'answered')
        record(consultation, { subject, suspects: distinct(withHeld[i] ?? []) }, answer.value);
      else doubt(consultation, { subject, suspects }, `It was suspected (${suspects[0]?.why}), but ${answer.reason}.`);
    }
  }
}

function nextCases(consultation: Consultation, heard: Set<Suspect>): Case[] {
  const { state, plan } = consultation;
  if (state.suspects.every((suspect) => heard.has(suspect))) return [];
  const subjects = new Map(subjectsOf(plan.folder).map((subject) => [subject.id, subject]));
  state.suspects = state.suspects.flatMap((suspect) => whereItIsNow(consultation, suspect, subjects));
  const due = state.suspects
    .filter((suspect) => !heard.has(suspect))
    .sort((a, b) => compareText(timeOf([a]) ?? '', timeOf([b]) ?? ''));
  const risk = ({ subject }: Case): number => exposure(state.ledger[subject.file.path]);
  return [...groupBy(due, (suspect) => suspect.subject)]
    .flatMap(([id, suspects]) => {
      const subject = subjects.get(id);
      return subject
        ? [
            {
              subject,
              suspects: fitting(suspects, HEARING_CHARS, (suspect) => Math.min(HEARING_CHARS, sizeOf(suspect))),
            },
          ]
        : [];
    })
    .sort((a, b) => risk(b) - risk(a) || compareText(a.subject.id, b.subject.id));
}

/** Its note may have been renamed or merged, or its section moved to an index page. If it is gone, so is the suspicion. */
function whereItIsNow({ state, plan }: Consultation, suspect: Suspect, subjects: Map<string, Subject>): Suspect[] {
  const path = subjectPath(suspect.subject);
  if (subjects.has(suspect.subject) || plan.folder.unread.has(path)) return [suspect];
  const section = suspect.subject.slice(path.length);
  const ids = section
    ? plan.folder.indexFiles.map((file) => file.path + section)
    : [follow(withMovesOf(plan, state).moves, path, (next) => subjects.has(next)) ?? ''];
  return ids.filter((id) => subjects.has(id)).map((subject) => ({ ...suspect, subject }));
}

/** Newer evidence supersedes a held change, so the judge sees the evidence of both. */
function heldFor({ proposals, plan }: Consultation, subject: Subject): Consultation['proposals'] {
  return proposals.filter(
    ({ finding, suspects }) =>
      plan.held.has(identity(finding)) && suspects.some((suspect) => suspect.subject === subject.id),
  );
}

function distinct(suspects: Suspect[]): Suspect[] {
  return [...new Map(suspects.map((suspect) => [suspect.cited.join(), suspect])).values()];
}

function record(consultation: Consultation, { subject, suspects }: Case, judgement: Judgement): void {
  const { path } = subject.file;
  for (const superseded of heldFor(consultation, subject)) {
    consultation.proposals.splice(consultation.proposals.indexOf(superseded), 1);
    consultation.plan.held.delete(identity(superseded.finding));
  }
  for (const finding of judgement.findings) {
    const fate = consultation.propose({ finding, notes: [path], suspects });
    if (fate === 'applied') liftDoubts(consultation, finding.fix.claims ?? []);
  }
  consultation.rejected.push(...judgement.rejections.map((reason) => ({ note: path, reason })));
  const entry = consultation.state.ledger[path];
  if (entry) entry.volatile = judgement.volatile;
  if (judgement.doubt) doubt(consultation, { subject, suspects }, judgement.doubt);
}

function doubt({ state, doubts, plan }: Consultation, { subject, suspects }: Case, reason: string): void {
  const { path } = subject.file;
  const standing = new Set(claimKeys(plan.folder.get(path)?.text ?? ''));
  const lines = claimKeys(subject.text)
    .filter((key) => standing.has(key))
    .join('');
  const entry = state.ledger[path];
  if (entry) entry.doubt = { reason, lines, time: timeOf(suspects) };
  doubts.push({ note: subject.id, reason });
}

/** A corrected line may have put another note in doubt too. */
function liftDoubts({ state }: Consultation, corrected: string[]): void {
  for (const entry of Object.values(state.ledger)) {
    if (entry.doubt && unpackDigests(entry.doubt.lines).some((key) => corrected.includes(key))) entry.doubt = undefined;
  }
}

function timeOf(suspects: Suspect[]): string | undefined {
  return latest(citedTurns(suspects).map((turn) => turn.time));
}
