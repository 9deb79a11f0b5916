import { DEFAULT_MODEL, type Price } from '../model/prices.ts';
import type { ModelChoice } from '../model/request.ts';
import type { PassSettings } from '../passes/pass.ts';

export interface Settings extends ModelChoice, PassSettings {
  /** The cap for one dream, in USD. */
  maxCost: number;
  /** The cap for one day's dreams, in USD. A config always sets it. */
  dayBudget?: number;
  /** A shell command that gives each reply, in place of the API. */
  via?: string;
  /** Nothing is learned, served or recorded until the first `resume`. */
  startPaused?: boolean | undefined;
  /** Overrides the built-in price of the model, or gives one for an unknown model. */
  price?: Price | undefined;
}

export const DEFAULT_SETTINGS: Settings = { model: DEFAULT_MODEL, effort: 'medium', apply: 'stated', maxCost: 2 };
/** The daily caps in USD, for one namespace and for all of them together. */
export const DEFAULT_BUDGETS = { dayBudget: 5, nightBudget: 20 } as const;

/** What a caller may set for one run. */
export type Overrides = Partial<Pick<Settings, 'model' | 'apply' | 'maxCost' | 'via'>>;

export function withOverrides<T extends Settings>(base: T, overrides: Overrides): T {
  const { model = base.model, apply = base.apply, maxCost = base.maxCost, via = base.via } = overrides;
  // A price belongs to its model: another model at that price would slip under the caps.
  return { ...base, model, apply, maxCost, via, price: model === base.model ? base.price : undefined };
}
