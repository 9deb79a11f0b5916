import { json } from 'node:stream/consumers';

const ROUTE = /^\/v1\/messages\/batches(?:\/([^/?]+)(\/results|\/cancel)?)?(?:\?|$)/;

/**
 * Fakes the Message Batches API. A batch ends when it is first polled. If `holding` is set, call `end` to end it.
 * - `created`: every batch, with its `requests` as an answer function sees them, and `cancelled` and `removed`.
 * - `resultType(request, batch)`: `succeeded` (the default), `errored`, `expired`, `canceled` or `missing`.
 * - `onCreate(batch)`: runs before the reply to a create request, and may return `{ status, lost }` to fail it. With
 * `lost`, the batch is created although the client sees an error.
 */
export function batchRoutes({ describe, resultOf, objectionTo }) {
  const batches = {
    created: [],
    holding: false,
    resultType: (_request, batch) => (batch.cancelled ? 'canceled' : 'succeeded'),
    onCreate: (_batch) => undefined,
    async end(which = batches.created) {
      for (const batch of [which].flat()) {
        batch.ending ??= resultsOf(batch).then((results) => Object.assign(batch, { results }));
        await batch.ending;
      }
    },
  };

  async function resultsOf(batch) {
    const results = [];
    for (const request of batch.requests) {
      const type = batches.resultType(request, batch);
      const error = { type: 'error', error: { type: 'api_error', message: 'internal error' } };
      const result = type === 'succeeded' ? await resultOf(request) : { type, ...(type === 'errored' && { error }) };
      if (type !== 'missing') results.unshift({ custom_id: request.id, result });
    }
    return results;
  }

  function shown(batch, host) {
    const { id, createdAt, results, requests, cancelled } = batch;
    const counts = {
      processing: results ? 0 : requests.length,
      succeeded: results ? requests.length : 0,
      errored: 0,
      canceled: 0,
      expired: 0,
    };
    return {
      id,
      type: 'message_batch',
      created_at: createdAt,
      processing_status: results ? 'ended' : cancelled ? 'canceling' : 'in_progress',
      request_counts: counts,
      results_url: results ? `http://${host}/v1/messages/batches/${id}/results` : null,
    };
  }

  async function create(incoming) {
    const body = await json(incoming);
    const ids = body.requests.map((request) => request.custom_id);
    const objection =
      new Set(ids).size < ids.length || ids.some((id) => !/^[\w-]{1,64}$/.test(id))
        ? 'custom_id is invalid'
        : body.requests.map(({ params }) => objectionTo(params)).find(Boolean);
    if (objection) return { status: 400, message: objection };
    const requests = body.requests.map(({ custom_id: id, params }) => ({ id, ...describe(params) }));
    const batch = { id: `msgbatch_${crypto.randomUUID()}`, createdAt: new Date().toISOString(), requests };
    batches.created.push(batch);
    const fault = await batches.onCreate(batch);
    if (fault?.status && !fault.lost) batches.created.splice(batches.created.indexOf(batch), 1);
    return fault?.status ? fault : { body: shown(batch, incoming.headers.host) };
  }

  /** Returns `{ body }`, `{ lines }` or `{ status }`, or undefined if the request is not for a batch route. */
  async function handle(incoming) {
    const [matched, id, action] = ROUTE.exec(incoming.url) ?? [];
    if (!matched) return undefined;
    const { host } = incoming.headers;
    const known = batches.created.filter((batch) => !batch.removed);
    if (!id && incoming.method === 'POST') return create(incoming);
    if (!id) return { body: { data: known.toReversed().map((batch) => shown(batch, host)), has_more: false } };
    const batch = known.find((each) => each.id === id);
    if (!batch) return { status: 404 };
    if (action === '/results') return { lines: batch.results };
    if (action === '/cancel') batch.cancelled = true;
    else if (incoming.method === 'DELETE') batch.removed = true;
    else if (!batches.holding || batch.cancelled) await batches.end(batch);
    return { body: shown(batch, host) };
  }

  return { batches, handle };
}
