import type { Traces } from './traces.ts';

/** The fields that hold the turns around a quote, or around a turn that may yet be quoted. */
const FIELDS = ['context', 'around'];

/**
 * Removes, at any depth of a stored value, each context that has a trace of a forgotten note. It goes whole, because
 * the turns beside a trace may repeat it in other words. Call this first: the quote itself can then stay.
 */
export function scrubContexts(value: unknown, traces: Traces): void {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value)) {
    const isContext = FIELDS.includes(key) && Array.isArray(inner);
    if (!isContext) scrubContexts(inner, traces);
    else if (traces.areIn(inner) || inner.some(({ text }) => traces.isHintedIn(text)))
      delete (value as Record<string, unknown>)[key];
  }
}
