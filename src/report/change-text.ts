import type { Quote } from '../evidence/quotes.ts';
import { kindOf } from '../passes/all.ts';
import type { Part } from '../state/finding.ts';
import type { Change, HeldChange, Read } from '../state/runs.ts';
import { groupBy } from '../text/lists.ts';
import { clip, count, oneLine } from '../text/wording.ts';
import { contextLines } from './context-text.ts';
import { diffLines } from './diff-text.ts';
import { leftOutLines } from './left-out.ts';
import { minute, type Paint, safe, shortPath, type View } from './terminal.ts';

const BRIEF_QUOTES = 6;

const BRIEF_PARTS = 3;

const BRIEF_SESSIONS = 3;

/** By default, quotes are shown with their context unless `brief` is set. */
type Detail = { brief: boolean; withContext?: boolean };

export function titleOf(change: Change): string {
  return kindOf(change).title ?? change.rule;
}

/**
 * A change with its diff, its evidence and the sessions that were misled. Set `stored` if the change has an id that
 * commands accept, and `rejected` if a person rejected it.
 */
export function changeLines(
  change: Change | HeldChange,
  { paint, target }: View,
  options: Detail & { stored: boolean; rejected?: boolean },
): string[] {
  const isHeld = 'reason' in change;
  const outcome = options.rejected ? 'Rejected' : 'Held';
  const title = isHeld ? paint.yellow(`${outcome}: ${titleOf(change).toLowerCase()}`) : paint.cyan(titleOf(change));
  const remarks = [
    options.stored && change.id,
    change.undoneBy !== undefined && `undone by run ${change.undoneBy}`,
    change.restoredBy && `brought back by ${change.restoredBy}`,
  ]
    .filter(Boolean)
    .join(', ');
  // All that a folded note said is in a topic's diff, or is listed as left out.
  const shown = change.diffs.filter(({ kind }) => !change.leftOut || kind !== 'deleted');
  // A held change with parts is decided by those, and its diff would only repeat them.
  const parts = isHeld ? change.parts : undefined;
  const diffs = parts ? [] : shown;
  const diff = diffLines(diffs, paint, { brief: options.brief && !kindOf(change).showsWholeDiff, named: change.note });
  const body = [
    safe(change.message),
    ...leftOutLines(change, paint, options.brief),
    ...partsLines(parts ?? [], paint, options.brief),
    ...diff.lines,
    ...(diff.cut && options.stored && !isHeld ? [paint.dim(`All of it: memdream log ${target} ${change.id}`)] : []),
    ...evidenceLines(change.evidence, paint, options),
    ...misledLines(change.misled ?? [], paint, options.brief),
    ...(isHeld && !options.rejected ? [paint.yellow(`Not applied: ${safe(change.reason)}.`)] : []),
  ];
  const heading = `${paint.bold(title)}  ${safe(change.note)}:${change.line}${remarks && paint.dim(`  (${remarks})`)}`;
  return [heading, ...body.map((line) => `  ${line}`)];
}

export function partLines({ id = '', text, why }: Part, paint: Paint): string[] {
  return [paint.bold(id), ...text.split(/\r?\n/).map((line) => `  ${safe(line)}`), paint.dim(`  ${safe(why)}`)];
}

function partsLines(parts: Part[], paint: Paint, brief: boolean): string[] {
  const shown = brief ? parts.slice(0, BRIEF_PARTS) : parts;
  const more = parts.length - shown.length;
  return [
    ...shown.flatMap((part) => partLines(part, paint)),
    ...(more > 0 ? [paint.dim(`… and ${count(more, 'more part')}`)] : []),
  ];
}

/** Quotes from one turn share one attribution. */
export function quoteLines(quotes: Quote[], paint: Paint, withContext = false): string[] {
  return [...groupBy(quotes, attribution)].flatMap(([source, group]) => [
    ...group.map(({ text }) => `“${paint.italic(safe(oneLine(text)))}”`),
    paint.dim(`  ${source}`),
    ...(withContext ? contextLines(group, paint).map((line) => `  ${line}`) : []),
  ]);
}

/** Who or what a quote is from, and where it stands, if it is from the repository. */
export function repoOrigin({ source, file, line, commit, time }: Quote): { kind: string; place: string } | undefined {
  if (commit === undefined) return undefined;
  const prose = file ? 'comment or document' : 'commit message';
  const kind = source === 'code' ? 'code' : source === 'git' ? 'git history' : prose;
  const parts = [line > 0 && `${file}:${line}`, `commit ${commit.slice(0, 7)}`, time?.slice(0, 10)];
  return { kind, place: parts.filter(Boolean).join(', ') };
}

function attribution(quote: Quote): string {
  const { speaker, time, file, line } = quote;
  const origin = repoOrigin(quote);
  if (origin) return `${origin.kind}, ${safe(origin.place)}`;
  return `${speaker}, ${time ? minute(time) : 'date unknown'}, ${safe(shortPath(file))}:${line}`;
}

function evidenceLines(evidence: Quote[], paint: Paint, { brief, withContext = !brief }: Detail): string[] {
  const shown = brief ? evidence.slice(0, BRIEF_QUOTES) : evidence;
  const more = evidence.length - shown.length;
  return [
    ...quoteLines(shown, paint, withContext),
    ...(more > 0 ? [paint.dim(`… and ${count(more, 'more quote')}`)] : []),
  ];
}

function misledLines(misled: Read[], paint: Paint, brief: boolean): string[] {
  if (misled.length === 0) return [];
  const harm = paint.red(`Misled ${count(misled.length, 'session')}`);
  if (brief) return [`${harm}: ${safe(sessionList(misled))}`];
  return [
    `${harm}, which read it while it was wrong:`,
    ...misled.map(({ session, time }) => `  ${time ? minute(time) : 'date unknown'}  ${safe(session)}`),
  ];
}

/** Lists the latest few sessions, with shortened ids. */
export function sessionList(reads: Read[]): string {
  const named = reads.slice(-BRIEF_SESSIONS).map(({ session, time }) => {
    const id = /^[\da-f]{8}(?=-[\da-f-]{27}$)/i.exec(session)?.[0] ?? clip(session, 40);
    return time ? `${id} (${time.slice(0, 10)})` : id;
  });
  return named.join(', ') + (reads.length > named.length ? ` and ${reads.length - named.length} earlier` : '');
}
