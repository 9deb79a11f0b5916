import { DEFAULT_MODEL, type Price } from '../model/prices.ts';
import type { ModelChoice } from '../model/request.ts';
import type { PassSettings } from '../passes/pass.ts';

export interface Settings extends ModelChoice, PassSettings {
  /** USD for one dream. */
  maxCost: number;
  /** Nothing is learned, served or recorded until the first `resume`. */
  startPaused?: boolean | undefined;
  /** For a model whose price memdream does not know, or knows wrongly. */
  price?: Price | undefined;
}

export const DEFAULT_SETTINGS: Settings = { model: DEFAULT_MODEL, effort: 'medium', apply: 'stated', maxCost: 2 };
