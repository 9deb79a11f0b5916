const DAY_MS = 86_400_000;

const MONTHS = new Map(
  ['en', 'fr', 'de', 'es'].flatMap((locale) =>
    (['long', 'short'] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(locale, { month, timeZone: 'UTC' });
      return Array.from({ length: 12 }, (_, i): [string, number] => [
        format.format(Date.UTC(2000, i)).toLowerCase().replace('.', ''),
        i,
      ]);
    }),
  ),
);
const MONTH = `(?<name>${[...MONTHS.keys()].sort((a, b) => b.length - a.length).join('|')})\\.?`;
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th|er|\\.)?';
const SPELLINGS = [
  '(?<year>\\d{4})-(?<month>\\d\\d)(?:-(?<day>\\d\\d))?',
  `${DAY} ${MONTH}(?:,? (?<year>\\d{4}))?`,
  `${MONTH} ${DAY}(?:,? (?<year>\\d{4}))?`,
  `${MONTH} (?<year>\\d{4})`,
].map((source) => new RegExp(`(?<![\\p{L}\\d-])${source}(?![\\p{L}\\d-])`, 'giu'));

/** Words that fix a day exactly, by its distance from the day they were said. */
const NAMED_DAYS: [RegExp, number][] = [
  [/\b(?:yesterday|last night|hier|gestern|ayer)\b/i, -1],
  [/\b(?:tomorrow|demain|morgen|mañana)\b/i, 1],
];
const OTHER_TIME_WORDS =
  /\b(?:ago|before|after|last (?!night)|next|weeks?|months?|days?|\w{3,6}day(?<!yesterday|today)|avant|après|semaines?|mois|jours?)\b/i;

/**
 * The text without the dates that a turn gives or that can be computed from when it was said.
 * What remains has to be found in the evidence like any other number.
 */
export function withoutDerivedDates(text: string, turns: { text: string; time?: string | undefined }[]): string {
  return SPELLINGS.reduce(
    (rest, spelling) =>
      rest.replace(spelling, (written, ...args) => (turns.some((turn) => follows(args.at(-1), turn)) ? ' ' : written)),
    text,
  );
}

type DateParts = Partial<Record<'year' | 'month' | 'name' | 'day', string>>;

function follows({ year, month, name, day }: DateParts, turn: { text: string; time?: string | undefined }): boolean {
  const monthIndex = name === undefined ? Number(month) - 1 : (MONTHS.get(name.toLowerCase()) ?? 0);
  const respelled = SPELLINGS.flatMap((spelling) => [...turn.text.matchAll(spelling)]).some(({ groups = {} }) => {
    const said = groups.name === undefined ? Number(groups.month) - 1 : MONTHS.get(groups.name.toLowerCase());
    const sameYear =
      !year || year === groups.year || (!groups.year && Math.abs(Number(year) - Number(turn.time?.slice(0, 4))) <= 1);
    return said === monthIndex && sameYear && (!day || Number(day) === Number(groups.day));
  });
  if (respelled || turn.time === undefined) return respelled;

  const date = Date.UTC(Number(year ?? turn.time.slice(0, 4)), monthIndex, Number(day ?? 15));
  const days = Math.round((date - Date.parse(turn.time.slice(0, 10))) / DAY_MS);
  if (day === undefined) return Math.abs(days) <= 380;
  if (days === 0 || OTHER_TIME_WORDS.test(turn.text)) return Math.abs(days) <= 35;
  const named = NAMED_DAYS.filter(([words]) => words.test(turn.text));
  return named.length > 0 ? named.some(([, distance]) => distance === days) : Math.abs(days) <= 7;
}
