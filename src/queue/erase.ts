import { type Erasure, erase } from '../actions/erase.ts';
import { batchesFor } from '../model/access.ts';
import type { OpenNamespace } from '../namespace/open.ts';

/** Erases a namespace, and then takes it out of its fleet's queue and reports, which the actions know nothing of. */
export async function eraseEverywhere(opened: OpenNamespace, redisUrl = process.env.REDIS_URL): Promise<Erasure> {
  const receipt = await erase(opened, await batchesFor(process.env));
  if (!opened.fleet) return receipt;
  const { withdrawFromFleet } = await import('./withdraw.ts');
  receipt.unfinished.push(...(await withdrawFromFleet(opened.fleet, opened.namespace.name, redisUrl)));
  return receipt;
}
