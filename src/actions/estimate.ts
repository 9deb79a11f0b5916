import type { DreamOptions } from '../dream/dream.ts';
import { type Estimate, estimateFrom } from '../dream/estimate.ts';
import { readInputs } from '../dream/inputs.ts';
import { Replies } from '../dream/replies.ts';
import { takeSnapshot } from '../dream/snapshot.ts';
import type { OpenNamespace } from '../namespace/open.ts';

/** What a dream would cost. It calls no model and stores nothing. */
export async function estimate(
  opened: OpenNamespace,
  options: Partial<Pick<DreamOptions, 'settings' | 'full' | 'replies' | 'onProgress'>> = {},
): Promise<Estimate> {
  const { store } = opened;
  await store.refresh();
  options.onProgress?.('Reading notes and transcripts');
  const state = store.state();
  // Using the repository's cache would write to it.
  const snapshot = await takeSnapshot(opened, options.full ?? false, false);
  const inputs = await readInputs(snapshot, state, store.memory, store.runs());
  const replies = new Replies(store.replies, options.replies);
  return estimateFrom(inputs, options.settings ?? opened.settings, { get: (id) => replies.peek(id) });
}
