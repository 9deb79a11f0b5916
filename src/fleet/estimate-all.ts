import { estimate } from '../actions/estimate.ts';
import type { Listing } from '../config/namespaces.ts';
import type { Estimate } from '../dream/estimate.ts';
import { withoutText } from '../errors.ts';
import type { Fleet } from '../namespace/fleet.ts';
import type { Allowance } from '../store/allowance.ts';
import { type NightOptions, toDream } from './dream-all.ts';

/** A night's expected cost, in USD. */
export interface Forecast {
  /** The cost of all the work. */
  cost: number;
  /** The cost of the work that fits within tonight's caps. */
  withinCaps: number;
  /** The namespaces that would meet a cap of their own. */
  capped: string[];
}

export interface NightEstimate {
  /** `limit` is the lower of a dream's cap and what is left of the namespace's daily cap. */
  namespaces: (Estimate & { name: string; limit: number })[];
  failed: Listing['failed'];
  passedOver: number;
  /** What is left of the fleet's cap. */
  nightLeft: number;
  live: Forecast;
  batch: Forecast;
}

/** What tonight would cost. It calls nothing and stores nothing. */
export async function estimateAll(
  fleet: Fleet,
  listing: Listing,
  { full, onProgress }: Pick<NightOptions, 'full' | 'onProgress'>,
): Promise<NightEstimate> {
  const { due, failed, passedOver } = await toDream(fleet, listing, () => true, full);
  const left = (allowance: Allowance, limit: number): number => {
    const { spent, held } = allowance.balance(fleet.day());
    return Math.max(0, limit - spent - held);
  };

  const namespaces: NightEstimate['namespaces'] = [];
  for (const [i, namespace] of due.entries()) {
    const { name, settings } = namespace;
    onProgress?.(`Reading ${name} (${i + 1} of ${due.length})`);
    try {
      const opened = fleet.open(namespace);
      const result = await estimate(opened, { full });
      const limit = Math.min(settings.maxCost, left(opened.store.ownAllowance, settings.dayBudget));
      namespaces.push({ name, ...result, limit });
    } catch (error) {
      failed.push({ name, error: withoutText(error) });
    }
  }

  const nightLeft = left(fleet.allowance, fleet.config.nightBudget);
  const total = (costOf: (each: (typeof namespaces)[number]) => number): number =>
    namespaces.reduce((sum, each) => sum + costOf(each), 0);
  const forecast = (price: 'cost' | 'batchCost'): Forecast => {
    const allowed = total((each) => Math.min(each[price], each.limit));
    const capped = namespaces.filter((each) => each[price] > each.limit).map(({ name }) => name);
    return { cost: total((each) => each[price]), withinCaps: Math.min(nightLeft, allowed), capped };
  };
  namespaces.sort((a, b) => b.cost - a.cost);
  return { namespaces, failed, passedOver, nightLeft, live: forecast('cost'), batch: forecast('batchCost') };
}
