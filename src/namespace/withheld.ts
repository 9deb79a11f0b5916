import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { markOf } from '../evidence/transcripts/exclusions.ts';
import { Reader } from '../evidence/transcripts/reader.ts';
import { type LogFile, START } from '../evidence/transcripts/transcript.ts';
import { borrowedBy } from './borrowed.ts';
import type { OpenNamespace } from './open.ts';

const RECORDS_BETWEEN_YIELDS = 2000;

/**
 * Stores what is withheld in a form that needs neither a log's path nor another namespace's state. The caller holds
 * the run lock.
 */
export async function secureWithheld(opened: OpenNamespace): Promise<void> {
  const { namespace, store } = opened;
  const { turns, borrowed: stored = {}, anchoredTurns = 0 } = store.consent.choices();
  const borrowed = borrowedBy(namespace, store, opened.listTranscripts().files);
  const anchored = turns.length > anchoredTurns ? await anchor(opened, turns) : undefined;
  if (!anchored && isDeepStrictEqual(borrowed, stored)) return;
  await store.withWriteLock(async () => {
    const choices = { ...store.consent.choices(), borrowed };
    const all = [...new Set([...choices.turns, ...(anchored?.keys ?? [])])];
    const mark = anchored && markOf(anchored.logs);
    const forgottenIn = mark && { ...mark, logs: { ...choices.forgottenIn?.logs, ...mark.logs } };
    store.consent.choose({ ...choices, ...(anchored && { turns: all, anchoredTurns: all.length, forgottenIn }) });
  });
}

/** A turn's id can depend on its log's path. Finds the forgotten turns' keys that do not, and the logs that hold them. */
async function anchor(
  opened: OpenNamespace,
  turns: string[],
): Promise<{ keys: string[]; logs: LogFile[] } | undefined> {
  const { transcripts, memoryFolder } = opened.readableTranscripts();
  if (transcripts.length === 0) return undefined;
  const holding = new Set<string>();
  const keys: string[] = [];
  let records = 0;
  for (const transcript of transcripts) {
    const reader = new Reader(memoryFolder, {}, { silences: [], turns });
    for (const _ of reader.read(transcript, { ...START, open: {}, seen: '' }))
      if (++records % RECORDS_BETWEEN_YIELDS === 0) await setImmediate();
    if (reader.forgottenKeys.length > 0) holding.add(transcript.path);
    keys.push(...reader.forgottenKeys);
  }
  return { keys, logs: opened.listTranscripts().files.filter(({ path }) => holding.has(path)) };
}
