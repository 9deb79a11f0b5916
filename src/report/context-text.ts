import type { ContextTurn } from '../evidence/context.ts';
import { sourceOf } from '../evidence/evidence.ts';
import type { Quote } from '../evidence/quotes.ts';
import { oneLine } from '../text/wording.ts';
import { minute, type Paint, safe } from './terminal.ts';

/** One turn or excerpt of a quote's context, as any front end shows it. */
export interface ContextRow {
  label: string;
  text: string;
  /** The row holds the quoted words. */
  isQuoted: boolean;
  isCode: boolean;
}

/** No rows if no context was kept, or if it says no more than the quote does. */
export function contextRows({ context = [], turn, text, commit }: Quote): ContextRow[] {
  if (context.length === 1 && oneLine(context[0]?.text ?? '') === text) return [];
  return context.map((piece) => ({
    label: commit === undefined ? turnLabel(piece) : repoLabel(piece, commit),
    text: piece.text,
    isQuoted: piece.turn === turn,
    isCode: piece.speaker === 'tool',
  }));
}

/** The contexts of quotes that share an attribution. Two quotes from one passage show it once. */
export function contextLines(quotes: Quote[], paint: Paint): string[] {
  const contexts = new Map(quotes.map(contextRows).map((rows) => [JSON.stringify(rows), rows]));
  return [...contexts.values()].flat().flatMap(({ label, text, isQuoted }) => {
    const bar = isQuoted ? '>' : paint.dim('|');
    const lines = text.split(/\r?\n/).filter((line) => line.trim() !== '');
    return [`${bar} ${paint.dim(safe(label))}`, ...lines.map((line) => `${bar}   ${safe(line)}`)];
  });
}

function turnLabel(piece: ContextTurn): string {
  const who = sourceOf(piece) === 'fetched' ? 'outside text' : piece.speaker;
  return [who, piece.time && minute(piece.time), piece.call].filter(Boolean).join(', ');
}

function repoLabel({ source, file, line }: ContextTurn, commit: string): string {
  const name = `commit ${commit.slice(0, 7)}`;
  if (source === 'git') return line > 0 ? `${file}, as ${name} changed it` : `what git shows of ${name}`;
  return file ? `${file}, from line ${line}` : `the message of ${name}`;
}
