import { coverageOf } from '../evidence/transcripts/cursor.ts';
import { ReplayingModel, type ReplyStore } from '../model/model.ts';
import { likelyCase, NO_TOKENS, type Tokens, tariffFor } from '../model/prices.ts';
import { Collector } from '../model/source.ts';
import type { Settings } from '../namespace/settings.ts';
import { DreamContext } from './context.ts';
import type { Inputs } from './inputs.ts';

export interface Estimate {
  model: string;
  notes: number;
  unreadBytes: number;
  /** The requests that are known now. Their replies decide how many follow. */
  requests: number;
  /** USD, with an allowance for the requests that follow. */
  cost: number;
  maxCost: number;
}

/** The typical size of a judge, merge or link request with its reply. */
const FOLLOW_UP: Tokens = { ...NO_TOKENS, input: 4000, output: 1000 };
const FOLLOW_UPS_PER_REQUEST = 1;

/** Rehearses the dream as far as the stored replies take it, and prices what it would ask next. */
export async function estimateFrom(
  inputs: Inputs,
  settings: Settings,
  replies: Pick<ReplyStore, 'get'>,
): Promise<Estimate> {
  const tariff = tariffFor(settings.model, settings.price);
  let [requests, cost] = [0, 0];
  const collector = new Collector((request) => {
    requests++;
    cost += tariff(likelyCase(request)) + FOLLOW_UPS_PER_REQUEST * tariff(FOLLOW_UP);
  });
  const model = new ReplayingModel(settings, { get: (id) => replies.get(id), put: () => {} }, collector);
  await new DreamContext(inputs, settings.apply, model).runPasses();
  const unreadBytes = coverageOf(inputs.unread.transcripts, inputs.unread.cursors).waiting;
  const notes = inputs.folder.notes.length;
  return { model: settings.model, notes, unreadBytes, requests, cost, maxCost: settings.maxCost };
}
