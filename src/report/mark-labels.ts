import { MARKS, type Mark } from '../fleet/marks.ts';
import { joined } from './terminal.ts';

/** Each label follows a count of namespaces. */
export const MARK_LABELS: Record<Mark, string> = {
  failed: 'failed',
  overdue: 'overdue',
  expiring: 'with logs near deletion',
  held: 'with held changes',
  questioned: 'with notes in question',
  partial: 'partly dreamed',
  problems: 'with problems',
  paused: 'paused',
  behind: 'behind',
};

export function marksText(counts: Record<Mark, number>): string {
  return joined(MARKS.map((mark) => counts[mark] > 0 && `${counts[mark]} ${MARK_LABELS[mark]}`));
}
