import type { Replacement } from '../memory/edits.ts';
import { entryLine } from '../memory/index/entries.ts';
import type { Subject } from '../memory/subjects.ts';
import { linesAround, splice, textOf } from '../text/spans.ts';
import { clip, oneLine } from '../text/wording.ts';
import type { Turn } from '../transcripts/turn.ts';
import { withoutDerivedDates } from './dates.ts';
import { factsIn, knownFrom } from './facts.ts';
import { type Quote, quoteFrom } from './quotes.ts';
import { Rejection } from './rejection.ts';
import { type ProposedEdit, placeEdits } from './spans.ts';
import { type Case, holdReason, type Level, levelOf } from './trust.ts';

export interface ProposedCorrection extends Readonly<Case['claimed']> {
  edits: ProposedEdit[];
  /** `turn` counts from 1 in the turns shown. */
  evidence: { quote: string; turn: number }[];
}

export interface Correction {
  edits: Replacement[];
  evidence: Quote[];
  level: Level;
  hold: string | undefined;
  /** The lines of the subject that it changes. */
  oldLines: string;
  /** A part of the note that still seems to hold the old claim. Worth asking again, but no reason to refuse. */
  leftover: string | undefined;
}

/** Checks a proposal against the note and the turns that the judge saw. Throws a `Rejection`. */
export function verifyCorrection(
  subject: Subject,
  shown: Turn[],
  proposal: ProposedCorrection,
  dateOf: (lines: string) => string | undefined,
): Correction {
  const edits = placeEdits(subject, proposal.edits);
  const cited = proposal.evidence.map(({ quote, turn: number }) => {
    const turn = shown[number - 1];
    const found = turn && quoteFrom(turn, quote);
    if (!turn || !found) throw new Rejection(`the quote "${clip(oneLine(quote), 80)}" is not in turn ${number}`);
    return { turn, quote, found };
  });
  if (cited.length === 0) throw new Rejection('it quotes no turn');

  const turns = cited.map(({ turn }) => turn);
  const newText = proposal.edits.map((edit) => edit.new).join('\n');
  const newFacts = factsIn(withoutDerivedDates(newText, turns));
  const known = knownFrom([
    subject.file.role === 'note' ? subject.file.text : subject.text,
    ...subject.entries.map(entryLine),
    ...turns.flatMap((turn) => [turn.text, turn.call ?? '']),
  ]);
  const invented = newFacts.find((fact) => !known(fact));
  if (invented) throw new Rejection(`"${clip(invented.text, 80)}" is in neither the note nor the turns that it cites`);

  const { file } = subject;
  const own = edits
    .filter((edit) => edit.path === file.path)
    .map(({ at, old, new: text }) => ({ start: at, end: at + old.length, text }));
  const oldLines =
    own.length > 0
      ? own.map((span) => textOf(file.text, linesAround(file.text, span))).join('\n')
      : subject.entries.map(entryLine).join('\n');
  const change: Case = {
    note: file,
    cited,
    shown,
    claimed: proposal,
    oldLines,
    writtenAt: dateOf(oldLines),
    newText,
    newFacts,
  };
  const inBody = own.filter((span) => span.start >= subject.body.start);
  const newBody = splice(file.text, inBody).slice(subject.body.start);
  const empties = file.role === 'note' && inBody.length > 0 && !/[\p{L}\p{N}]/u.test(newBody);
  return {
    edits,
    evidence: cited.map(({ found }) => found),
    level: levelOf(change),
    hold: holdReason(change) ?? (empties ? 'it would leave the note empty' : undefined),
    oldLines,
    leftover: file.role === 'note' ? leftover(subject, proposal.edits) : undefined,
  };
}

/** A stale claim often stands three times: in the body, the description and the index line. */
function leftover(subject: Subject, edits: ProposedEdit[]): string | undefined {
  const kept = knownFrom(edits.map((edit) => edit.new));
  const removed = factsIn(edits.map((edit) => edit.old).join('\n')).filter((fact) => !kept(fact));
  const parts = {
    body: subject.text,
    description: subject.file.description ?? '',
    index: subject.entries.map((entry) => entry.hook).join('\n'),
  };
  for (const [part, text] of Object.entries(parts)) {
    const fact = edits.some((edit) => edit.part === part) ? undefined : removed.find(knownFrom([text]));
    if (fact) return `"${fact.text}" still stands in the ${part}; if that is the same claim, fix it there too`;
  }
  return undefined;
}
