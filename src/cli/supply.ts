import type { Supply } from '../dream/supply.ts';
import { onInterrupt } from './interrupt.ts';

/** Only the environment gives a key: never a `.env` file, a profile or a login that happens to be on the machine. */
export async function supplyFromEnv(env: NodeJS.ProcessEnv): Promise<Supply> {
  const apiKey = env.ANTHROPIC_API_KEY?.trim();
  if (!apiKey) return { kind: 'none' };
  const { apiTransport } = await import('../model/api.ts');
  return {
    kind: 'live',
    transport: apiTransport({ apiKey, baseUrl: env.ANTHROPIC_BASE_URL || undefined }, { signal: onInterrupt() }),
  };
}
