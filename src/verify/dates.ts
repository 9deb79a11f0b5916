import { DAY_MS } from '../text/durations.ts';
import { once } from '../text/once.ts';
import type { Fact } from './facts.ts';

const LOCALES = ['en', 'fr', 'de', 'es'];

function names(options: Intl.DateTimeFormatOptions, dates: number[]): [string, number][] {
  return LOCALES.flatMap((locale) => {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: 'UTC' });
    return dates.map((date, i): [string, number] => [format.format(date).toLowerCase().replace('.', ''), i]);
  });
}

const EACH_MONTH = Array.from({ length: 12 }, (_, i) => Date.UTC(2000, i));
const SUNDAY_TO_SATURDAY = Array.from({ length: 7 }, (_, i) => Date.UTC(2000, 0, 2 + i));
const months = once(() => new Map([...names({ month: 'long' }, EACH_MONTH), ...names({ month: 'short' }, EACH_MONTH)]));
const weekdays = once(() => new Map(names({ weekday: 'long' }, SUNDAY_TO_SATURDAY)));
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th|er|\\.)?';
const spellings = once(() => {
  const month = `(?<name>${[...months().keys()].sort((a, b) => b.length - a.length).join('|')})\\.?`;
  return [
    '(?<year>\\d{4})-(?<month>\\d\\d)(?:-(?<day>\\d\\d)(?:T(?=\\d)[\\d:.]+Z?)?)?',
    '(?<day>\\d\\d?)[/.](?<month>\\d\\d?)[/.](?<year>\\d{4})',
    '(?<month>\\d\\d?)/(?<day>\\d\\d?)/(?<year>\\d{4})',
    `${DAY} (?:of |de )?${month}(?:,? (?<year>\\d{4}))?`,
    `${month} ${DAY}(?:,? (?<year>\\d{4}))?`,
    `(?<!(?<![\\d.])\\d\\d?(?:st|nd|rd|th|er|\\.)? (?:of |de )?)${month} (?<year>\\d{4})`,
  ].map((source) => new RegExp(`(?<![\\p{L}\\d-])${source}(?![\\p{L}\\d-])`, 'giu'));
});

/** Words that name an exact day, with its offset in days from when they were said. */
const NAMED_DAYS: [RegExp, number][] = [
  [/\b(?:day before yesterday|avant-hier)\b/i, -2],
  [/(?<!day before |avant-)\b(?:yesterday|last night|hier|gestern|ayer)\b/i, -1],
  [/\b(?:today|tonight|now|this (?:morning|afternoon|evening)|aujourd|ce (?:matin|soir)|maintenant|heute|hoy)\b/i, 0],
  [/(?<!day after |après-)\b(?:tomorrow|demain|morgen|mañana)\b/i, 1],
  [/\b(?:day after tomorrow|après-demain)\b/i, 2],
];
/** Words for a period, with the most days that the date can be from when they were said. */
const PERIODS: [RegExp, number][] = [
  [
    /\b(?:days?|week(?:s|-?end)?|fortnight|jours?|semaines?|tagen?|wochen?|días?|semanas?)\b|\bthe \d\d?(?:st|nd|rd|th)\b/i,
    62,
  ],
  [/\b(?:months?|quarter|years?|mois|trimestre|ans?\s+dernier|années?|monat\w*|jahr\w*|mes(?:es)?|años?)\b/i, 400],
];

interface Source {
  text: string;
  time?: string | undefined;
  quote?: string;
}

interface WrittenDate {
  year: number | undefined;
  month: number;
  day: number | undefined;
}

/**
 * The text without the dates that a source gives or that can be computed from when it was said.
 * What remains has to be found in the evidence like any other number.
 */
export function withoutDerivedDates(text: string, sources: Source[]): string {
  const isDerived = (date: WrittenDate): boolean =>
    sources.some((source) => isGiven(date, source) || isComputed(date, source));
  return spellings().reduce(
    (rest, spelling) => rest.replace(spelling, (written, ...args) => (isDerived(toDate(args.at(-1))) ? ' ' : written)),
    text,
  );
}

/** Treats each date with a year as one fact, because its numbers could each occur in the evidence by chance. */
export function fullDatesIn(text: string): Fact[] {
  return datesIn(text)
    .filter(({ date }) => date.year && date.month >= 0 && date.month < 12)
    .map(({ written }) => ({ kind: 'code', text: written }));
}

function datesIn(text: string): { written: string; date: WrittenDate }[] {
  return spellings().flatMap((spelling) =>
    Array.from(text.matchAll(spelling), (match) => ({ written: match[0], date: toDate(match.groups ?? {}) })),
  );
}

function toDate({ year, month, name, day }: Record<string, string | undefined>): WrittenDate {
  return {
    year: year ? Number(year) : undefined,
    month: name ? (months().get(name.toLowerCase()) ?? 0) : Number(month) - 1,
    day: day ? Number(day) : undefined,
  };
}

function isGiven({ year, month, day }: WrittenDate, { text, time }: Source): boolean {
  return datesIn(text).some(({ date: said }) => {
    const sameYear = !year || (said.year ? year === said.year : Math.abs(year - Number(time?.slice(0, 4))) <= 1);
    return said.month === month && sameYear && (!day || day === said.day);
  });
}

function isComputed({ year, month, day }: WrittenDate, { text, time, quote = text }: Source): boolean {
  if (time === undefined) return false;
  const said = new Date(time.slice(0, 10));
  const nearestYear = said.getUTCFullYear() + Math.round((said.getUTCMonth() - month) / 12);
  const date = new Date(Date.UTC(year ?? nearestYear, month, day ?? 15));
  if (date.getUTCMonth() !== month) return false;
  const days = Math.round((date.getTime() - said.getTime()) / DAY_MS);
  const words = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const reach = Math.max(0, ...PERIODS.map(([period, most]) => (period.test(text) ? most : 0)));
  if (!day) return Math.abs(days) <= (words.some((word) => months().get(word) === month) ? 400 : reach + 17);

  const named = (source: string): number[] => NAMED_DAYS.flatMap(([name, away]) => (name.test(source) ? away : []));
  if (named(text).includes(days)) return true;
  // "We migrated yesterday" did not happen on the day that it was said.
  if (days === 0) return named(quote).length === 0;
  const isNamedWeekday = words.some((word) => weekdays().get(word) === date.getUTCDay());
  return Math.abs(days) <= (isNamedWeekday ? Math.max(reach, 14) : reach);
}
