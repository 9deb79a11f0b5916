/** A failure the user can act on. Its message names the cause and the next step. */
export class MemdreamError extends Error {
  override readonly name: string = 'MemdreamError';
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
