import MiniSearch from 'minisearch';
import { terms, Vocabulary } from './terms.ts';

/** A query uses only its rarest terms, which takes milliseconds. A whole passage would take seconds. */
const QUERY_TERMS = 12;
const CANDIDATES = 200;

/** Full-text search over any items. */
export class Search<T> {
  readonly vocabulary: Vocabulary;
  readonly #items: T[];
  readonly #index = new MiniSearch<{ id: number; text: string }>({ fields: ['text'], tokenize: terms });

  constructor(items: T[], textOf: (item: T) => string) {
    const texts = items.map(textOf);
    this.#items = items;
    this.vocabulary = new Vocabulary(texts);
    this.#index.addAll(texts.map((text, id) => ({ id, text })));
  }

  /** Best first; equal scores keep the items' order. */
  find(query: string): { item: T; score: number }[] {
    const queries = this.vocabulary.mentions(query).slice(0, QUERY_TERMS);
    return this.#index
      .search(queries.join(' '), { tokenize: (text) => text.split(' ') })
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .map(({ id, score }) => ({ item: this.#items[id] as T, score }));
  }

  /** Up to `most` items for each query: first the best hit of every query, then the second best, and so on. */
  nearest(queries: string[], most: number, counts: (item: T, query: string) => boolean = () => true): T[] {
    const hits = queries.map((query) =>
      this.find(query)
        .slice(0, CANDIDATES)
        .filter(({ item }) => counts(item, query)),
    );
    const ranks = Array.from({ length: most }, (_, rank) => hits.flatMap((found) => found[rank] ?? []));
    return [...new Set(ranks.flat().map(({ item }) => item))];
  }
}
