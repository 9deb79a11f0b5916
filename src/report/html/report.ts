import type { Staleness } from '../../actions/staleness.ts';
import type { FleetReport } from '../../fleet/summaries.ts';
import { documentOf } from './document.ts';
import { fleetView } from './fleet.ts';
import { namespaceView } from './namespace.ts';

/** One file that needs no other, runs no script and makes no request. */
export function namespaceReportHtml(report: Staleness): string {
  return documentOf(report.namespace, namespaceView(report), ['Report']);
}

export function fleetReportHtml(report: FleetReport): string {
  return documentOf('Fleet', fleetView(report), ['Report']);
}
