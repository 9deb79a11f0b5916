import { APIError } from '@anthropic-ai/sdk';
import type { MessageBatchResult } from '@anthropic-ai/sdk/resources/messages/batches';
import { type ApiAccess, createClient, toHalt } from './api.ts';
import { BatchError, type Batches } from './batch.ts';
import { messageSchema, type Reply, TOO_LARGE, toReply } from './reply.ts';

const CALL = { timeout: 120_000 };
/** The tolerance on a batch's creation time. It allows for a slow upload and for clock skew. */
const TOLERANCE_MS = 15 * 60_000;

export function batchApi(access: ApiAccess): Batches {
  const { batches } = createClient(access).messages;
  const fail = (error: unknown): never => {
    const status = error instanceof APIError ? error.status : undefined;
    throw new BatchError(toHalt(error, access), status !== undefined && (status < 500 || status === 529));
  };
  const unless =
    (...statuses: number[]) =>
    (error: unknown): undefined =>
      error instanceof APIError && statuses.includes(error.status) ? undefined : fail(error);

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
        for await (const line of lines ?? []) yield { id: line.custom_id, reply: replyIn(line.result) };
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
function replyIn(result: MessageBatchResult): Reply | undefined {
  if (result.type === 'succeeded') return toReply(messageSchema.parse(result.message));
  const tooLarge = result.type === 'errored' && /too long|too large/i.test(result.error.error.message);
  return tooLarge ? TOO_LARGE : undefined;
}
