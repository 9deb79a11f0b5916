import { MemdreamError } from '../errors.ts';
import type { Namespace } from '../namespace/namespace.ts';
import type { Hosted, HostedReceipt } from '../store/hosted/erase.ts';
import type { OutsideCopy } from './elsewhere.ts';

/** Runs a removal in the hosted store, if there is one. `again` names the command to repeat if the removal fails. */
export async function removeHosted(
  { memory, memoryStore }: Namespace,
  again: string,
  remove: (hosted: Hosted) => Promise<HostedReceipt>,
): Promise<{ survivors: OutsideCopy[]; unfinished: string[] }> {
  if (!memoryStore) return { survivors: [], unfinished: [] };
  try {
    const { remains } = await remove({ memory, memoryStore });
    return { survivors: remains.map((what) => ({ place: 'Managed Agents', what })), unfinished: [] };
  } catch (error) {
    if (!(error instanceof MemdreamError)) throw error;
    const message = `The hosted store may still hold text. ${error.message} ${again} again to finish.`;
    return { survivors: [], unfinished: [message] };
  }
}
