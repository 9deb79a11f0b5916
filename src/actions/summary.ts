import type { OpenNamespace } from '../namespace/open.ts';
import { keepBulletin } from './bulletin.ts';
import { type Staleness, staleness } from './staleness.ts';

/** Rebuilds a namespace's report. In a fleet, it also stores the summary for the fleet's views. */
export async function refreshSummary(opened: OpenNamespace): Promise<Staleness> {
  const { store, fleet } = opened;
  const report = await staleness(opened);
  if (!fleet || store.isErased()) return report;
  store.create();
  store.summary.write(report.summary);
  return report;
}

/** Call this after each action that may change a namespace. A failure here does not fail the action. */
export async function keepSummary(opened: OpenNamespace, hasChanged = true): Promise<void> {
  await keepBulletin(opened);
  try {
    if (opened.fleet && (hasChanged || !opened.store.summary.read())) await refreshSummary(opened);
  } catch (error) {
    opened.onSummaryError(error);
  }
}
