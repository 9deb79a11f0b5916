import type { Estimate } from '../dream/estimate.ts';
import { leastCapText } from '../model/budget.ts';
import { count, size, usd } from '../text/wording.ts';
import { paragraphs, safe } from './terminal.ts';

export const CODE_IS_SENT = 'Redacted excerpts of the tracked code that the notes cite are sent to the model';

export function estimateText(estimate: Estimate): string {
  const { model, notes, unreadBytes, requests, sendsCode, cost } = estimate;
  if (requests === 0) return 'Estimate: no request is needed, so it costs nothing.';
  const input = count(notes, 'note') + (unreadBytes > 0 ? ` and ${size(unreadBytes)} of new transcripts` : '');
  const code = sendsCode ? `\n${CODE_IS_SENT}. To send none, add --no-repo.` : '';
  return `Estimate: about ${usd(cost)} on ${safe(model)} for ${input}.\n${capText(estimate)}${code}`;
}

function capText({ cost, leastCap, maxCost }: Estimate): string {
  const cap = `${usd(maxCost)} (--max-cost)`;
  if (leastCap > maxCost)
    return `It cannot finish under ${cap}: its largest request needs a cap of at least ${leastCapText(leastCap)}.`;
  return cost > maxCost ? `It stops at ${cap}, and the next run goes on from there.` : `It cannot pass ${cap}.`;
}

export function savedText({ requests, file }: { requests: number; file: string }): string {
  return paragraphs([
    `Saved ${count(requests, 'request')} in ${safe(file)}. Nothing has changed yet.`,
    'Get the replies, then run the same command with --replies FILE added.',
  ]);
}

export function unusedText(ids: string[]): string {
  const first = ids.slice(0, 3);
  return `${count(ids.length, 'reply matches', 'replies match')} no request (${first.join(', ')}${ids.length > 3 ? ', …' : ''}). Either an earlier run used them, or the notes, transcripts or settings changed since the export.`;
}
