import type { Estimate } from '../dream/estimate.ts';
import { count, size, usd } from '../text/wording.ts';
import { paragraphs, safe } from './terminal.ts';

export const CODE_IS_SENT = 'Redacted excerpts of the tracked code that the notes cite are sent to the model';

export function estimateText({ model, notes, unreadBytes, requests, sendsCode, cost, maxCost }: Estimate): string {
  if (requests === 0) return 'Estimate: no request is needed, so it costs nothing.';
  const input = count(notes, 'note') + (unreadBytes > 0 ? ` and ${size(unreadBytes)} of new transcripts` : '');
  const limit =
    cost > maxCost
      ? `It stops at ${usd(maxCost)} (--max-cost), and the next run goes on from there.`
      : `It cannot pass ${usd(maxCost)} (--max-cost).`;
  const code = sendsCode ? `\n${CODE_IS_SENT}. To send none, add --no-repo.` : '';
  return `Estimate: about ${usd(cost)} on ${safe(model)} for ${input}.\n${limit}${code}`;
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
