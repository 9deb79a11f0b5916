import type { Finding } from './finding.ts';
import type { Held, State } from './state.ts';

export const REOPENED = 'you took back your decision on it';

/** The model may word a change anew, which gives it other keys, so it is also known by the turns that it quotes. */
export function reopenedKeys({ rule, evidence }: Pick<Finding, 'rule' | 'evidence'>, keys: string[]): string[] {
  return [...keys, ...evidence.map(({ turn }) => `${rule}:${turn}`)];
}

/** Leaves a change to a person, whatever the `apply` level. */
export function markReopened(state: State, { change, keys }: Held): void {
  state.reopened = [...new Set([...(state.reopened ?? []), ...reopenedKeys(change, keys)])];
}

export function unmarkReopened(state: State, decided: Held[]): void {
  const keys = new Set(decided.flatMap((held) => reopenedKeys(held.change, held.keys)));
  const left = state.reopened?.filter((key) => !keys.has(key));
  state.reopened = left?.length ? left : undefined;
}
