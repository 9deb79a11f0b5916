import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { errorCode, MemdreamError, withoutText } from '../errors.ts';

/** Why a request was not served, in words that are fit to show. Only a bug is a 500. */
export function refusalOf(error: unknown): { status: ContentfulStatusCode; message: string } {
  if (error instanceof HTTPException) return { status: error.status, message: error.message };
  const isForeseen = error instanceof MemdreamError || /^E[A-Z]+$/.test(errorCode(error) ?? '');
  return { status: isForeseen ? 409 : 500, message: withoutText(error) };
}
