import type { Evidence } from '../evidence.ts';

export type Turn = Omit<Evidence, 'source'>;

/** Untrusted text in the user's role is read as a result. No call made it, so one of these stands as its `call`. */
export const PASTED = 'text in a human turn that was not typed';
export const QUOTED = 'earlier words, quoted in the next turn';

export function isBesideHuman({ call }: Turn): boolean {
  return call === PASTED || call === QUOTED;
}
