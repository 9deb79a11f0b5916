import { coverageOf } from '../evidence/transcripts/cursor.ts';
import { atBatchPrice } from '../model/batch.ts';
import type { ReplyStore } from '../model/model.ts';
import { atHourlyCachePrice, likelyThinking, NO_TOKENS, type Tokens, tariffFor, tokensIn } from '../model/prices.ts';
import type { Settings } from '../namespace/settings.ts';
import { allowancesFor, likelyReplyBytes } from './allowances.ts';
import { DreamContext } from './context.ts';
import type { Inputs } from './inputs.ts';
import { type KnownRequest, Rehearsal } from './rehearsal.ts';

export interface Estimate {
  model: string;
  notes: number;
  unreadBytes: number;
  /** The requests that are known now. Their replies decide how many follow. */
  requests: number;
  /** Set if some of the requests carry excerpts of the repository's code. */
  sendsCode?: true;
  /** USD, with an allowance for the requests that follow. */
  cost: number;
  /** The part of `cost` that is allowed for thinking. */
  thinkingCost: number;
  /** What the same dream would cost as a worker's batches. */
  batchCost: number;
  maxCost: number;
}

/** A request that is expected `times` times. `bytes` includes those of the `prefix`. */
interface Expected extends Pick<KnownRequest, 'bytes' | 'prefix'> {
  times: number;
  replyBytes: number;
}

/** The usual size of a prompt with its reply's schema. */
const PROMPT_BYTES = 2500;

/** Rehearses the whole dream, prices the requests that have no stored reply, and allows for what their replies bring. */
export async function estimateFrom(
  inputs: Inputs,
  settings: Settings,
  replies: Pick<ReplyStore, 'get'>,
): Promise<Estimate> {
  const tariff = tariffFor(settings.model, settings.price);
  const rehearsal = new Rehearsal(settings, replies);
  await new DreamContext(inputs, settings.apply, rehearsal).runPasses();
  const known = [...rehearsal.requests.values()];
  const expected: Expected[] = [
    ...known.map((request) => ({ ...request, times: 1, replyBytes: likelyReplyBytes(request) })),
    ...allowancesFor(rehearsal, inputs).map(({ requests, inputBytes, replyBytes }) => ({
      times: requests,
      bytes: PROMPT_BYTES + inputBytes / requests,
      replyBytes: replyBytes / requests,
      prefix: undefined,
    })),
  ];

  const costOf = (way: 'live' | 'batch', thinks = true): number => {
    // A `via` command cannot use batches. `claude -p` writes each whole prompt to a one-hour cache, and reads none back.
    const price = settings.via ? atHourlyCachePrice(tariff) : way === 'batch' ? atBatchPrice(tariff) : tariff;
    const written = new Set<string>();
    let cost = 0;
    for (const { times, bytes, prefix, replyBytes } of expected) {
      const reply = tokensIn(replyBytes);
      const output = reply + (thinks ? likelyThinking(reply, settings.effort) : 0);
      const tokens: Tokens = { ...NO_TOKENS, input: tokensIn(bytes - (prefix?.bytes ?? 0)), output };
      if (prefix) tokens[written.has(prefix.id) ? 'cacheRead' : 'cacheWrite'] = tokensIn(prefix.bytes);
      // The requests of a batch run in no order, so none can count on another's cache.
      if (prefix && way === 'live') written.add(prefix.id);
      cost += times * price(tokens);
    }
    return cost;
  };
  const cost = costOf('live');
  return {
    model: settings.model,
    notes: inputs.folder.notes.length,
    unreadBytes: coverageOf(inputs.unread.transcripts, inputs.unread.cursors).waiting,
    requests: known.length,
    cost,
    thinkingCost: cost - costOf('live', false),
    batchCost: costOf('batch'),
    maxCost: settings.maxCost,
    ...(known.some(({ prompt }) => prompt === 'code') && { sendsCode: true }),
  };
}
