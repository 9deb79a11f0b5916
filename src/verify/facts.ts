/** The parts of a text that code can check word for word. */
export interface Fact {
  kind: 'url' | 'code' | 'path' | 'number';
  text: string;
}

const PATTERNS: [Fact['kind'], RegExp][] = [
  ['url', /\b[a-z][a-z\d+]*:\/\/[^\s<>`"')\]]*[^\s<>`"')\].,;:!?]/gi],
  ['code', /```.*\n([\s\S]*?)```|`([^`\n]+)`/g],
  ['path', /(?<=\[\[)[^\]|#\\]+/g],
  // Matches rooted paths, paths with two or more slashes, and dotted names, but not "and/or" or "e.g.".
  [
    'path',
    /(?<![\w/.~-])(?:[~.]{0,2}(?:\/[\w.@-]*\w)+|[\w.-]+(?:\/[\w.@-]*\w){2,}|[\w@/-]*\w\w(?:\.[\w-]+)*\.[a-z]\w+)/gi,
  ],
];
const NUMBER = /\d{1,3}(?:[, _'\u00a0\u202f]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+){2,}|\d+(?:[.,]\d+)?/g;
const SCALED = /(\d+(?:\.\d+)?) ?(k|m|million|thousand)\b/g;
const NUMBER_WORDS = [
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty',
  'zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept dix-huit dix-neuf vingt',
].map((words) => words.split(' '));
const TENS = [
  'thirty forty fifty sixty seventy eighty ninety hundred',
  'trente quarante cinquante soixante soixante-dix quatre-vingts quatre-vingt-dix cent',
].map((words) => words.split(' '));
const MAX_SWAPPED_WORDS = 2;

export function factsIn(text: string): Fact[] {
  const facts = PATTERNS.flatMap(([kind, pattern]) =>
    Array.from(text.matchAll(pattern), (match) => ({ kind, text: (match[1] ?? match[2] ?? match[0]).trim() })),
  );
  // List numbers and the zeros of a full hour, as in 9:00, are not facts.
  const unnumbered = text.replace(/^[ \t]*\d+[.)] |(?<=\d[:h])00\b/gm, '');
  return [...facts, ...(unnumbered.match(NUMBER) ?? []).map((match): Fact => ({ kind: 'number', text: match }))];
}

/**
 * If `fact` is a small change to one in `old`, returns only the changed numbers or words. A user says "port 4000" or
 * "use pnpm", so the evidence rarely spells out `http://localhost:4000` or `pnpm test`.
 */
export function alteredParts(fact: Fact, old: Fact[]): Fact[] | undefined {
  if (fact.kind === 'number') return undefined;
  const shape = (text: string): string => text.replace(NUMBER, '0');
  const words = fact.text.split(/\s+/);
  for (const { kind, text } of old) {
    if (kind !== fact.kind) continue;
    if (shape(text) === shape(fact.text)) {
      const numbers = text.match(NUMBER) ?? [];
      return (fact.text.match(NUMBER) ?? [])
        .filter((n, i) => n !== numbers[i])
        .map((n) => ({ kind: 'number', text: n }));
    }
    const added = words.filter((word) => !text.split(/\s+/).includes(word));
    const isSmall = added.length <= Math.min(MAX_SWAPPED_WORDS, words.length / 2);
    if (isSmall && added.every((word) => /\w/.test(word))) return added.map((word) => ({ kind: 'code', text: word }));
  }
  return undefined;
}

/** Returns a test for whether the sources contain a fact, ignoring backticks, case and number formatting. */
export function knownFrom(sources: string[]): (fact: Fact) => boolean {
  const text = flatten(sources.join('\n'));
  const numbers = numbersIn(text);
  return (fact) => {
    if (fact.kind === 'number') return readings(fact.text).some((value) => numbers.has(value));
    const wanted = flatten(fact.text);
    for (let at = text.indexOf(wanted); at !== -1; at = text.indexOf(wanted, at + 1)) {
      const [before, after] = [text.charAt(at - 1), text.charAt(at + wanted.length)];
      if (!cutsWord(before, wanted.charAt(0)) && !cutsWord(wanted.slice(-1), after)) return true;
    }
    return false;
  };
}

function cutsWord(before: string, after: string): boolean {
  return /\w/.test(before) && /\w/.test(after);
}

function flatten(text: string): string {
  return text
    .replaceAll('`', '')
    .replace(/[ \t\r\n]+/g, ' ')
    .toLowerCase();
}

/** `1,500` is fifteen hundred in English and one and a half in French. */
function readings(written: string): string[] {
  const canonical = (text: string): string => text.replace(/^0+(?=\d)/, '').replace(/^(\d+)\.0+$/, '$1');
  return [written.replace(/[, _'\u00a0\u202f](?=\d{3}(?!\d))/g, ''), written.replace(',', '.')].map(canonical);
}

function numbersIn(text: string): Set<string> {
  const numbers = new Set<string>();
  for (const written of text.match(NUMBER) ?? []) {
    // `17.2.1` also gives 17.2 and 17; `4,12` may be two coordinates.
    const parts = written.includes('.')
      ? written.split('.').map((_, i, all) => all.slice(0, i + 1).join('.'))
      : written.split(/\D/);
    for (const value of [written, ...parts].flatMap(readings)) numbers.add(value);
    if (/^\d+000$/.test(written)) numbers.add(written.slice(0, -3));
  }
  for (const [, value, scale] of text.matchAll(SCALED))
    numbers.add(String(Number(value) * (scale?.startsWith('m') ? 1e6 : 1e3)));
  for (const word of new Set(text.match(/[\p{L}-]+/gu))) {
    const value = wordValue(word) ?? word.split('-').reduce((sum, part) => sum + (wordValue(part) ?? Number.NaN), 0);
    if (value >= 0) numbers.add(String(value));
  }
  return numbers;
}

function wordValue(word: string): number | undefined {
  const small = NUMBER_WORDS.find((words) => words.includes(word))?.indexOf(word);
  const tens = TENS.find((words) => words.includes(word))?.indexOf(word);
  return tens === undefined ? small : 30 + 10 * tens;
}
