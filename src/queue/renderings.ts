import type { FleetReport } from '../fleet/summaries.ts';
import type { Fleet } from '../namespace/fleet.ts';
import { fleetMarkdown } from '../report/fleet-text.ts';
import { fleetReportHtml } from '../report/html/report.ts';
import { safeLines } from '../report/terminal.ts';
import type { Renderings } from '../store/fleet-reports.ts';
import { shellWord } from '../text/wording.ts';

export function renderReport(report: FleetReport, { config, stateRoot }: Fleet): Renderings {
  const flags = `--config ${shellWord(config.path)} --state ${shellWord(stateRoot)}`;
  return {
    html: fleetReportHtml(report),
    json: `${safeLines(JSON.stringify(report, null, 2))}\n`,
    md: fleetMarkdown(report, (name) => `${shellWord(name)} ${flags}`),
  };
}
