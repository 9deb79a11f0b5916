import { REDACTED } from '../../text/redaction-mark.ts';
import { mergeSpans } from '../../text/spans.ts';
import { namedSecrets } from './named.ts';
import { placedSecrets } from './placed.ts';

/**
 * Many secrets are known only by the words around them, which cutting a text into pieces may take away. Returns a
 * function that redacts those secrets of the whole text in any piece of it.
 */
export function redactorForPiecesOf(whole: string): (piece: string) => string {
  const spans = mergeSpans([...namedSecrets(whole), ...placedSecrets(whole)]);
  const secrets = new Set(spans.map(({ start, end }) => whole.slice(start, end)));
  const longestFirst = [...secrets].sort((a, b) => b.length - a.length);
  return (piece) => longestFirst.reduce((text, secret) => text.replaceAll(secret, REDACTED), piece);
}
