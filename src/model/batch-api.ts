import { APIError } from '@anthropic-ai/sdk';
import type { MessageBatchResult } from '@anthropic-ai/sdk/resources/messages/batches';
import type { ApiAccess } from './access.ts';
import { createClient, detailOf, toHalt } from './api.ts';
import { BatchError, type Batches } from './batch.ts';
import { messageSchema, type Reply, TOO_LARGE, toReply } from './reply.ts';
import type { Halt } from './transport.ts';

const CALL = { timeout: 120_000 };
/** The tolerance on a batch's creation time. It allows for a slow upload and for clock skew. */
const TOLERANCE_MS = 15 * 60_000;

/** `onError` gets the message of each errored result. */
export function batchApi(access: ApiAccess, onError?: (message: string) => void): Batches {
  const { batches } = createClient(access).messages;
  const fail = (error: unknown): never => {
    const status = error instanceof APIError ? error.status : undefined;
    throw new BatchError(toHalt(error, access), status !== undefined && (status < 500 || status === 529));
  };
  const unless =
    (...statuses: number[]) =>
    (error: unknown): undefined => {
      const isExpected = error instanceof APIError && statuses.includes(error.status);
      // A wrong workspace is a 404 too, and a batch that is still being billed must not then count as gone.
      return isExpected && toHalt(error, access).kind !== 'refused' ? undefined : fail(error);
    };

  return {
    async create(requests) {
      const body = { requests: requests.map(({ id, params }) => ({ custom_id: id, params })) };
      // The call has no idempotency key, so a retry could be billed twice.
      return (await batches.create(body, { ...CALL, maxRetries: 0 }).catch(fail)).id;
    },

    async hasEnded(id) {
      const batch = await batches.retrieve(id, {}, CALL).catch(unless(404));
      return batch === undefined || batch.processing_status === 'ended';
    },

    async *results(id) {
      const lines = await batches.results(id, {}, CALL).catch(unless(404));
      try {
        for await (const line of lines ?? []) {
          const outcome = outcomeOf(line.result, access);
          if (outcome.error) onError?.(outcome.error.message);
          yield { id: line.custom_id, ...outcome };
        }
      } catch (error) {
        fail(error);
      }
    },

    async createdAround(time, size) {
      const ids: string[] = [];
      try {
        for await (const batch of batches.list({ limit: 1000 }, CALL)) {
          const later = Date.parse(batch.created_at) - Date.parse(time);
          if (later < -TOLERANCE_MS) break;
          if (later <= TOLERANCE_MS && Object.values(batch.request_counts).reduce((a, b) => a + b) === size)
            ids.push(batch.id);
        }
      } catch (error) {
        fail(error);
      }
      return ids;
    },

    async cancel(id) {
      await batches.cancel(id, {}, CALL).catch(unless(400, 404, 409));
    },

    async remove(id) {
      await batches.delete(id, {}, CALL).catch(unless(404));
    },
  };
}

/** An oversized request would fail again, so it gets a failure reply and the pass can split its input. */
function outcomeOf(result: MessageBatchResult, access: ApiAccess): { reply?: Reply; error?: Halt } {
  if (result.type === 'succeeded') return { reply: toReply(messageSchema.parse(result.message)) };
  if (result.type !== 'errored') return {};
  const error = new APIError(undefined, result.error, undefined, undefined);
  if (/too long|too large/i.test(error.message)) return { reply: TOO_LARGE };
  const halt = toHalt(error, access);
  const message = `A request in a batch failed (${detailOf(error, access)}).`;
  return { error: halt.kind === 'refused' ? halt : { kind: 'unavailable', message } };
}
