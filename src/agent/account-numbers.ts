import { REDACTED } from '../text/redaction-mark.ts';

/** Matches a card number, unbroken or in its printed groups, unless it is part of a longer number or id. */
const CARD =
  /(?<![A-Za-z\d]|\d[-._/])(?:\d{13,19}|\d{4}([ \u00a0.-])(?:\d{6}\1\d{4,5}|\d{4}\1\d{4}\1\d{4}))(?!\w|[.-]\d)/g;
/** One number in ten passes Luhn's check, so it must also have a card network's prefix and length. */
const ISSUED =
  /^(?:4\d{15}(?:\d{3})?|(?:5[0-8]|2[2-7]|35|6\d)\d{14}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11}|6[25]\d{15,17})$/;
const OTHER_LABEL =
  /\b(?:order|invoice|tracking|ticket|shipment|parcel|serial|imei|sku|timestamp|commande|facture)(?:[ _-]?(?:number|no|id|ref|reference|is|was)\b\.?){0,2}s?[\s:#=*`"'/_-]{0,6}$/i;
const IBAN = /(?<![A-Za-z\d])[A-Z]{2}\d\d(?:[A-Z\d]{11,30}|(?:[ \u00a0-][A-Z\d]{1,4}){3,8})(?![A-Za-z\d])/gi;
const SHORTEST_IBAN = 15;
const BANK_LABEL = String.raw`(?:bank|checking|savings)[ _]account|(?:account|acct\.?|a/c|routing|aba|card)[ _]?(?:number|num|no\b\.?|#)|routing|sort[ _]code|num[ée]ro de compte|kontonummer`;
const LABELLED = new RegExp(
  String.raw`(\b(?<!(?:customer|loyalty|member|membership|rewards|gift|store|aws)[ _])(?:${BANK_LABEL})(?:[ _]number)?(?: is| est)?[\s:#=*|\x60"']{0,8})(?!\d{4}-\d\d-\d\d\b)\d(?:[ -]?\d){5,19}(?!\w)`,
  'gi',
);

/** Redacts card numbers, IBANs and labelled bank numbers. Line numbers do not change. */
export function maskAccountNumbers(text: string): string {
  return text
    .replace(IBAN, maskIban)
    .replace(CARD, (number: string, _separator: string, at: number, whole: string) =>
      isCard(number.replace(/\D/g, '')) && !OTHER_LABEL.test(whole.slice(Math.max(0, at - 40), at)) ? REDACTED : number,
    )
    .replace(LABELLED, `$1${REDACTED}`);
}

function isCard(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, i) => {
    const value = Number(digit) * (1 + (i % 2));
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return ISSUED.test(digits) && sum % 10 === 0;
}

/** Short words after an IBAN look like more of its groups, so each shorter reading is tried too. */
function maskIban(candidate: string): string {
  for (let number = candidate; number.length >= SHORTEST_IBAN; number = number.replace(/\W?\w+$/, '')) {
    if (isIban(number.replace(/\W/g, ''))) return REDACTED + candidate.slice(number.length);
  }
  return candidate;
}

function isIban(code: string): boolean {
  // Hashes and prose can look like an IBAN too, and one in 97 of them passes the checksum.
  const isPlausible = code.length >= SHORTEST_IBAN && /\d{7}/.test(code) && !/^[a-f\d]{4,}[a-f][a-f\d]*$/.test(code);
  const digits = [...code.slice(4), ...code.slice(0, 4)].map((character) => Number.parseInt(character, 36)).join('');
  return isPlausible && BigInt(digits) % 97n === 1n;
}
