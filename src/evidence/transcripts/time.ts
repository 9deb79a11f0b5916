/** The fast path for the usual ISO form. Days 29 to 31 may not exist in a month, so they are parsed in full. */
const CANONICAL = /^20\d\d-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])T(?:[01]\d|2[0-3])(?::[0-5]\d){2}\.\d{3}Z$/;
const EPOCH = /^\d{9,19}(?:\.\d+)?$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)/i;
const YEAR_FIRST =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\s*(\d\d?):(\d\d(?::\d\d(?:[.,]\d+)?)?)\s*([AP]M)?)?\s*(?:Z|UTC|GMT)?\s*([+-]\d\d(?::?\d\d)?)?$/i;
const NAMES_MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\b\d{4}\b/i;
const HAS_ZONE = /\b(?:GMT|UTC|[ECMP][SD]T)\b|:\d\d(?:\s*[AP]M)?\s*(?:Z\b|[+-]\d\d)/i;
/** Longer text is not parsed: the patterns would backtrack for minutes on a few kilobytes of spaces. */
const LONGEST_TIME = 100;

/**
 * A timestamp as ISO 8601 in UTC. One without a zone is taken as UTC, so that every machine reads it alike.
 * `01/02/2026` could be either month, and gives nothing.
 */
export function parseTime(value: unknown): string | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  if (typeof value === 'string' && CANONICAL.test(value)) return value;
  const time = new Date(toMilliseconds(String(value).trim()));
  return time.getUTCFullYear() > 1970 && time.getUTCFullYear() < 2200 ? time.toISOString() : undefined;
}

function toMilliseconds(text: string): number {
  if (text.length > LONGEST_TIME) return Number.NaN;
  if (EPOCH.test(text)) return fromEpoch(Number(text));
  const [, year, month = '', day = '', hour = '0', rest = '00', half, zone = 'Z'] =
    YEAR_FIRST.exec(text.replace(COMPACT, '$1-$2-$3T$4:$5:$6')) ?? [];
  if (year) {
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : hour;
    const offset = zone.length === 3 ? `${zone}:00` : zone;
    return Date.parse(
      `${year}-${twoDigits(month)}-${twoDigits(day)}T${twoDigits(hours)}:${rest.replace(',', '.')}${offset}`,
    );
  }
  if (!NAMES_MONTH.test(text)) return Number.NaN;
  const plain = text.replace(/(?<=\d)(?:st|nd|rd|th)\b| at(?= )/g, '');
  return Date.parse(HAS_ZONE.test(plain) ? plain : `${plain} UTC`);
}

/** Accepts seconds, milliseconds, microseconds or nanoseconds. Only one unit gives a plausible date. */
function fromEpoch(count: number): number {
  if (count < 1e11) return count * 1000;
  return count < 1e14 ? count : count / (count < 1e17 ? 1e3 : 1e6);
}

function twoDigits(value: string | number): string {
  return String(value).padStart(2, '0');
}
