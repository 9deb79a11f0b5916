import { stripVTControlCharacters } from 'node:util';
import { requestLine } from '../src/model/batch-files.ts';
import { groupBy } from '../src/text/lists.ts';
import { count, size } from '../src/text/wording.ts';
import { type SuiteResult, SYSTEMS } from './evaluate.ts';
import type { Split } from './scenario.ts';
import { Sheet } from './score/sheet.ts';
import { withRatios } from './spending.ts';

interface Column {
  system: string;
  waiting: { requests: number; bytes: number; largest: number };
  counts?: SuiteResult['counts'];
  faults?: SuiteResult['faults'];
}

export interface Report {
  split: Split;
  /** The keys are the suite names, followed by `total` if several have a baseline. */
  suites: Record<string, Column[]>;
}

export function reportOf(split: Split, suiteResults: SuiteResult[], withFaults: boolean): Report {
  const suites = groupBy(suiteResults, ({ suite }) => suite);
  const compared = [...suites.values()].filter((group) => group.some(({ system }) => system === 'baseline'));
  const totals = SYSTEMS.map((system) => totalOf(compared.flat().filter((each) => each.system === system)));
  if (compared.length > 1) suites.set('total', totals);
  const toColumn = ({ system, waiting, counts: own, faults }: SuiteResult, group: SuiteResult[]): Column => {
    const baseline = group.find((each) => each.system === 'baseline' && system === 'memdream');
    const counts = own && withRatios(own, baseline?.counts);
    const sizes = waiting.map((request) => Buffer.byteLength(requestLine(request)));
    const bytes = sizes.reduce((sum, each) => sum + each, 0);
    const largest = Math.max(0, ...sizes);
    return { system, waiting: { requests: sizes.length, bytes, largest }, counts, ...(withFaults && { faults }) };
  };
  return {
    split,
    suites: Object.fromEntries(
      Array.from(suites, ([suite, group]) => [suite, group.map((each) => toColumn(each, group))]),
    ),
  };
}

export function reportText({ split, suites }: Report): string {
  const faults = Object.entries(suites).flatMap(([suite, columns]) =>
    columns.flatMap((each) => faultTexts(suite, each)),
  );
  const tables = Object.entries(suites).map(([suite, columns]) => table(`${suite} (${split})`, columns));
  return stripVTControlCharacters(`${[...faults, ...tables].join('\n\n')}\n`);
}

function totalOf(suiteResults: SuiteResult[]): SuiteResult {
  const sheet = new Sheet();
  for (const { counts = {} } of suiteResults) sheet.addAll(counts);
  const waiting = suiteResults.flatMap((suiteResult) => suiteResult.waiting);
  const counts = waiting.length === 0 ? sheet.counts : undefined;
  return { suite: 'total', system: suiteResults[0]?.system ?? 'memdream', waiting, counts, faults: [] };
}

function table(title: string, columns: Column[]): string {
  const row = (label: string, cells: unknown[]): string =>
    label.padEnd(64) +
    columns.map(({ system }, i) => String(cells[i]).padStart(Math.max(10, system.length + 2))).join('');
  const labels = [...new Set(columns.flatMap(({ counts = {} }) => Object.keys(counts)))];
  const groups = groupBy(labels, (label) => label.split(':')[0] ?? '');
  return [
    labels.length > 0
      ? row(
          title,
          columns.map(({ system }) => system),
        )
      : title,
    ...[...groups.values()].flat().map((label) =>
      row(
        `  ${label}`,
        columns.map(({ counts }) => counts?.[label] ?? '-'),
      ),
    ),
    ...columns
      .filter(({ counts }) => !counts)
      .map(
        ({ system, waiting: { requests, bytes, largest } }) =>
          `  ${system} waits for ${count(requests, 'reply', 'replies')} (${size(bytes)} of requests, the largest ${size(largest)})`,
      ),
  ].join('\n');
}

function faultTexts(suite: string, { system, faults = [] }: Column): string[] {
  return faults.map(({ namespace, note, what, stage, before, after }) => {
    const details = Object.entries({ stage, before, after }).flatMap(([label, text]) =>
      text === undefined ? [] : `  ${`${label}:`.padEnd(8)}${text.trimEnd().replaceAll('\n', `\n${' '.repeat(10)}`)}`,
    );
    return [`[${system}] ${suite}/${namespace}${note ? ` ${note}` : ''}: ${what}`, ...details].join('\n');
  });
}
