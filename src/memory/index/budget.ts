import { count } from '../../text/wording.ts';

export interface IndexSize {
  lines: number;
  bytes: number;
}

const UNITS = ['lines', 'bytes', 'characters'] as const;
type Unit = (typeof UNITS)[number];

/** How much of an index the agent loads. A unit that is left out has no limit. */
export type IndexBudget = { [unit in Unit]?: number | undefined };

/** An index's size and budget. The optional fields are left out under Claude Code's layout. */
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

/** Claude Code loads this much of the index at the start of a session, and silently drops the rest. */
export const INDEX_BUDGET: IndexBudget = { lines: 200, bytes: 25_000 };

export function measure(text: string): IndexSize {
  const lines = text.split('\n');
  return { lines: lines.length - (lines.at(-1) === '' ? 1 : 0), bytes: Buffer.byteLength(text) };
}

/** Characters are counted in UTF-16 units, as JavaScript does. That is never less than the code points. */
export function usageOf(text: string, budget: IndexBudget): IndexUse {
  return { ...measure(text), characters: text.length, budget };
}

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
  const { lines, bytes } = measure(text);
  return (
    lines <= (budget.lines ?? lines) &&
    bytes <= (budget.bytes ?? bytes) &&
    text.length <= (budget.characters ?? text.length)
  );
}

/** An index shrinks to 80% of the budget, less the space in `kept`, so that future entries load too. */
export function roomIn(budget: IndexBudget, kept: Record<Unit, number>): IndexBudget {
  return Object.fromEntries(
    gaugesOf(usageOf('', budget)).map(({ unit, limit }) => [unit, Math.floor(limit * 0.8) - kept[unit]]),
  );
}

export function describeSize(text: string, budget: IndexBudget): string {
  return gaugesOf(usageOf(text, budget))
    .map(({ unit, used }) => count(used, unit.slice(0, -1)))
    .join(' and ');
}

export function describeBudget(budget: IndexBudget): string {
  return gaugesOf(usageOf('', budget))
    .map(({ unit, limit }) => count(limit, unit.slice(0, -1)))
    .join(' and ');
}
