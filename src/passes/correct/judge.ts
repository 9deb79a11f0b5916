import { z } from 'zod';
import type { Turn } from '../../evidence/transcripts/turn.ts';
import { claimKeys } from '../../memory/claims.ts';
import type { Replacement } from '../../memory/edits.ts';
import { field } from '../../memory/header.ts';
import type { Subject } from '../../memory/subjects.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, renderEvidence, renderSubject } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import { inOrder, numbersOf, type Suspect } from '../../state/leads.ts';
import { earliest, latest } from '../../text/lists.ts';
import { lineNumber, overlap, type Span } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { type Correction, verifyCorrection } from '../../verify/correction.ts';
import { Rejection } from '../../verify/rejection.ts';
import { PARTS } from '../../verify/spans.ts';

const change = z.object({
  summary: copiedText,
  evidence: z.array(z.object({ quote: copiedText, turn: z.int() })),
  edits: z.array(z.object({ old: copiedText, new: copiedText, part: z.enum(PARTS) })),
  wasTrue: z.boolean(),
  about: z.enum(['person', 'world']),
  basis: z.enum(['stated', 'implied']),
});
const reply = z.object({ changes: z.array(change), doubt: z.string().nullable(), volatile: z.boolean() });

export interface JudgeInput {
  subject: Subject;
  suspects: Suspect[];
  passages: Turn[];
  /** When each of these lines was written, as far as that is known. */
  datesOf(lines: string): string[];
}

export interface Judgement {
  findings: Fixable[];
  /** Why the subject may be wrong, though nothing could be proved. */
  doubt: string | undefined;
  volatile: boolean;
  rejections: string[];
}

type Checked = { proposal: z.infer<typeof change> } & ({ correction: Correction } | { rejection: string });

/** Asks what the evidence changes in one subject. A rejected proposal is sent back once, with the reason. */
export async function judge(hearing: JudgeInput, model: Model): Promise<Answer<Judgement>> {
  const turns = inOrder([...hearing.suspects.flatMap((suspect) => suspect.turns), ...hearing.passages]);
  const ask = (input: string): Promise<Answer<z.infer<typeof reply>>> =>
    model.ask({ prompt: 'judge', input, reply, maxTokens: 8000 });
  const check = (proposal: z.infer<typeof change>): Checked => verify(hearing, turns, proposal);
  const input = render(hearing, turns);

  const answer = await ask(input);
  if (answer.kind !== 'answered') return answer;
  const first = withClashesNamed(answer.value.changes.map(check));
  const faulted = first.filter((checked) => complaint(checked));
  const retry = faulted.length > 0 ? await ask(`${input}\n${faulted.map(renderRejected).join('\n')}`) : undefined;
  if (retry?.kind === 'waiting') return retry;
  const second = retry?.kind === 'answered' ? retry.value.changes.map(check) : [];

  const reasons = (list: Checked[]): string[] =>
    list.flatMap((checked) => ('rejection' in checked ? checked.rejection : []));
  const unresolved = reasons(second.length > 0 ? second : first)[0];
  const doubt = (retry?.kind === 'answered' ? retry.value.doubt : null) || answer.value.doubt;
  const value: Judgement = {
    findings: withoutClashes([...first.filter((checked) => !complaint(checked)), ...second, ...faulted]).map(
      ({ proposal, correction }) => toFinding(hearing, proposal, correction),
    ),
    doubt: doubt
      ? clip(oneLine(doubt), 400)
      : unresolved && `The transcripts seem to contradict it, but the correction failed a check: ${unresolved}.`,
    volatile: answer.value.volatile,
    rejections: reasons([...first, ...second]),
  };
  return { kind: 'answered', value };
}

function verify({ subject, datesOf }: JudgeInput, turns: Turn[], proposal: z.infer<typeof change>): Checked {
  try {
    return { proposal, correction: verifyCorrection(subject, turns, proposal, (lines) => latest(datesOf(lines))) };
  } catch (error) {
    if (error instanceof Rejection) return { proposal, rejection: error.message };
    throw error;
  }
}

function complaint(checked: Checked): string | undefined {
  return 'rejection' in checked ? checked.rejection : checked.correction.leftover;
}

function clash(a: Correction, b: Correction): boolean {
  const span = ({ at, old }: Replacement): Span => ({ start: at, end: at + Math.max(1, old.length) });
  return a.edits.some((x) => b.edits.some((y) => x.path === y.path && overlap(span(x), span(y))));
}

/** Only one of two corrections to the same span can apply, so both go back to be made into one. */
function withClashesNamed(list: Checked[]): Checked[] {
  const corrections = list.flatMap((checked) => ('correction' in checked ? checked.correction : []));
  return list.map((checked) => {
    if (!('correction' in checked)) return checked;
    const { correction } = checked;
    if (!corrections.some((other) => other !== correction && clash(other, correction))) return checked;
    const leftover = 'another of your changes edits the same words; give one change that makes both';
    return { ...checked, correction: { ...correction, leftover } };
  });
}

/** Of two corrections to the same span, the earlier in the list stands. */
function withoutClashes(list: Checked[]): Extract<Checked, { correction: Correction }>[] {
  const kept: Extract<Checked, { correction: Correction }>[] = [];
  for (const checked of list) {
    if ('correction' in checked && !kept.some(({ correction }) => clash(correction, checked.correction)))
      kept.push(checked);
  }
  return kept;
}

function render({ subject, suspects, datesOf }: JudgeInput, turns: Turn[]): string {
  const dates = datesOf(subject.text);
  const written = [
    ...new Set([earliest(dates), latest(dates)].map((time) => time?.slice(0, 16).replace('T', ' '))),
  ].join(' to ');
  return [
    renderSubject(subject, subject.text, {
      written: written || 'unknown',
      modified: field(subject.file.header, 'modified'),
    }),
    ...suspects.map((suspect) => element('suspicion', escaped(suspect.why), { turns: numbersOf(suspect, turns) })),
    renderEvidence(turns),
  ].join('\n');
}

function renderRejected(checked: Checked): string {
  return element('rejected', escaped(JSON.stringify(checked.proposal)), { because: complaint(checked) });
}

function toFinding(
  { subject, suspects, datesOf }: JudgeInput,
  { summary, wasTrue }: z.infer<typeof change>,
  correction: Correction,
): Fixable {
  const { edits, evidence, level, hold, oldLines } = correction;
  const { file, body } = subject;
  const offsets = edits.filter((edit) => edit.path === file.path).map((edit) => edit.at);
  const turns = new Set([...evidence.map((quote) => quote.turn), ...suspects.flatMap((suspect) => suspect.cited)]);
  const claims = claimKeys(oldLines);
  const keys = claims.flatMap((claim) => Array.from(turns, (turn) => `contradiction:${claim}:${turn}`));
  const line = lineNumber(file.text, offsets.findLast((at) => at >= body.start) ?? offsets[0] ?? 0);
  return {
    rule: 'contradiction',
    note: file.path,
    line,
    message: clip(oneLine(summary), 300),
    evidence,
    wrongSince: wasTrue ? earliest(evidence.map((quote) => quote.time)) : (latest(datesOf(oldLines)) ?? ''),
    fix: { edits, level, hold, keys, claims },
  };
}
