import { usd } from '../text/wording.ts';
import type { Halt } from './transport.ts';

export interface Reservation {
  /** Replaces the reservation with what the request really cost. */
  charge(cost: number): Promise<void>;
}

/** A spending limit. It reserves a request's worst-case cost, or returns the reason why it cannot. */
export type Cap = (worstCase: number) => Promise<Reservation | Halt>;

export function dreamCap(limit: number, alreadySpent = 0): Cap {
  let committed = alreadySpent;
  return async (worstCase) => {
    if (worstCase > limit) return overWholeCap('The cost cap', limit, worstCase, '--max-cost or budget.dream');
    if (committed + worstCase > limit) {
      const message = `The cost cap of ${usd(limit)} has ${usd(Math.max(0, limit - committed))} left, and the next request could cost up to ${usd(worstCase)}. Run again to go on, or raise --max-cost.`;
      return { kind: 'cost-cap', message };
    }
    committed += worstCase;
    return {
      charge: async (cost) => {
        committed += cost - worstCase;
      },
    };
  };
}

/** Waiting does not help a request that alone exceeds a cap, so the message names the cap that it needs. */
export function overWholeCap(name: string, limit: number, worstCase: number, setting: string): Halt {
  const message = `${name} of ${usd(limit)} is too low for one request, so running again will not help. The work stays queued. Raise ${setting} to at least ${leastCapText(worstCase)}.`;
  return { kind: 'cost-cap', message };
}

/** Rounds up to a cent, so that the amount shown is enough. */
export function leastCapText(worstCase: number): string {
  return usd(Math.ceil(worstCase * 100) / 100);
}

/** Reserves under every cap. If one has no room, the reservations already made are released. */
export function allCaps(caps: Cap[]): Cap {
  return async (worstCase) => {
    const reservations: Reservation[] = [];
    const charge = async (cost: number): Promise<void> => {
      for (const reservation of reservations) await reservation.charge(cost);
    };
    for (const cap of caps) {
      const reservation = await cap(worstCase);
      if ('kind' in reservation) return charge(0).then(() => reservation);
      reservations.push(reservation);
    }
    return { charge };
  };
}
