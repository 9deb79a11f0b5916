import { gaugesOf, type IndexUse, isOver } from '../memory/index/budget.ts';
import { DEFAULT_LAYOUT } from '../memory/layout.ts';
import { promptTokens } from '../model/prices.ts';
import { type DreamRun, hasSomethingToUndo, type Run, type RunTotals, type Spend } from '../state/runs.ts';
import { count, shellWord, size, usd } from '../text/wording.ts';
import { checkedText } from './findings.ts';
import { joined, number, safe, shortPath, type View, withRepo } from './terminal.ts';

type Row = [label: string, text: string];
type OptionalRow = [label: string, text: string | false | undefined];

/** Where a run left the namespace, and what to type next. */
export function summaryRows(run: Run, view: View): Row[] {
  const canUndo = run.id !== null && hasSomethingToUndo(run);
  const rows: OptionalRow[] = [
    ...(run.kind === 'dream' ? dreamRows(run, view) : []),
    [run.kind === 'undo' ? 'Redo' : 'Undo', canUndo && `memdream undo ${view.target} ${run.id}`],
  ];
  return rows.filter((row): row is Row => Boolean(row[1]));
}

function dreamRows(run: DreamRun, view: View): OptionalRow[] {
  const [{ paint, repo }, target] = [view, withRepo(view)];
  const { after, spend, halt } = run;
  const findings = Object.values(after.findings).reduce((sum, n) => sum + n, 0);
  return [
    ['Notes', notesRow(after)],
    ['Index', after.index && indexRow(after.index)],
    ['Transcripts', after.transcripts.files > 0 ? transcriptsRow(after.transcripts) : 'none found'],
    ['Repository', repo && safe(checkedText(repo))],
    ['Model', spend.requests + spend.replayed > 0 && spendRow(spend)],
    [
      'Held',
      after.held > 0 &&
        `${count(after.held, 'change')}${run.dryRun ? '; to allow a higher level, add --apply LEVEL' : `: memdream review ${target}`}`,
    ],
    [
      'Queued',
      after.queued > 0 &&
        `${count(after.queued, 'suspect note or lesson', 'suspect notes or lessons')}, first in line next time`,
    ],
    ['Not repeated', run.declined > 0 && `${count(run.declined, 'change')} that you undid or rejected`],
    ['Still there', findings > 0 && count(findings, 'finding') + (run.dryRun ? '' : `: memdream check ${target}`)],
    ['Stopped', halt && halt.kind !== 'no-model' && paint.yellow(safe(halt.message))],
    ['To check', howToCheck(run, repo)],
    ['To apply', run.dryRun && run.changes.length > 0 && 'run again without --dry-run'],
  ];
}

function notesRow({ notes, unchecked, transcripts }: RunTotals): string {
  if (notes === 0) return 'none';
  if (unchecked === 0) return `${number(notes)} checked against the transcripts`;
  if (transcripts.read > 0 && transcripts.waiting === 0)
    return `${number(unchecked)} not checked against earlier transcripts`;
  const what = transcripts.read > 0 ? `the newest ${size(transcripts.waiting)} of transcripts` : 'any transcript';
  return `${number(unchecked)} not checked against ${what}`;
}

function howToCheck(
  { after: { notes, unchecked, index, transcripts }, halt }: DreamRun,
  repo: View['repo'],
): string | undefined {
  const { read, waiting } = transcripts;
  if (halt && halt.kind !== 'no-model') return undefined;
  if (read + waiting === 0 && repo?.references) {
    const naming =
      !repo.isNamed && `add --repo ${safe(shellWord(shortPath(repo.root)))} to let the model read excerpts of the code`;
    return joined([halt && 'set ANTHROPIC_API_KEY', naming], ' and ') || undefined;
  }
  if (read + waiting === 0 && (notes > 0 || index))
    return `give --transcripts PATH${halt ? ' and set ANTHROPIC_API_KEY' : ''}`;
  if (halt) return 'set ANTHROPIC_API_KEY and run again, or use --via claude-login or --save-requests';
  if (unchecked > 0 && waiting === 0) return 'run with --full';
  const isUnchecked = unchecked > 0 || (notes === 0 && read === 0);
  return isUnchecked && waiting > 0 ? 'set ANTHROPIC_API_KEY and run without --offline' : undefined;
}

export function indexRow(index: IndexUse): string {
  const { path = DEFAULT_LAYOUT.index } = index;
  const name = path.toLowerCase() === DEFAULT_LAYOUT.index.toLowerCase() ? [] : [safe(path)];
  const gauges = gaugesOf(index).map(({ unit, used, limit }) => `${number(used)} of ${number(limit)} ${unit}`);
  const text = [...name, ...gauges].join(', ');
  return isOver(index) ? `${text}: its end does not load` : text;
}

export function transcriptsRow({ files, read, skipped, waiting }: RunTotals['transcripts']): string {
  const passedOver = Object.values(skipped).reduce((sum, bytes) => sum + bytes, 0);
  const parts = [
    read > 0 && `${size(read)} read`,
    passedOver > 0 && `${size(passedOver)} skipped`,
    waiting > 0 && `${size(waiting)} not read yet`,
  ];
  return `${count(files, 'file')}: ${joined(parts) || 'empty'}`;
}

function spendRow({ requests, replayed, tokens, cost }: Spend): string {
  const stored = `${count(replayed, 'stored reply', 'stored replies')} at no cost`;
  if (requests === 0) return stored;
  const used = `${count(promptTokens(tokens), 'token')} in (${number(tokens.cacheRead)} cached), ${number(tokens.output)} out`;
  return `${usd(cost)} for ${count(requests, 'request')}: ${used}${replayed > 0 ? `; ${stored}` : ''}`;
}
