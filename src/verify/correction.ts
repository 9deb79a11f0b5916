import type { Evidence } from '../evidence/evidence.ts';
import type { Quote } from '../evidence/quotes.ts';
import type { Replacement } from '../memory/edits.ts';
import { entryLine } from '../memory/index/entries.ts';
import type { Note } from '../memory/note.ts';
import type { Subject } from '../memory/subjects.ts';
import { linesAround, type Splice, splice, textOf } from '../text/spans.ts';
import { citations, type ProposedEvidence } from './citations.ts';
import { findLeftover } from './leftover.ts';
import { checkQuotations } from './quotations.ts';
import { type ProposedEdit, placeEdits } from './spans.ts';
import { supportedFacts } from './support.ts';
import { type CitedChange, type Verdict, verdictOn } from './trust.ts';

export interface ProposedCorrection extends Readonly<CitedChange['claimed']> {
  edits: ProposedEdit[];
  evidence: ProposedEvidence;
}

export interface Correction extends Verdict {
  edits: Replacement[];
  evidence: Quote[];
  /** The lines that it replaces and those that it writes, in the note and the index. */
  before: string;
  after: string;
  /** The lines of the subject that it changes. */
  oldLines: string;
  /** A part of the note that still seems to hold the old claim. It prompts a retry but does not fail verification. */
  leftover: string | undefined;
}

/** Checks a proposal against the note and the turns that the judge saw. Throws a `VerificationError`. */
export function verifyCorrection(
  subject: Subject,
  shown: Evidence[],
  proposal: ProposedCorrection,
  dateOf: (lines: string) => string | undefined,
): Correction {
  const edits = placeEdits(subject, proposal.edits);
  const cited = citations(shown, proposal.evidence);

  const { before, after } = changedLines(subject, edits);
  const newFacts = supportedFacts(subject, cited, before, after);

  const { file } = subject;
  const own = splicesIn(file, edits);
  const oldLines =
    own.length > 0
      ? own.map((span) => textOf(file.text, linesAround(file.text, span))).join('\n')
      : subject.entries.map(entryLine).join('\n');
  const change: CitedChange = {
    note: file,
    cited,
    shown,
    claimed: proposal,
    kind: 'correction',
    before,
    after,
    writtenAt: dateOf(oldLines),
    newFacts,
  };
  const mayMisquote = checkQuotations(change);
  const verdict = verdictOn(change);
  const inBody = own.filter((span) => span.start >= subject.body.start);
  const newBody = splice(file.text, inBody).slice(subject.body.start);
  const empties = file.role === 'note' && inBody.length > 0 && !/[\p{L}\p{N}]/u.test(newBody);
  const hold = verdict.hold ?? (empties ? 'it would leave the note empty' : undefined);
  return {
    edits,
    evidence: cited.map(({ found }) => found),
    level: verdict.level,
    hold,
    needsReader: hold === undefined && (verdict.needsReader || mayMisquote),
    before,
    after,
    oldLines,
    leftover: file.role === 'note' ? findLeftover(subject, proposal.edits) : undefined,
  };
}

function splicesIn(file: Note, edits: Replacement[]): Splice[] {
  return edits
    .filter((edit) => edit.path === file.path)
    .map(({ at, old, new: text }) => ({ start: at, end: at + old.length, text }));
}

/** Compares whole lines, because changing one word inside a URL or a command makes a new URL or command. */
function changedLines({ file, entries }: Subject, edits: Replacement[]): { before: string; after: string } {
  const files = [...new Set([file, ...entries.map((entry) => entry.file)])];
  const before = files.flatMap(({ text }) => text.split('\n'));
  const after = files.flatMap((each) => splice(each.text, splicesIn(each, edits)).split('\n'));
  const only = (lines: string[], others: Set<string>): string => lines.filter((line) => !others.has(line)).join('\n');
  return { before: only(before, new Set(after)), after: only(after, new Set(before)) };
}
