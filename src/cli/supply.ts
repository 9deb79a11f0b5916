import { closeSync, openSync, writeFileSync } from 'node:fs';
import type { Supply } from '../dream/supply.ts';
import { errorCode, MemdreamError } from '../errors.ts';
import { requestLine } from '../model/batch-files.ts';

/** Only the environment gives a key: never a `.env` file, a profile or a login that happens to be on the machine. */
export async function supplyFromEnv(env: NodeJS.ProcessEnv, signal: AbortSignal): Promise<Supply> {
  const apiKey = env.ANTHROPIC_API_KEY?.trim();
  if (!apiKey) return { kind: 'none' };
  const { apiTransport } = await import('../model/api.ts');
  return {
    kind: 'live',
    transport: apiTransport({ apiKey, baseUrl: env.ANTHROPIC_BASE_URL || undefined }, { signal }),
  };
}

/** Writes each request as it comes, so that a large export is never held in memory. */
export class RequestFile {
  requests = 0;
  readonly #fd: number;

  constructor(path: string) {
    try {
      this.#fd = openSync(path, 'w', 0o600);
    } catch (error) {
      throw new MemdreamError(
        `Could not write ${path} (${errorCode(error)}). Check the path given to --save-requests.`,
      );
    }
  }

  readonly supply: Supply = {
    kind: 'export',
    onRequest: (request) => {
      writeFileSync(this.#fd, requestLine(request));
      this.requests++;
    },
  };

  close(): void {
    closeSync(this.#fd);
  }
}
