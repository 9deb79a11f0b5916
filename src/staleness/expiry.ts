import { parseTime } from '../evidence/transcripts/time.ts';
import { field } from '../memory/header.ts';
import type { Note } from '../memory/note.ts';
import { DAY_MS } from '../text/durations.ts';

/** `end` is the first moment at which the note no longer holds. */
type Expiry = { day: string; end: number } | 'never' | 'unclear';

const NEVER = /^(?:never|no|none|false|null|n\/a|~|-|9999\b.*)$/i;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})\b/;
const COMPACT_DAY = /^(\d{4})(\d\d)(\d\d)$/;

/** Reads a note's `expires:` as people type it. A date with no time holds throughout that day, in UTC. */
export function expiryOf(typed: string): Expiry {
  const text = typed.replace(/\s+[#(].*/, '').trim();
  if (NEVER.test(text)) return 'never';
  const spelled = text.replace(COMPACT_DAY, '$1-$2-$3').replace(YEAR_LAST, yearFirst);
  const time = parseTime(spelled);
  if (time === undefined) return 'unclear';
  const day = time.slice(0, 10);
  if (/\d:\d\d|T\d{4}|^\d{9,}$/.test(spelled)) return { day, end: Date.parse(time) };
  // The parser reads "November 2026" as the 1st and February 30 as March 2, so check the day against what was typed.
  const numbers = spelled.match(/\d+/g)?.map(Number) ?? [];
  const typedDay = /^\d{4}/.test(spelled) ? numbers.at(-1) : numbers[0];
  return typedDay === Number(day.slice(8)) ? { day, end: Date.parse(day) + DAY_MS } : 'unclear';
}

/** Whether a note's own `expires:` has passed, or cannot be read. No confirmation changes that. */
export function isPastItsDate({ header }: Note): boolean {
  const expiry = expiryOf(field(header, 'expires') ?? 'never');
  return expiry === 'unclear' || (expiry !== 'never' && expiry.end <= Date.now());
}

/** Reorders a date that ends in its year, but only if the day and the month cannot be confused. */
function yearFirst(whole: string, a: string, _: string, b: string, year: string): string {
  const [month, day] = [Number(a), Number(b)].sort((x, y) => x - y) as [number, number];
  return day > 12 || day === month ? `${year}-${month}-${day}` : whole;
}
