import { DEFAULT_MODEL, type Price } from '../model/prices.ts';
import type { ModelChoice } from '../model/request.ts';
import type { ApplyLevel } from '../verify/trust.ts';

export interface Settings extends ModelChoice {
  apply: ApplyLevel;
  /** USD for one dream. */
  maxCost: number;
  /** A note that nothing has verified or rewritten for this long is reported as expired. */
  ttlDays?: number | undefined;
  /** Nothing is learned, served or recorded until the first `resume`. */
  startPaused?: boolean | undefined;
  /** Which notes move to the archive. Absent: none. */
  retention?: { expired?: boolean | undefined; unreadDays?: number | undefined } | undefined;
  /** For a model whose price memdream does not know, or knows wrongly. */
  price?: Price | undefined;
}

export const DEFAULT_SETTINGS: Settings = { model: DEFAULT_MODEL, effort: 'medium', apply: 'stated', maxCost: 2 };
