/** A failure the user can act on. Its message names the cause and the next step. */
export class MemdreamError extends Error {
  override readonly name: string = 'MemdreamError';
}

/** Returns a string code such as ENOENT. The numeric codes of a DOMException or a library are ignored. */
export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** Whether the operating system reported the error, as with ENOENT. Its message holds paths but no file content. */
export function isSystemError(error: unknown): boolean {
  return /^E[A-Z]+$/.test(errorCode(error) ?? '');
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A message that is safe for logs and Redis. An unexpected error's own message could quote a note or transcript. */
export function withoutText(error: unknown): string {
  if (error instanceof MemdreamError || isSystemError(error)) return errorMessage(error);
  const place =
    error instanceof Error ? /^\s+at (.*)$/m.exec(error.stack?.replace(error.message, '') ?? '')?.[1] : undefined;
  return `A bug in memdream (${error instanceof Error ? error.name : 'unknown error'}${place ? ` at ${place}` : ''}). Run this namespace by hand to see all of it.`;
}
