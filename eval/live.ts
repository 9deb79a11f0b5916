import { join } from 'node:path';
import { modelAccessFor } from '../src/model/access.ts';
import { dreamCap } from '../src/model/budget.ts';
import { NO_TOKENS, requestBytes, tariffFor, tokensIn } from '../src/model/prices.ts';
import { redactData } from '../src/model/redact.ts';
import type { Request } from '../src/model/request.ts';
import { Sender } from '../src/model/sender.ts';
import { DEFAULT_SETTINGS } from '../src/namespace/settings.ts';
import { StoredReplies } from '../src/store/replies.ts';
import { count, usd } from '../src/text/wording.ts';
import type { SuiteResult } from './evaluate.ts';
import { type Answerer, withReplyCache } from './exchange.ts';

/** How much of its limit a reply is taken to use. */
const REPLY_SHARE = 1 / 8;
const tariff = tariffFor(DEFAULT_SETTINGS.model);

export interface Api {
  answer: Answerer;
  /** Describes how much was spent and, if sending stopped early, why. */
  account(): string;
}

/** Returns access to the API with one cost cap for the whole evaluation, or undefined if no key is set. */
export async function apiFor(env: NodeJS.ProcessEnv, maxCost: number, work: string): Promise<Api | undefined> {
  const modelAccess = await modelAccessFor({}, { env });
  if (modelAccess.kind !== 'live') return undefined;
  let spent = 0;
  const sender = new Sender(modelAccess.transport, tariff, dreamCap(maxCost), (_, cost) => {
    spent += cost;
  });
  return {
    answer: withReplyCache(new StoredReplies(join(work, 'replies')), async (request) => {
      const reply = await sender.get(request);
      return reply && redactData(reply);
    }),
    account: () =>
      `Spent ${usd(spent)}. --work ${work} uses these replies again.${sender.halt ? ` ${sender.halt.message}` : ''}`,
  };
}

/** Adds up the estimates of the dreams that wait, and the other waiting requests, such as the baseline's. */
export function estimateText(suiteResults: SuiteResult[], maxCost: number): string {
  const requests = suiteResults.flatMap(({ waiting }) => waiting);
  const cost = requests.reduce((sum, request) => sum + Math.max(request.share ?? 0, costAlone(request)), 0);
  return `${count(requests.length, 'request')} and those that follow will cost about ${usd(cost)}, and at most ${usd(maxCost)}.`;
}

function costAlone(request: Request): number {
  return tariff({
    ...NO_TOKENS,
    input: tokensIn(requestBytes(request)),
    output: request.params.max_tokens * REPLY_SHARE,
  });
}
