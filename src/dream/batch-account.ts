import { setTimeout as sleep } from 'node:timers/promises';
import { atBatchPrice, BatchError, type Batches, type BatchGatherer } from '../model/batch.ts';
import { tariffFor } from '../model/prices.ts';
import { redactData } from '../model/redact.ts';
import type { Halt } from '../model/transport.ts';
import type { Settings } from '../namespace/settings.ts';
import type { Pending, SentBatch } from '../state/pending.ts';
import type { Store } from '../store/store.ts';
import { chargeReservation } from './caps.ts';
import { noSpend, pay } from './replies.ts';

/** How long an on-demand dream gives a cancelled batch to hand over what it has finished. */
const CANCEL_WAIT_MS = 20_000;
const CANCEL_POLL_MS = 500;
const MAX_FRUITLESS_BATCHES = 3;
const STARTED_AT = performance.timeOrigin;

/** Cancels a batch and deletes it unread. The service deletes only one that has ended. */
export async function discardBatch(api: Batches, id: string): Promise<void> {
  await api.cancel(id);
  const deadline = performance.now() + CANCEL_WAIT_MS;
  while (!(await api.hasEnded(id)) && performance.now() < deadline) await sleep(CANCEL_POLL_MS);
  await api.remove(id);
}

/** A namespace's batches, from the intent to send one until it is paid for. Each step is stored before the next. */
export class BatchAccount {
  readonly pending: Pending;
  readonly #store: Store;
  readonly #api: Batches;
  #refusal: Halt | undefined;
  #lastError: Halt | undefined;

  constructor(store: Store, api: Batches) {
    this.pending = store.pending.read() ?? { batches: [], spend: noSpend(), fruitless: 0 };
    this.#store = store;
    this.#api = api;
  }

  get isWaiting(): boolean {
    return this.pending.batches.some((batch) => !batch.abandoned && !batch.unwanted);
  }

  get reasonToGiveUp(): Halt | undefined {
    if (this.pending.fruitless < MAX_FRUITLESS_BATCHES) return undefined;
    const why = this.#lastError?.message ?? 'Check the model name, or dream this namespace live to see why.';
    return { kind: 'unavailable', message: `${MAX_FRUITLESS_BATCHES} batches in a row brought no reply. ${why}` };
  }

  async send(gatherer: BatchGatherer, { model, price }: Settings, day: string | undefined): Promise<void> {
    const { requests, reserved } = gatherer;
    const sentAt = new Date().toISOString();
    const batch: SentBatch = { sentAt, requestIds: [...requests.keys()], model, price, reserved, day };
    this.pending.batches.push(batch);
    this.#save();
    try {
      batch.id = await this.#api.create([...requests.values()]);
      this.#save();
    } catch (error) {
      if (error instanceof BatchError && error.turnedDown) await this.#close(batch, 0);
      // If the namespace was erased during the call, the eraser did not know this id, so discard the batch here.
      if (batch.id && this.#store.isErased()) await discardBatch(this.#api, batch.id);
      throw error;
    }
  }

  /** Stores the replies of the batches that have ended. Throws if their results show that the account is refused. */
  async collect(): Promise<void> {
    await this.#collectEnded();
    if (this.#refusal) throw new BatchError(this.#refusal, true);
  }

  async #collectEnded(): Promise<void> {
    for (const batch of [...this.pending.batches]) {
      const id = batch.id ?? (await this.#find(batch));
      if (id === null) await this.#close(batch, 0);
      else if (id !== undefined && (await this.#api.hasEnded(id))) await this.#storeReplies(batch, id);
    }
  }

  /** Cancels what is under way, and keeps the replies that were finished. */
  async abandon(): Promise<void> {
    const running = this.pending.batches.filter((batch) => !batch.abandoned);
    for (const batch of running) {
      if (batch.id) await this.#api.cancel(batch.id);
      batch.abandoned = true;
      this.#save();
    }
    const deadline = performance.now() + CANCEL_WAIT_MS;
    await this.#collectEnded();
    while (running.some((batch) => batch.id && this.pending.batches.includes(batch)) && performance.now() < deadline) {
      await sleep(CANCEL_POLL_MS);
      await this.#collectEnded();
    }
  }

  /** Call this once the dream and its spend are committed. Only abandoned batches remain on record. */
  finish(): void {
    Object.assign(this.pending, { spend: noSpend(), fruitless: 0 });
    if (this.pending.batches.length > 0) this.#save();
    else this.#store.pending.clear();
  }

  /**
   * Finds the id of a batch whose creation was not recorded. Returns null if it was never created, and undefined if it
   * is too early to tell, since the API lists a batch's requests only after it has ended.
   */
  async #find(batch: SentBatch): Promise<string | null | undefined> {
    let certain = true;
    for (const id of await this.#api.createdAround(batch.sentAt, batch.requestIds.length)) {
      if (!(await this.#api.hasEnded(id))) certain = false;
      else {
        const ids: string[] = [];
        for await (const result of this.#api.results(id)) ids.push(result.id);
        if (ids.length > 0 && ids.every((each) => batch.requestIds.includes(each))) return id;
      }
    }
    return certain ? null : undefined;
  }

  async #storeReplies(batch: SentBatch, batchId: string): Promise<void> {
    const tariff = atBatchPrice(tariffFor(batch.model, batch.price));
    const wanted = new Set(batch.requestIds);
    const { spend } = this.pending;
    const before = spend.cost;
    let refusal: Halt | undefined;
    for await (const { id, reply, error } of this.#api.results(batchId)) {
      if (error?.kind === 'refused') refusal = error;
      else this.#lastError = error ?? this.#lastError;
      if (!reply || !wanted.delete(id)) continue;
      const stored = this.#store.replies.get(id);
      if (!stored && !batch.unwanted) this.#store.replies.put(id, await redactData(reply));
      // After a crash here, the cost of the replies that were already stored has already been logged.
      pay(spend, reply.tokens, tariff(reply.tokens), stored && !batch.abandoned ? undefined : this.#store.spending);
    }
    this.pending.fruitless =
      wanted.size < batch.requestIds.length ? 0 : this.pending.fruitless + Number(!batch.abandoned && !refusal);
    // A restart says that the cause is mended, so a refusal in an earlier batch must not stop the fleet again.
    if (Date.parse(batch.sentAt) >= STARTED_AT) this.#refusal ??= refusal;
    await this.#close(batch, spend.cost - before);
    // The service would keep the texts for a month. A failure to delete them does not affect the dream.
    await this.#api.remove(batchId).catch(() => {});
  }

  /** Saves before charging, so that a crash can leave money reserved but can never release it twice. */
  async #close(batch: SentBatch, cost: number): Promise<void> {
    this.pending.batches = this.pending.batches.filter((other) => other !== batch);
    this.#save();
    await chargeReservation(this.#store, batch.day, batch.reserved, cost);
  }

  #save(): void {
    this.#store.assertOwner();
    this.#store.pending.write(this.pending);
  }
}
