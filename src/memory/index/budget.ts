export interface IndexSize {
  lines: number;
  bytes: number;
}

const UNITS = ['lines', 'bytes', 'characters'] as const;
type Unit = (typeof UNITS)[number];

/** How much of an index loads. A unit that is absent has no limit. */
export type IndexBudget = { [unit in Unit]?: number | undefined };

/** An index beside its budget. The optional fields are absent under Claude Code's layout. */
export interface IndexUse extends IndexSize {
  characters?: number;
  path?: string;
  budget?: IndexBudget;
}

export interface Gauge {
  unit: Unit;
  used: number;
  limit: number;
}

/** What Claude Code loads at the start of a session. The rest is dropped without a word. */
export const INDEX_BUDGET: IndexBudget = { lines: 200, bytes: 25_000 };

export function measure(text: string): IndexSize {
  const lines = text.split('\n');
  return { lines: lines.length - (lines.at(-1) === '' ? 1 : 0), bytes: Buffer.byteLength(text) };
}

/** Characters are UTF-16 units, which is how a harness in JavaScript counts them, and never fewer than any other does. */
export function usageOf(text: string, budget: IndexBudget): IndexUse {
  return { ...measure(text), characters: text.length, budget };
}

/** One for each unit that has a limit. */
export function gaugesOf({ budget = INDEX_BUDGET, ...size }: IndexUse): Gauge[] {
  return UNITS.flatMap((unit) => {
    const limit = budget[unit];
    return limit === undefined ? [] : { unit, used: size[unit] ?? 0, limit };
  });
}

export function isOver(use: IndexUse): boolean {
  return gaugesOf(use).some(({ used, limit }) => used > limit);
}

export function fits(text: string, budget: IndexBudget): boolean {
  return !isOver(usageOf(text, budget));
}

/** An index that must shrink goes to 80% of the budget, so that tomorrow's entries load too. `kept` stays free as well. */
export function roomIn(budget: IndexBudget, kept: Record<Unit, number>): IndexBudget {
  return Object.fromEntries(
    gaugesOf(usageOf('', budget)).map(({ unit, limit }) => [unit, Math.floor(limit * 0.8) - kept[unit]]),
  );
}

/** A text's size, in the units that the budget counts. */
export function describeSize(text: string, budget: IndexBudget): string {
  return gaugesOf(usageOf(text, budget))
    .map(({ unit, used }) => amount(used, unit))
    .join(' and ');
}

export function describeBudget(budget: IndexBudget): string {
  return gaugesOf(usageOf('', budget))
    .map(({ unit, limit }) => amount(limit, unit))
    .join(' and ');
}

function amount(n: number, unit: Unit): string {
  return `${n.toLocaleString('en-US')} ${n === 1 ? unit.slice(0, -1) : unit}`;
}
