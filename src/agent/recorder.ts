import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { diffArrays } from 'diff';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { OpenNamespace } from '../namespace/open.ts';
import { readPlainFile } from '../store/disk.ts';
import { readRecord, toRecord } from '../store/records.ts';
import type { Planned } from '../store/store.ts';
import { unpackDigests } from '../text/digest.ts';
import { withLockRetries } from './locking.ts';
import { type GivenMessage, isHuman, keyOf, type RecordedMessage, recordedMessages, toLines } from './recording.ts';

/** Tracks which messages of a conversation have been processed. It holds no text. */
const progressSchema = z.object({
  /** The concatenated keys of all messages seen so far, whether recorded or withheld. */
  seen: z.string(),
  time: z.string(),
  paused: z.boolean(),
});
type Progress = z.infer<typeof progressSchema>;

/** Appends to one conversation's recording what is new in its history. */
export class Recorder {
  readonly #opened: OpenNamespace;
  readonly #paths: { log: string; progress: string };
  readonly #started = new Date().toISOString();
  readonly #inOrder = pLimit(1);

  /** The caller has checked that `conversation` is a safe file name. */
  constructor(opened: OpenNamespace, conversation: string) {
    const { dir, recordings } = opened.store;
    this.#opened = opened;
    this.#paths = {
      log: `${relative(dir, recordings)}/${conversation}.jsonl`,
      progress: `conversations/${conversation}.json`,
    };
  }

  record(history: readonly GivenMessage[]): Promise<{ recorded: number; withheld: number }> {
    const { store } = this.#opened;
    const messages = recordedMessages(history);
    return this.#inOrder(async () => {
      // Writing would recreate an erased namespace's state directory, so it needs a message from after the erasure.
      if (store.isErased() && !messages.some(this.#consented(messages, undefined)))
        return { recorded: 0, withheld: messages.length };
      return withLockRetries(() => store.commitPlanned(() => this.#planAppend(messages)));
    });
  }

  async #planAppend(messages: RecordedMessage[]): Promise<Planned<{ recorded: number; withheld: number }>> {
    const { store } = this.#opened;
    const last = readRecord<Progress>(join(store.dir, this.#paths.progress), progressSchema);
    const { fresh, seen } = newMessages(messages, unpackDigests(last?.seen ?? ''));
    const kept = fresh.filter(this.#consented(fresh, last));
    const progress: Progress = { seen, time: new Date().toISOString(), paused: this.#opened.isPaused() };
    const records = { [this.#paths.progress]: toRecord(progress) };
    const lines = await toLines(kept, progress.time);
    if (lines) records[this.#paths.log] = (readPlainFile(join(store.dir, this.#paths.log)) ?? '') + lines;

    mkdirSync(store.memory, { recursive: true });
    const onCommitted = (): void => {
      if (lines) store.audit({ actor: 'agent', action: 'record', size: Buffer.byteLength(lines) });
    };
    const result = { recorded: kept.length, withheld: fresh.length - kept.length };
    return { result, commit: { files: [], records }, onCommitted };
  }

  /** A message is recorded only if it cannot have been said during a pause, or before an erasure. */
  #consented(fresh: RecordedMessage[], last: Progress | undefined): (message: RecordedMessage, i: number) => boolean {
    const { store } = this.#opened;
    if (this.#opened.isPaused()) return () => false;
    const now = new Date().toISOString();
    const silences = store.consent.exclusions()?.silences ?? [];
    const isClear = (start: string, end: string): boolean =>
      silences.every(({ from, to }) => end < (from?.time ?? '') || (to !== undefined && start >= to.time));
    const latestExchange = fresh.findLastIndex(isHuman);

    return ({ timestamp }, i) => {
      if (timestamp) return isClear(timestamp, timestamp);
      // The last call came during a pause. The application calls after each exchange, so only the latest is new.
      if (last?.paused) return latestExchange !== -1 && i >= latestExchange;
      // An erasure deletes the progress too, so earlier messages that look new may predate the erasure.
      if (!last && store.consent.tombstone() && i < latestExchange) return false;
      return isClear(last?.time ?? this.#started, now);
    };
  }
}

/** Finds new messages by a diff and not by position, since a history may have been trimmed, compacted or retried. */
function newMessages(messages: RecordedMessage[], seen: string[]): { fresh: RecordedMessage[]; seen: string } {
  const parts = diffArrays(seen, messages.map(keyOf));
  const isFresh = parts.flatMap(({ value, added, removed }) => (removed ? [] : value.map(() => added)));
  return { fresh: messages.filter((_, i) => isFresh[i]), seen: parts.flatMap(({ value }) => value).join('') };
}
