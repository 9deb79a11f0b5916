import { lineNumber, type Span } from '../text/spans.ts';
import { type Evidence, sourceOf } from './evidence.ts';
import { findAll, type Quote } from './quotes.ts';

/** A piece of what surrounds a quote. It is for a person to read: no check uses it, and no request shows it. */
export interface ContextTurn extends Pick<Evidence, 'speaker' | 'source' | 'file' | 'line' | 'time' | 'call'> {
  /** The quoted turn has the quote's own `turn`. */
  turn: string;
  text: string;
}

const TURNS_A_SIDE = 2;
const CHARS = { neighbour: 500, besideQuote: 400, call: 200 };

/**
 * The turns just before and after one, in its own log. Speech has places of its own, since a run of tool results would
 * otherwise hide what was asked.
 */
export function neighboursOf(turn: Evidence, among: Evidence[]): ContextTurn[] {
  const log = among.filter(({ file, kind, id }) => file === turn.file && (kind !== 'call' || id === turn.id));
  const at = log.findIndex(({ id }) => id === turn.id);
  const nearest = (side: Evidence[]): Evidence[] => {
    const speech = side.filter(({ kind }) => kind === 'speech').slice(0, TURNS_A_SIDE);
    return side.filter((other, i) => i === 0 || speech.includes(other));
  };
  const [before, after] = [nearest(log.slice(0, at).reverse()).reverse(), nearest(log.slice(at + 1))];
  // An agent's proposal or question is at the end of its turn, and that is what the next turn answers.
  const end = ({ text }: Evidence): Span => ({ start: text.length - CHARS.neighbour, end: text.length });
  const start: Span = { start: 0, end: CHARS.neighbour };
  return [
    ...before.map((other) => pieceOf(other, other.speaker === 'agent' ? end(other) : start)),
    pieceOf(turn, { start: 0, end: 0 }),
    ...after.map((other) => pieceOf(other, start)),
  ];
}

/** What a person needs to judge the words at `span` of a turn: the turns around them, or the commit and the code. */
export function contextOf(turn: Evidence, span: Span, shown: Evidence[]): ContextTurn[] {
  const wide = { start: span.start - CHARS.besideQuote, end: span.end + CHARS.besideQuote };
  if (turn.commit === undefined) {
    const around = turn.around ?? neighboursOf(turn, shown);
    return around.map((other) => (other.turn === turn.id ? pieceOf(turn, wide) : other));
  }
  const isMessage = ({ commit, source, file }: Evidence): boolean =>
    commit === turn.commit && source === 'prose' && file === '';
  const message = isMessage(turn) ? undefined : shown.find(isMessage);
  return [...(message ? [pieceOf(message, { start: 0, end: CHARS.neighbour })] : []), codeOf(turn, wide)];
}

/** Gives a quote that was stored without its context what `turns` show of it. */
export function withContext(quote: Quote, turns: Evidence[]): Quote {
  const turn = turns.find(({ id }) => id === quote.turn);
  const [span] = turn && !quote.context ? findAll(turn.text, quote.text) : [];
  return turn && span ? { ...quote, context: contextOf(turn, span, turns) } : quote;
}

/** Code is cut between lines, so that they can be numbered. */
function codeOf(excerpt: Evidence, { start, end }: Span): ContextTurn {
  const { text, line, source } = excerpt;
  const first = start > 0 ? text.indexOf('\n', start) + 1 : 0;
  const last = end < text.length ? text.lastIndexOf('\n', end) : text.length;
  const isCutInLine = first > start + CHARS.besideQuote || last < end - CHARS.besideQuote || (start > 0 && first === 0);
  const from = isCutInLine ? Math.max(0, start) : first;
  const piece = pieceOf({ ...excerpt, call: undefined }, { start, end });
  return {
    ...piece,
    text: isCutInLine ? piece.text : text.slice(first, last),
    line: line > 0 && source !== 'git' ? line + lineNumber(text, from) - 1 : line,
  };
}

function pieceOf(turn: Evidence, { start, end }: Span): ContextTurn {
  const { id, speaker, file, line, time, call, text } = turn;
  const source = sourceOf(turn);
  const words = text.slice(Math.max(0, start), end).replace(/\p{Cs}/gu, '');
  return {
    turn: id,
    speaker,
    ...(source !== speaker && { source }),
    file,
    line,
    time,
    ...(call && { call: call.slice(0, CHARS.call).replace(/\p{Cs}/gu, '') }),
    text: `${start > 0 ? '…' : ''}${words}${end < text.length ? '…' : ''}`,
  };
}
