const UNIT_DAYS: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };
/** A bare `m` means minutes elsewhere in the config, so it is not taken for months. */
const TTL = /^([1-9]\d{0,4})(?:\s*(d(?:ays?)?|w(?:(?:ee)?ks?)?|mo(?:nth)?s?|y(?:(?:ea)?rs?)?))$/;

export const TTL_FORM = 'a time with its unit, such as 180d, 26w, 6mo or 1y, or false';

/** Returns a number of days, `false` if expiry is turned off, or `undefined` if the text is invalid. */
export function parseTtl(typed: string): number | false | undefined {
  const text = typed.trim().toLowerCase();
  if (/^(?:false|no|off|none|never)$/.test(text)) return false;
  const [, n, unit] = TTL.exec(text) ?? [];
  return unit ? Number(n) * (UNIT_DAYS[unit.charAt(0)] ?? 1) : undefined;
}
