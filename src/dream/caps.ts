import { allCaps, type Cap, dreamCap, overWholeCap } from '../model/budget.ts';
import type { Allowance } from '../store/allowance.ts';
import type { Store } from '../store/store.ts';
import { usd } from '../text/wording.ts';

/** The daily caps that are shared between dreams, in USD. */
export interface Limits {
  /** The date that the spend is booked to. A night keeps the date on which it began. */
  day: string;
  namespace: number;
  fleet: number;
}

const RETRY_WHEN_RESERVED_MS = 60_000;

export function capFor(store: Store, maxCost: number, alreadySpent: number, limits: Limits | undefined): Cap {
  const ownCap = dreamCap(maxCost, alreadySpent);
  // Every request is checked here, so a dream stops sending once its namespace is paused or erased.
  const dream: Cap = async (worstCase) => {
    store.assertOwner();
    return ownCap(worstCase);
  };
  if (!limits) return dream;
  return allCaps([
    dream,
    sharedCap(store.ownAllowance, limits.day, limits.namespace, "This namespace's budget.day"),
    sharedCap(store.fleetAllowance, limits.day, limits.fleet, "The fleet's budget.night"),
  ]);
}

/** Replaces a reservation that an earlier process made with the actual cost. */
export async function chargeReservation(
  store: Store,
  day: string | undefined,
  reserved: number,
  cost: number,
): Promise<void> {
  if (day === undefined) return;
  for (const allowance of [store.ownAllowance, store.fleetAllowance]) await allowance.charge(day, reserved, cost);
}

function sharedCap(allowance: Allowance, day: string, limit: number, name: string): Cap {
  return async (worstCase) => {
    if (worstCase > limit) return overWholeCap(name, limit, worstCase, 'that setting');
    const balance = await allowance.reserve(day, worstCase, limit);
    if (!balance) return { charge: (cost) => allowance.charge(day, worstCase, cost) };
    const left = Math.max(0, limit - balance.spent - balance.held);
    const message = `${name} of ${usd(limit)} has ${usd(left)} left for ${day}, and the next request could cost up to ${usd(worstCase)}. The work stays queued and goes first next time; raise that setting to go on now.`;
    // Requests cost a fraction of what is reserved for them, so budget is freed as the running ones finish.
    const onlyReserved = balance.spent + worstCase <= limit;
    return {
      kind: 'cost-cap',
      message,
      ...(onlyReserved && { retryAfterMs: RETRY_WHEN_RESERVED_MS, needs: worstCase }),
    };
  };
}
