import { coverageOf } from '../evidence/transcripts/cursor.ts';
import { atBatchPrice } from '../model/batch.ts';
import type { ReplyStore } from '../model/model.ts';
import {
  likelyPrompt,
  likelyThinking,
  NO_TOKENS,
  type RequestSize,
  type Tokens,
  tariffFor,
  tokensIn,
} from '../model/prices.ts';
import type { Settings } from '../namespace/settings.ts';
import { expectedRequests } from './allowances.ts';
import { DreamContext } from './context.ts';
import type { Inputs } from './inputs.ts';
import { Rehearsal } from './rehearsal.ts';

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
  /** What the same dream would cost as a worker's batches. A `via` command cannot use them. */
  batchCost: number;
  /** The lowest cap that lets each of the known requests be sent live. */
  leastCap: number;
  maxCost: number;
}

type Way = 'live' | 'batch' | 'via';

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
  const expected = expectedRequests(rehearsal, inputs);

  const costOf = (way: Way, thinks = true): number => {
    const price = way === 'batch' ? atBatchPrice(tariff) : tariff;
    const cache = new Set<string>();
    return expected.reduce((sum, request) => {
      const reply = tokensIn(request.replyBytes);
      const output = reply + (thinks ? likelyThinking(reply, settings.effort) : 0);
      return sum + request.times * price({ ...promptUsage(request, way, cache), output });
    }, 0);
  };
  const way = settings.via ? 'via' : 'live';
  const cost = costOf(way);
  return {
    model: settings.model,
    notes: inputs.folder.notes.length,
    unreadBytes: coverageOf(inputs.unread.transcripts, inputs.unread.cursors).waiting,
    requests: known.length,
    cost,
    thinkingCost: cost - costOf(way, false),
    batchCost: settings.via ? cost : costOf('batch'),
    leastCap: known.reduce((most, { reserved }) => Math.max(most, tariff(reserved)), 0),
    maxCost: settings.maxCost,
    ...(known.some(({ prompt }) => prompt === 'code') && { sendsCode: true }),
  };
}

function promptUsage(size: RequestSize, way: Way, cache: Set<string>): Tokens {
  // `claude -p` writes each whole prompt to a cache that no later request matches.
  if (way === 'via') return { ...NO_TOKENS, cacheWrite: tokensIn(size.bytes) };
  // The requests of a batch run in no order, so none can count on another's cache.
  return likelyPrompt(size, way === 'batch' ? new Set() : cache);
}
