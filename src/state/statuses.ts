/** Worst first. */
export const STATUSES = ['contradicted', 'doubtful', 'expired', 'stale', 'unused', 'unverified', 'fresh'] as const;
export type Status = (typeof STATUSES)[number];

/** How many notes have this status or a worse one. */
export function atLeast(status: Status, counts: Record<Status, number>): number {
  return STATUSES.slice(0, STATUSES.indexOf(status) + 1).reduce((sum, each) => sum + counts[each], 0);
}
