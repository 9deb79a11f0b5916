import type { RepoCheck } from '../../actions/findings.ts';
import type { Staleness, TrendPoint } from '../../actions/staleness.ts';
import { gaugesOf } from '../../memory/index/budget.ts';
import { count, size, usd } from '../../text/wording.ts';
import { checkedList } from '../staleness-facts.ts';
import { number, shortPath } from '../terminal.ts';
import { columnChart, gauge } from './charts.ts';
import { type Content, type Html, html } from './markup.ts';
import { card, day, facts, link, section } from './parts.ts';
import type { Routes } from './routes.ts';

const UNIT_LABELS = { lines: 'Lines', bytes: 'Bytes', characters: 'Characters' };

export function upkeepView(report: Staleness, routes?: Routes): Html {
  const { index, transcripts, deadLinks, rules, spend, repo } = report;
  const { files, read, waiting, failed, from, to } = transcripts;
  const skipped = Object.values(transcripts.skipped).reduce((sum, bytes) => sum + bytes, 0);
  const indexView = index
    ? [
        ...gaugesOf(index).map(({ unit, used, limit }) => gauge(UNIT_LABELS[unit], used, limit)),
        facts(
          ['File', link(routes?.note(index.path), index.path)],
          ['Reads by a tool', number(index.reads)],
          ['Dead links in the memory', number(deadLinks.length)],
          ['Findings about the rules', number(rules.length)],
        ),
      ]
    : html`<p class="muted">There is none yet. A dream writes one.</p>`;
  const coverageView = [
    gauge('Covered', read + skipped, read + skipped + waiting, size),
    facts(
      [count(files, 'file'), from && html`${day(from)} to ${day(to)}`],
      ['Read', [size(read), skipped > 0 && `, and ${size(skipped)} skipped`]],
      ['Waiting', size(waiting)],
      ['Failed ranges', number(failed.length)],
      ['Spend in all', usd(spend.total)],
    ),
  ];
  const noTranscripts = facts(
    ['Files', 'none found'],
    ['Checked', checkedList(report)],
    ['Spend in all', usd(spend.total)],
  );
  return section(
    'Upkeep',
    html`<div class="grid">${card('Index', indexView)}${card('Transcripts', files > 0 ? coverageView : noTranscripts)}${repo && card('Repository', repoView(repo))}</div>`,
  );
}

function repoView({ root, commit, isNamed, references, live }: RepoCheck): Html {
  return facts(
    ['Folder', link(undefined, shortPath(root))],
    ['Commit', [commit.hash.slice(0, 7), ', ', day(commit.time)]],
    ['References checked', number(references)],
    ['Still there', number(live)],
    ['Code goes to the model', isNamed ? 'in excerpts' : 'no'],
  );
}

export function trendView({ trend }: Staleness): Content {
  const chart = (title: string, of: (point: TrendPoint) => number, format?: (n: number) => string): Html => {
    const points = trend.map((point) => ({ label: point.time.slice(0, 10), value: of(point) }));
    return columnChart(title, points, format);
  };
  return (
    trend.length > 0 &&
    section(
      'Trend',
      html`<div class="grid thirds">${[
        chart('Corrections', ({ corrections }) => corrections),
        chart('Held', ({ held }) => held),
        chart('Dead links', ({ deadLinks }) => deadLinks),
        chart('Notes', ({ notes }) => notes),
        chart('Index lines', ({ index }) => index?.lines ?? 0),
        chart('Cost', ({ cost }) => cost, usd),
      ]}</div>`,
    )
  );
}
