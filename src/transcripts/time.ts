const CANONICAL = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\s*(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?))?\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;
const HAS_ZONE = /(?:GMT|UTC|Z|[+-]\d\d:?\d\d)(?:\s*\(.*\))?$/i;

/**
 * A timestamp as ISO 8601 in UTC. One without a zone is taken as UTC, so that every machine reads it alike.
 * `01/02/2026` could be either month, and gives nothing.
 */
export function parseTime(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value).trim();
  if (CANONICAL.test(text)) return text;
  const time = new Date(toMilliseconds(text));
  return time.getUTCFullYear() > 1970 && time.getUTCFullYear() < 10_000 ? time.toISOString() : undefined;
}

function toMilliseconds(text: string): number {
  if (/^\d{9,13}(?:\.\d+)?$/.test(text)) return Number(text) * (Number(text) < 1e11 ? 1000 : 1);
  const [, year, month = '', day = '', clock = '00:00', zone = 'Z'] = YEAR_FIRST.exec(text) ?? [];
  if (year) {
    const offset = /^[+-]\d\d$/.test(zone) ? `${zone}:00` : zone.toUpperCase().replace('UTC', 'Z');
    const time = clock.replace(/^\d:/, '0$&').replace(',', '.');
    return Date.parse(`${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}T${time}${offset}`);
  }
  const namesMonth = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\b\d{4}\b/i.test(text);
  return namesMonth ? Date.parse(HAS_ZONE.test(text) ? text : `${text} UTC`) : Number.NaN;
}
