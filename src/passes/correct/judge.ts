import { z } from 'zod';
import { type Evidence, isFromRepo } from '../../evidence/evidence.ts';
import { claimKeys } from '../../memory/claims.ts';
import type { Replacement } from '../../memory/edits.ts';
import { field } from '../../memory/header.ts';
import type { Subject } from '../../memory/subjects.ts';
import { askChecked, failuresIn } from '../../model/ask-checked.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, renderEvidence, renderSubject } from '../../model/prompt-text.ts';
import type { Question } from '../../model/request.ts';
import type { Fixable } from '../../state/finding.ts';
import { inOrder, numbersOf, type Suspect } from '../../state/leads.ts';
import { shortDigest } from '../../text/digest.ts';
import { earliest, latest } from '../../text/lists.ts';
import { lineNumber, overlap, type Span } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { type Correction, verifyCorrection } from '../../verify/correction.ts';
import { PARTS } from '../../verify/spans.ts';
import type { Unconfirmed } from '../pass.ts';
import { joinEntangled, type Verified } from './join.ts';
import { CORRECTION } from './kind.ts';

export const change = z.object({
  summary: copiedText,
  evidence: z.array(z.object({ quote: copiedText, turn: z.int() })),
  edits: z.array(z.object({ old: copiedText, new: copiedText, part: z.enum(PARTS) })),
  wasTrue: z.boolean(),
  about: z.enum(['person', 'world']),
  basis: z.enum(['stated', 'implied']),
});
type Change = z.infer<typeof change>;
const reply = z.object({ changes: z.array(change), doubt: z.string().nullable(), volatile: z.boolean() });

export interface JudgeInput {
  subject: Subject;
  suspects: Suspect[];
  passages: Evidence[];
  /** When each of these lines was written, as far as that is known. */
  datesOf(lines: string): string[];
  /** The dates of the subject's lines that a request may show. */
  written: string[];
}

export interface Judgement {
  findings: Fixable[];
  /** The findings that the second reader must confirm. */
  unconfirmed: Map<Fixable, Unconfirmed>;
  /** Why the subject may be wrong, though nothing could be proved. */
  doubt: string | undefined;
  volatile: boolean;
  failures: string[];
}

const CLASH = 'another of your changes edits the same words; give one change that makes both';

/** Asks what the evidence changes in one subject. */
export async function judge(input: JudgeInput, model: Model): Promise<Answer<Judgement>> {
  const { suspects, passages } = input;
  const turns = inOrder([...suspects.flatMap((suspect) => suspect.turns), ...passages]);
  const text = [
    renderDated(input),
    ...suspects.map((suspect) => element('suspicion', escaped(suspect.why), { turns: numbersOf(suspect, turns) })),
    renderEvidence(turns),
  ].join('\n');
  return askForCorrections(model, { prompt: 'judge', input: text, reply }, input, turns);
}

/** Asks a question whose reply has changes to one subject, and verifies them against the `turns` that it shows. */
export async function askForCorrections<Reply extends z.infer<typeof reply>>(
  model: Model,
  question: Omit<Question<Reply>, 'maxTokens'>,
  input: JudgeInput,
  turns: Evidence[],
): Promise<Answer<Judgement & { reply: Reply }>> {
  const { subject, datesOf } = input;
  const verify = (proposal: Change): Correction =>
    verifyCorrection(subject, turns, proposal, (lines) => latest(datesOf(lines)));
  const answer = await askChecked(model, {
    ...question,
    maxTokens: 8000,
    itemsOf: ({ changes }) => changes,
    verify,
    objection: (own, all) => (all.some((other) => other !== own && clash(other, own)) ? CLASH : own.leftover),
  });
  if (answer.kind !== 'answered') return answer;
  const { first, second, retry } = answer.value;

  // When corrections overlap, prefer a first attempt that drew no complaint, then a retry.
  const kept: Verified<Change>[] = [];
  const findings: Fixable[] = [];
  const unconfirmed = new Map<Fixable, Unconfirmed>();
  const byPreference = [
    ...first.filter((each) => !each.complaint),
    ...second,
    ...first.filter((each) => each.complaint),
  ];
  for (const checked of byPreference) {
    if ('value' in checked && !kept.some((other) => clash(other.value, checked.value))) kept.push(checked);
  }
  // One reading against the code often corrects several claims of a sentence.
  for (const checked of turns.some(isFromRepo) ? joinEntangled(subject, kept, verify) : kept) {
    const { needsReader, before, after, evidence } = checked.value;
    const finding = toFinding(input, checked.item, checked.value);
    findings.push(finding);
    if (needsReader) unconfirmed.set(finding, { before, after, evidence });
  }
  const [unresolved] = failuresIn(second.length > 0 ? second : first);
  const doubt = retry?.doubt || answer.value.reply.doubt;
  const against = turns.some(isFromRepo) ? 'The repository seems' : 'The transcripts seem';
  const value = {
    reply: answer.value.reply,
    findings,
    unconfirmed,
    doubt: doubt
      ? clip(oneLine(doubt), 400)
      : unresolved && `${against} to contradict it, but the correction failed a check: ${unresolved}.`,
    volatile: answer.value.reply.volatile,
    failures: failuresIn([...first, ...second]),
  };
  return { kind: 'answered', value };
}

function clash(a: Correction, b: Correction): boolean {
  const span = ({ at, old }: Replacement): Span => ({ start: at, end: at + Math.max(1, old.length) });
  return a.edits.some((x) => b.edits.some((y) => x.path === y.path && overlap(span(x), span(y))));
}

export function renderDated({ subject, written: dates }: JudgeInput): string {
  const written = [
    ...new Set([earliest(dates), latest(dates)].map((time) => time?.slice(0, 16).replace('T', ' '))),
  ].join(' to ');
  return renderSubject(subject, subject.text, {
    written: written || 'unknown',
    modified: field(subject.file.header, 'modified'),
  });
}

function toFinding(
  { subject, suspects, datesOf }: JudgeInput,
  { summary, wasTrue }: Change,
  correction: Correction,
): Fixable {
  const { edits, evidence, level, hold, oldLines } = correction;
  const { file, body } = subject;
  const offsets = edits.filter((edit) => edit.path === file.path).map((edit) => edit.at);
  const turns = new Set([...evidence.map((quote) => quote.turn), ...suspects.flatMap((suspect) => suspect.cited)]);
  const claims = claimKeys(oldLines);
  // Code keeps changing, so a rejection must hold against all of it. The digest tells apart two changes to one line.
  const grounds = evidence.some(isFromRepo) ? ['repo', shortDigest(edits.map(({ old }) => old).join())] : [...turns];
  const keys = claims.flatMap((claim) => grounds.map((ground) => `contradiction:${claim}:${ground}`));
  const line = lineNumber(file.text, offsets.findLast((at) => at >= body.start) ?? offsets[0] ?? 0);
  return {
    rule: CORRECTION.rule,
    note: file.path,
    line,
    message: clip(oneLine(summary), 300),
    evidence,
    wrongSince: wasTrue ? earliest(evidence.map((quote) => quote.time)) : (latest(datesOf(oldLines)) ?? ''),
    fix: { edits, level, hold, keys, claims },
  };
}
