import { coverageOf } from '../evidence/transcripts/cursor.ts';
import { ReplayingModel, type ReplyStore } from '../model/model.ts';
import { likelyCase, NO_TOKENS, type Tokens, tariffFor } from '../model/prices.ts';
import { promptText } from '../model/request.ts';
import { Collector } from '../model/source.ts';
import type { Settings } from '../namespace/settings.ts';
import { codePass } from '../passes/code/pass.ts';
import { entriesPass } from '../passes/entries/pass.ts';
import { DreamContext } from './context.ts';
import type { Inputs } from './inputs.ts';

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
  maxCost: number;
}

/** The typical size of a judge, merge or link request with its reply. */
const FOLLOW_UP: Tokens = { ...NO_TOKENS, input: 4000, output: 1000 };
/** A screening reply names suspects. A reply about code or the index is final, unless it fails a check. */
const FOLLOW_UPS = { perRequest: 1, perFinalRequest: 0.3 };

/** Rehearses the dream as far as the stored replies take it, and prices what it would ask next. */
export async function estimateFrom(
  inputs: Inputs,
  settings: Settings,
  replies: Pick<ReplyStore, 'get'>,
): Promise<Estimate> {
  const tariff = tariffFor(settings.model, settings.price);
  let [requests, cost, sendsCode, readsEntries] = [0, 0, false, false];
  const collector = new Collector((request) => {
    const hasCode = request.params.system === promptText('code');
    const hasEntries = request.params.system === promptText('entries');
    requests++;
    cost +=
      tariff(likelyCase(request)) +
      FOLLOW_UPS[hasCode || hasEntries ? 'perFinalRequest' : 'perRequest'] * tariff(FOLLOW_UP);
    sendsCode ||= hasCode;
    readsEntries ||= hasEntries;
  });
  const model = new ReplayingModel(settings, { get: (id) => replies.get(id), put: () => {} }, collector);
  const context = new DreamContext(inputs, settings.apply, model);
  await context.runPasses();
  // These requests hardly depend on earlier replies, and can be most of the cost, so they are always counted.
  if (!sendsCode && !context.isDone(codePass)) await codePass.run?.(context);
  if (!readsEntries && !context.isDone(entriesPass)) await entriesPass.run?.(context);
  const unreadBytes = coverageOf(inputs.unread.transcripts, inputs.unread.cursors).waiting;
  const notes = inputs.folder.notes.length;
  return {
    model: settings.model,
    notes,
    unreadBytes,
    requests,
    cost,
    maxCost: settings.maxCost,
    ...(sendsCode && { sendsCode }),
  };
}
