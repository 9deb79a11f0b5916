import { usd } from '../text/wording.ts';
import type { Halt } from './transport.ts';

/** Money set aside for one request, at its worst case. */
export interface Hold {
  /** Replaces the hold with what the request really cost. */
  settle(cost: number): Promise<void>;
}

/** A limit on spend. It grants a hold, or says why not. */
export type Cap = (worstCase: number) => Promise<Hold | Halt>;

export function dreamCap(limit: number, alreadySpent = 0): Cap {
  let committed = alreadySpent;
  return async (worstCase) => {
    if (committed + worstCase > limit) {
      const message = `The cost cap of ${usd(limit)} has ${usd(Math.max(0, limit - committed))} left, and the next request could cost up to ${usd(worstCase)}. ${committed > 0 ? 'Run again to go on, or raise' : 'Raise'} --max-cost.`;
      return { kind: 'cost-cap', message };
    }
    committed += worstCase;
    return {
      settle: async (cost) => {
        committed += cost - worstCase;
      },
    };
  };
}

/** Holds under every cap, or under none. */
export function allCaps(caps: Cap[]): Cap {
  return async (worstCase) => {
    const holds: Hold[] = [];
    const settle = async (cost: number): Promise<void> => {
      for (const hold of holds) await hold.settle(cost);
    };
    for (const cap of caps) {
      const hold = await cap(worstCase);
      if ('kind' in hold) return settle(0).then(() => hold);
      holds.push(hold);
    }
    return { settle };
  };
}
