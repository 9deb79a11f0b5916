/** A failure the user can act on. Its message names the cause and the next step. */
export class MemdreamError extends Error {
  override readonly name: string = 'MemdreamError';
}

/** Such as ENOENT. The numbers that a DOMException or a library puts there are not codes in this sense. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For logs and Redis. The message of an error that we did not word could quote what was being read. */
export function withoutText(error: unknown): string {
  if (error instanceof MemdreamError || errorCode(error)?.match(/^E[A-Z]+$/)) return errorMessage(error);
  const place =
    error instanceof Error ? /^\s+at (.*)$/m.exec(error.stack?.replace(error.message, '') ?? '')?.[1] : undefined;
  return `A bug in memdream (${error instanceof Error ? error.name : 'unknown error'}${place ? ` at ${place}` : ''}). Run this namespace by hand to see all of it.`;
}
