import type { OpenNamespace } from '../namespace/open.ts';
import { type Staleness, staleness } from './staleness.ts';

/** Works a namespace's report out afresh. In a fleet, it also stores the summary for the fleet's views. */
export async function refreshSummary(opened: OpenNamespace): Promise<Staleness> {
  const { store, fleet } = opened;
  const report = await staleness(opened);
  if (!fleet || store.isErased()) return report;
  store.create();
  store.summary.write(report.summary);
  return report;
}

/** Ends each action that may change a namespace. What the action stored stands, even if this fails. */
export async function keepSummary(opened: OpenNamespace, hasChanged = true): Promise<void> {
  try {
    if (opened.fleet && (hasChanged || !opened.store.summary.read())) await refreshSummary(opened);
  } catch (error) {
    opened.onSummaryError(error);
  }
}
