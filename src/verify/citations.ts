import { contextOf } from '../evidence/context.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { findAll, type Quote, quoteFrom } from '../evidence/quotes.ts';
import { isVendored } from '../evidence/transcripts/outside.ts';
import { linesAround, textOf } from '../text/spans.ts';
import { clip, oneLine } from '../text/wording.ts';
import { VerificationError } from './error.ts';
import type { Citation } from './trust.ts';

/** `turn` counts from 1 in the turns shown. */
export type ProposedEvidence = { quote: string; turn: number }[];

/** Throws a `VerificationError` unless there is at least one quote, and each is in the turn that it cites. */
export function citations(shown: Evidence[], evidence: ProposedEvidence): (Citation & { found: Quote })[] {
  if (evidence.length === 0) throw new VerificationError('it quotes no turn');
  return evidence.map(({ quote, turn: number }) => {
    const whole = shown[number - 1];
    const citation = citationFrom(whole, quote);
    if (!whole || !citation)
      throw new VerificationError(`the quote "${clip(oneLine(quote), 80)}" is not in turn ${number}`);
    const [span = { start: 0, end: 0 }] = findAll(whole.text, quote);
    return { ...citation, found: { ...citation.found, context: contextOf(whole, span, shown) } };
  });
}

export function citationFrom(shown: Evidence | undefined, quote: string): (Citation & { found: Quote }) | undefined {
  const turn = shown?.bare === undefined ? turnSaying(quote, shown) : codeSaying(quote, shown, shown.bare);
  const found = turn && quoteFrom(turn, quote);
  return turn && found && { turn, quote, found };
}

/** A quote of code cites the code without its comments. One that needs a comment to match is only prose. */
function codeSaying(quote: string, excerpt: Evidence, bare: string): Evidence {
  const code = { ...excerpt, text: bare };
  return quoteFrom(code, quote) && quoteFrom(excerpt, quote) ? code : { ...excerpt, source: 'prose' };
}

/** A result is shown with the call that it answers. Words from that call are the agent's, not the tool's. */
function turnSaying(quote: string, turn: Evidence | undefined): Evidence | undefined {
  const isFromCall = turn?.call !== undefined && !quoteFrom(turn, quote);
  if (isFromCall) return { ...turn, kind: 'call', speaker: 'agent', text: turn.call ?? '' };
  return turn?.speaker === 'tool' && isVendoredMatch(quote, turn.text) ? { ...turn, fetched: true } : turn;
}

/** A search of the whole project also prints lines of vendored files, each after its path. */
function isVendoredMatch(quote: string, output: string): boolean {
  const [span] = findAll(output, quote);
  const path = span && /^[^\s:]+(?=:)/.exec(textOf(output, linesAround(output, span)))?.[0];
  return path !== undefined && isVendored(path);
}
