import { apiAccessIn, hasModel } from '../model/access.ts';
import type { Diagnoses } from './diagnoses.ts';

const ANSWER_MS = 10_000;
const NO_LIST =
  'The API lists no models, so the key was not checked. A gateway may not; otherwise, correct ANTHROPIC_BASE_URL.';

/** Asks for the list of models, which is free. */
export async function checkKey(found: Diagnoses, models: Set<string>, env: NodeJS.ProcessEnv): Promise<void> {
  if (!hasModel({}, env)) {
    const message = 'With no key, dreams make only structural repairs. Set ANTHROPIC_API_KEY, or "via: claude-login".';
    return found.add('model', 'warning', message);
  }
  const { createClient, toHalt } = await import('../model/api.ts');
  const access = apiAccessIn(env);
  try {
    const options = { maxRetries: 1, signal: AbortSignal.timeout(ANSWER_MS) };
    const { data } = await createClient(access).models.list({ limit: 1000 }, options);
    if (!data?.length) return found.add('model', 'warning', NO_LIST);
    found.add('model', 'ok', 'The API accepts the key.');
    for (const model of models) {
      if (!data.some(({ id }) => id === model))
        found.add('model', 'warning', `The API does not list ${model}. Unless it is an alias, set another "model".`);
    }
  } catch (error) {
    const { kind, message } = toHalt(error, access);
    const hasNoList = kind !== 'refused' && (error as { status?: number }).status === 404;
    if (hasNoList) return found.add('model', 'warning', NO_LIST);
    found.add('model', kind === 'busy' ? 'warning' : 'wrong', message);
  }
}
