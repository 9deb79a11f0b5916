import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { isSystemError, MemdreamError, withoutText } from '../errors.ts';

/** Maps an error to a status and a message that is safe to show. Only a bug gives a 500. */
export function refusalOf(error: unknown): { status: ContentfulStatusCode; message: string } {
  if (error instanceof HTTPException) return { status: error.status, message: error.message };
  const isForeseen = error instanceof MemdreamError || isSystemError(error);
  return { status: isForeseen ? 409 : 500, message: withoutText(error) };
}
