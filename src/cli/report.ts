import { staleness } from '../actions/staleness.ts';
import { meansFleet } from '../config/locate.ts';
import { listNamespaces } from '../config/namespaces.ts';
import { MemdreamError } from '../errors.ts';
import { fleetReport } from '../fleet/summaries.ts';
import type { OpenNamespace } from '../namespace/open.ts';
import { fleetMarkdown, fleetText } from '../report/fleet-text.ts';
import { steps } from '../report/staleness-facts.ts';
import { stalenessMarkdown } from '../report/staleness-markdown.ts';
import { stalenessText } from '../report/staleness-text.ts';
import { problemLine, withRepo } from '../report/terminal.ts';
import { atLeast, type Status } from '../state/statuses.ts';
import type { Summary } from '../state/summary.ts';
import { count, shellWord } from '../text/wording.ts';
import { type ExitCode, inform, progress, warn, warnOf } from './output.ts';
import { type OutputFlags, ReportOutput } from './report-output.ts';
import { openFleet, openTarget, type TargetFlags, viewOf } from './target.ts';

interface ReportFlags extends TargetFlags, OutputFlags {
  all?: boolean;
  failOn?: Status;
  ttl?: number | false;
}

const html = () => import('../report/html/report.ts');

export default async function reportCommand(target: string | undefined, flags: ReportFlags): Promise<ExitCode> {
  if (flags.all && target !== undefined)
    throw new MemdreamError(`--all reports on every configured namespace. Leave out either --all or ${target}.`);
  const isForOne = target !== undefined || flags.transcripts || flags.repo;
  const isFleet = flags.all || (!isForOne && meansFleet(flags.config, process.cwd(), process.env));
  return isFleet ? reportOnFleet(flags) : reportOnNamespace(target, flags);
}

async function reportOnNamespace(target: string | undefined, flags: ReportFlags): Promise<ExitCode> {
  const { opened, view } = openTarget(target, flags);
  const output = new ReportOutput(flags);
  output.keepOutOf(opened.namespace);
  progress('Reading the transcripts');
  const report = await staleness(opened, withTtl(opened, flags));
  const sources = (flags.transcripts ?? []).map((path) => ` --transcripts ${shellWord(path)}`).join('');
  const next = steps(report, view, sources);
  await output.write(report, {
    text: (paint) => stalenessText(report, next, paint),
    markdown: () => stalenessMarkdown(report, next),
    html: async () => (await html()).namespaceReportHtml(report),
  });
  warnOf(report.warnings);
  return fails(flags, report.summary.statuses) ? 1 : 0;
}

async function reportOnFleet(flags: ReportFlags): Promise<ExitCode> {
  const fleet = openFleet(flags);
  const output = new ReportOutput(flags);
  const summaryOf = async (opened: OpenNamespace): Promise<Summary> => {
    progress(`Reading ${opened.namespace.name}`);
    const { summary, warnings } = await staleness(opened, withTtl(opened, flags));
    for (const warning of warnings) warn(`${opened.namespace.name}: ${problemLine(warning)}`);
    return summary;
  };
  const report = await fleetReport(fleet, { summaryOf, followsMoves: true });
  if (flags.output) for (const namespace of listNamespaces(fleet.config).namespaces) output.keepOutOf(namespace);
  if (report.namespaces.length === 0) warn(`${fleet.config.path} matches no memory folder yet.`);
  const targetOf = (name: string): string => withRepo(viewOf(shellWord(name), flags));
  await output.write(report, {
    text: (paint) => fleetText(report, targetOf, paint),
    markdown: () => fleetMarkdown(report, targetOf),
    html: async () => (await html()).fleetReportHtml(report),
  });
  const unread = report.namespaces.filter(({ summary }) => !summary).length;
  if (unread > 0) warn(`${count(unread, 'namespace')} could not be read. The report says why.`);
  return fails(flags, report.totals.statuses) || unread > 0 ? 1 : 0;
}

function withTtl({ settings }: OpenNamespace, { ttl }: ReportFlags): { ttlDays: number | undefined } {
  return { ttlDays: (ttl ?? settings.ttlDays) || undefined };
}

function fails({ failOn }: ReportFlags, statuses: Record<Status, number>): boolean {
  const found = failOn ? atLeast(failOn, statuses) : 0;
  if (found > 0) inform(`--fail-on: ${count(found, 'note is', 'notes are')} ${failOn} or worse.`);
  return found > 0;
}
