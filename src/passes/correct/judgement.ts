import { z } from 'zod';
import { type Evidence, isFromRepo } from '../../evidence/evidence.ts';
import { claimKeys } from '../../memory/claims.ts';
import type { Replacement } from '../../memory/edits.ts';
import { type CheckedReply, failuresIn } from '../../model/ask-checked.ts';
import { copiedText } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { earliest, latest } from '../../text/lists.ts';
import { lineNumber, overlap, type Span } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { type Correction, verifyCorrection } from '../../verify/correction.ts';
import { PARTS } from '../../verify/spans.ts';
import type { Unconfirmed } from '../pass.ts';
import type { Task } from '../together.ts';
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

export type Change = z.infer<typeof change>;

/** What a reply says of one subject. */
export interface Verdict {
  changes: Change[];
  doubt: string | null;
  volatile: boolean;
}

export interface JudgeInput extends Task {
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

export function verifyChange({ subject, datesOf }: JudgeInput, turns: Evidence[], proposal: Change): Correction {
  return verifyCorrection(subject, turns, proposal, (lines) => latest(datesOf(lines)));
}

/** Turns the changes that passed verification into findings. */
export function judgementOf(
  input: JudgeInput,
  turns: Evidence[],
  { doubt, volatile }: Verdict,
  { first, second }: Pick<CheckedReply<unknown, Change, Correction>, 'first' | 'second'>,
): Judgement {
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
  for (const checked of turns.some(isFromRepo)
    ? joinEntangled(input.subject, kept, (item) => verifyChange(input, turns, item))
    : kept) {
    const { needsReader, before, after, evidence } = checked.value;
    const finding = toFinding(input, checked.item, checked.value);
    findings.push(finding);
    if (needsReader) unconfirmed.set(finding, { before, after, evidence });
  }
  const [unresolved] = failuresIn(second.length > 0 ? second : first);
  const against = turns.some(isFromRepo) ? 'The repository seems' : 'The transcripts seem';
  return {
    findings,
    unconfirmed,
    doubt: doubt
      ? clip(oneLine(doubt), 400)
      : unresolved && `${against} to contradict it, but the correction failed a check: ${unresolved}.`,
    volatile,
    failures: failuresIn([...first, ...second]),
  };
}

export function clash(a: Correction, b: Correction): boolean {
  const span = ({ at, old }: Replacement): Span => ({ start: at, end: at + Math.max(1, old.length) });
  return a.edits.some((x) => b.edits.some((y) => x.path === y.path && overlap(span(x), span(y))));
}

function toFinding(
  { subject, leads, datesOf }: JudgeInput,
  { summary, wasTrue }: Change,
  correction: Correction,
): Fixable {
  const { edits, evidence, level, hold, oldLines } = correction;
  const { file, body } = subject;
  const offsets = edits.filter((edit) => edit.path === file.path).map((edit) => edit.at);
  const turns = new Set([...evidence.map((quote) => quote.turn), ...leads.flatMap((lead) => lead.cited)]);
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
