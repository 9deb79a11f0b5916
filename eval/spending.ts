import type { Estimate } from '../src/dream/estimate.ts';
import {
  likelyPrompt,
  NO_TOKENS,
  promptTokens,
  requestBytes,
  sizeOf,
  type Tokens,
  tariffFor,
  tokensIn,
} from '../src/model/prices.ts';
import type { Reply } from '../src/model/reply.ts';
import { promptText, type Request } from '../src/model/request.ts';
import { DEFAULT_SETTINGS } from '../src/namespace/settings.ts';
import { MOST_ROUNDS, Sheet } from './score/sheet.ts';

export interface Answered {
  request: Request;
  reply: Reply;
}

export interface DreamRecord {
  /** The estimate that was made before the dream. */
  estimated: Pick<Estimate, 'cost' | 'thinkingCost'>;
  rounds: Answered[][];
}

type Counts = Record<string, number>;

/** The prompts whose requests are counted apart from the rest of a dream. */
const READINGS = { 'reading the index': ['entries', 'placement'], 'reading the repository': ['code'] };
const ESTIMATED = 'cost: estimated before each dream, USD';
const COUNTED = 'cost: counted, USD';
/** Token counts keep this measure, so that they compare between releases. Costs use the estimate's. */
const BYTES_PER_TOKEN = 3;
const tariff = tariffFor(DEFAULT_SETTINGS.model);

/** Counts requests, tokens, rounds and cost, under the labels that a report shows. */
export function spendingOf(answered: Answered[], dreams: DreamRecord[]): Counts {
  const sheet = new Sheet();
  sheet.addAll({ requests: 0, 'tokens in': 0, 'tokens out': 0, 'requests with tokens estimated from bytes': 0 });
  for (const each of answered) {
    const [reading, tokens] = [readingOf(each.request), tokensOf(each)];
    const group = reading ? `${reading}: ` : '';
    sheet.add(`${group}requests`);
    sheet.add(`${group}requests that are retries`, isRetry(each.request));
    sheet.add(`${group}tokens in`, promptTokens(tokens));
    sheet.add(`${group}tokens out`, tokens.output);
    sheet.add(`${group}requests with tokens estimated from bytes`, !hasUsage(each.reply));
  }
  for (const { estimated, rounds } of dreams) {
    const firstTries = rounds.map((round) => round.flatMap(({ request }) => (isRetry(request) ? [] : request)));
    const roundsOf = (reading?: string): number =>
      firstTries.filter((round) => round.some((request) => readingOf(request) === reading)).length;
    sheet.add(`${MOST_ROUNDS}: retries and readings aside`, roundsOf());
    for (const reading of Object.keys(READINGS))
      if (roundsOf(reading) > 0) sheet.add(`${MOST_ROUNDS}: ${reading}`, roundsOf(reading));
    sheet.add(`${MOST_ROUNDS}: all but retries`, firstTries.filter((round) => round.length > 0).length);
    sheet.add(`${MOST_ROUNDS}: all`, rounds.length);
    const cost = costOf(rounds.flat());
    // Only reported usage shows thinking. Without it, thinking is left out of both sides.
    const showsThinking = rounds.flat().some(({ reply }) => hasUsage(reply));
    sheet.add(ESTIMATED, estimated.cost - (showsThinking ? 0 : estimated.thinkingCost));
    sheet.add(COUNTED, cost);
    sheet.add('cost: dreams above the default cap', cost > DEFAULT_SETTINGS.maxCost);
  }
  return sheet.counts;
}

/** Adds the ratios to a suite's finished counts, and rounds its dollars. Neither could be summed afterwards. */
export function withRatios(counts: Counts, baseline?: Counts): Counts {
  const rounded = (amount: number, digits: number): number => Number(amount.toFixed(digits));
  const { 'tokens in': input = 0, [ESTIMATED]: estimated, [COUNTED]: counted = 0 } = counts;
  const plain = baseline?.['tokens in'];
  return {
    ...counts,
    ...(plain && { "tokens in: times the baseline's": rounded(input / plain, 2) }),
    ...(estimated !== undefined && { [ESTIMATED]: rounded(estimated, 4), [COUNTED]: rounded(counted, 4) }),
    ...(estimated !== undefined && counted > 0 && { 'cost: estimated over counted': rounded(estimated / counted, 2) }),
  };
}

/** Prices one dream's requests. Where a reply has no usage, bytes become tokens as they do in an estimate. */
export function costOf(answered: Answered[]): number {
  const cache = new Set<string>();
  return answered.reduce((sum, { request, reply }) => {
    const likely = { ...likelyPrompt(sizeOf(request), cache), output: tokensIn(replyBytes(reply)) };
    return sum + tariff(hasUsage(reply) ? reply.tokens : likely);
  }, 0);
}

function tokensOf({ request, reply }: Answered): Tokens {
  if (hasUsage(reply)) return reply.tokens;
  const counted = (bytes: number): number => Math.ceil(bytes / BYTES_PER_TOKEN);
  return { ...NO_TOKENS, input: counted(requestBytes(request)), output: counted(replyBytes(reply)) };
}

function replyBytes(reply: Reply): number {
  return 'data' in reply ? Buffer.byteLength(JSON.stringify(reply.data)) : 0;
}

function hasUsage(reply: Reply): boolean {
  return promptTokens(reply.tokens) > 0;
}

function readingOf({ params }: Request): string | undefined {
  return Object.entries(READINGS).find(([, names]) => names.some((name) => params.system === promptText(name)))?.[0];
}

function isRetry({ params }: Request): boolean {
  return JSON.stringify(params.messages).includes('<rejected');
}
