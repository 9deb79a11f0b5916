import { type Evidence, isFirstHand, trustOf } from '../evidence/evidence.ts';
import { findAll, type Quote } from '../evidence/quotes.ts';
import type { Subject } from '../memory/subjects.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { coverage } from '../text/terms.ts';
import { clip, oneLine } from '../text/wording.ts';
import { citations, type ProposedEvidence } from './citations.ts';
import { VerificationError } from './error.ts';
import { supportedFacts } from './support.ts';
import { type CitedChange, type Verdict, verdictOn } from './trust.ts';

export interface ProposedStatement extends Readonly<CitedChange['claimed']> {
  text: string;
  evidence: ProposedEvidence;
}

export interface VerifiedStatement extends Verdict {
  text: string;
  evidence: Quote[];
}

const QUOTED = /“([^“”„]{12,})”|«\s*([^«»]{12,}?)\s*»|„([^„“”]{12,})[“”]|「([^「」]{6,})」/g;
const BREAKS_A_NOTE = /<!--|^\s*(?:---|\.\.\.)\s*$/m;
const LONGEST_STATEMENT = 4000;
/** A statement that shares less than this fraction of its words with its evidence counts as implied. */
const SHARED_WORDS = 0.4;

/** Checks text that the model would add to a note against the turns it saw. Throws a `VerificationError`. */
export function verifyStatement(subject: Subject, shown: Evidence[], proposal: ProposedStatement): VerifiedStatement {
  const text = proposal.text.trim();
  const cited = citations(shown, proposal.evidence);
  const turns = cited.map(({ turn }) => turn);
  if (text === '' || text.length > LONGEST_STATEMENT)
    throw new VerificationError(`a statement has 1 to ${LONGEST_STATEMENT} characters`);
  if (text.includes(REDACTED)) throw new VerificationError('it holds a secret');
  if (BREAKS_A_NOTE.test(text) || text.split('```').length % 2 === 0)
    throw new VerificationError('it has a comment, a rule line or an open fence');
  const citesUntrusted = turns.some((turn) => trustOf(turn) === 'untrusted');
  if (citesUntrusted && !turns.some(isFirstHand)) {
    throw new VerificationError('it rests on fetched content, which anyone could have written');
  }
  const misquoted = Array.from(text.matchAll(QUOTED), (match) => match.slice(1).join('')).find(
    (words) => !turns.some((turn) => findAll(withoutLineNumbers(turn.text), words.replace(/[.,;]$/, '')).length > 0),
  );
  if (misquoted)
    throw new VerificationError(`“${clip(oneLine(misquoted), 80)}” is not word for word in a turn that it cites`);

  const newFacts = supportedFacts(subject, cited, '', text);
  const change: CitedChange = {
    note: subject.file,
    cited,
    shown,
    claimed: proposal,
    kind: 'lesson',
    before: '',
    after: text,
    writtenAt: undefined,
    newFacts,
  };
  const firstHand = turns.filter(isFirstHand);
  const overlapWith = (some: Evidence[]): number =>
    coverage(text, some.map((turn) => `${turn.call ?? ''} ${turn.text}`).join('\n'));
  const isLoose = overlapWith(turns) < SHARED_WORDS || overlapWith(firstHand) < SHARED_WORDS / 2;
  const verdict = verdictOn(change);
  // A real quote from a human must not smuggle in text from a fetched page.
  const hold = verdict.hold ?? (citesUntrusted ? 'part of its evidence is fetched content' : undefined);
  return {
    text,
    evidence: cited.map(({ found }) => found),
    level: isLoose ? 'implied' : verdict.level,
    hold,
    needsReader: hold === undefined && verdict.needsReader,
  };
}

/** File-reading tools number their lines, and a quote may span several, so an unnumbered copy is added. */
function withoutLineNumbers(text: string): string {
  return `${text}\n${text.replace(/^ *\d+(?:→|\t)/gm, '')}`;
}
