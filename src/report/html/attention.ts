import type { Staleness } from '../../actions/staleness.ts';
import { isOver } from '../../memory/index/budget.ts';
import { count, size } from '../../text/wording.ts';
import { beyondFindings, countOtherFindings, listed } from '../staleness-facts.ts';
import { shortPath } from '../terminal.ts';
import { type Content, type Html, html } from './markup.ts';
import { badge, link, problemItem, withCommands } from './parts.ts';
import { queryOf, type Routes } from './routes.ts';

/** All that needs a person apart from decisions, the most urgent first. It covers each step of the text report. */
export function attentionRows(report: Staleness, routes?: Routes, trouble?: string): Content[] {
  const { index, transcripts, problems, warnings, summary, rules, deadLinks, repo } = report;
  const others = countOtherFindings(summary) - rules.length;
  return [
    trouble && row(badge('failed', 'last dream'), withCommands(trouble)),
    index &&
      isOver(index) &&
      row(badge('failed', 'over budget'), 'The end of the index does not load. A dream fits it.'),
    ...transcripts.expiring.map(({ file, daysLeft }) =>
      row(
        badge('expired', 'unread log'),
        `${shortPath(file)} may be deleted in ${count(daysLeft, 'day')}. Dream before then.`,
      ),
    ),
    ...transcripts.failed.map(({ file, fromLine, toLine, reason }) =>
      row(badge('failed', 'not read'), `${shortPath(file)}, lines ${fromLine} to ${toLine}: ${reason}`),
    ),
    ...(['expired', 'stale'] as const).map((status) => {
      const filtered = routes ? routes.namespace + queryOf({ status }) : '';
      const notes = link(`${filtered}#notes`, count(summary.statuses[status], 'note'));
      return summary.statuses[status] > 0 && row(badge(status), html`Confirm, edit or archive ${notes}.`);
    }),
    rules.length > 0 &&
      row(badge('stale', 'rules'), html`Look at ${link('#findings', count(rules.length, 'finding'))} about the rules.`),
    others > 0 && row(badge('stale', 'findings'), html`Look at ${link('#findings', count(others, 'finding'))}.`),
    deadLinks.length > 0 &&
      row(badge('stale', 'links'), html`Look at ${link('#dead-links', count(deadLinks.length, 'dead link'))}.`),
    transcripts.expiring.length === 0 &&
      transcripts.waiting > 0 &&
      row(badge('unverified', 'unread'), `No dream has read the latest ${size(transcripts.waiting)} of transcripts.`),
    repo !== null &&
      repo.references > 0 &&
      summary.statuses.fresh === 0 &&
      row(badge('unverified', 'code'), 'No note has been verified against the code. A dream with --repo reads them.'),
    ...[...problems, ...warnings].map(problemItem),
  ].filter(Boolean);
}

/** The doubts, for a report, which has no buttons. Those that only repeat a finding are counted. */
export function doubtRows(report: Staleness): Content[] {
  const inDoubt = listed(report).filter(({ status }) => status === 'doubtful');
  const named = beyondFindings(inDoubt, report);
  const cited = inDoubt.length - named.length;
  return [
    ...named.map(({ path, reason }) => html`${link(undefined, path)}: ${reason}`),
    ...(cited > 0 ? [html`${count(cited, 'file')}, for the ${link('#findings', 'findings')} below.`] : []),
  ].map((text) => row(badge('doubtful'), text));
}

function row(label: Html, text: Content): Html {
  return html`${label}<span>${text}</span>`;
}
