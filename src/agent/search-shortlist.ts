import MiniSearch from 'minisearch';
import { redact } from '../model/redact.ts';
import { compareText } from '../text/lists.ts';
import { terms } from '../text/terms.ts';
import { oneLine } from '../text/wording.ts';
import { type Query, termsOf } from './search-query.ts';

interface Item {
  time?: string | undefined;
  /** What it is about, redacted. A mention here counts for more. */
  title?: string;
  /** Multiplies its score. */
  boost?: number;
}

interface Candidate<T> {
  item: T;
  /** What is ranked. */
  passage: string;
  terms: string[];
  isPhrase: boolean;
  /** The passage with enough on both sides that a secret in it is whole, and so is redacted. */
  context: string;
  /** Where the context starts in the text. */
  offset: number;
}

const KEPT = 500;
const CHARS = { passage: 600, excerpt: 280, context: 12_000 };
/** A hit must have this share of the weight of the best one. Below it, only the query's common words match. */
const LEAST_SHARE = 0.5;

/** The best of any number of texts for a query, in bounded memory. Only these are indexed. */
export class Shortlist<T extends Item> {
  /** How many texts mentioned the query. */
  matches = 0;
  readonly #query: Query;
  /** By passage, because logs repeat themselves. */
  #candidates = new Map<string, Candidate<T>>();

  constructor(query: Query) {
    this.#query = query;
  }

  offer(item: T, text: string): void {
    const mentions = this.#query.mentions(text);
    const inTitle = item.title ? this.#query.mentions(item.title) : [];
    this.#query.observe([...mentions, ...inTitle]);
    if (mentions.length + inTitle.length === 0) return;
    this.matches++;
    const { start, end, terms: inPassage } = this.#query.passage(text, CHARS.passage, mentions);
    const terms = [...new Set([...inPassage, ...termsOf(inTitle)])];
    const offset = Math.max(0, start - CHARS.context);
    // A slice would keep the whole text alive.
    const { passage, context } = structuredClone({
      passage: text.slice(start, end),
      context: text.slice(offset, end + CHARS.context),
    });
    const candidate = { item, passage, terms, isPhrase: this.#query.isPhraseOf(passage), context, offset };
    const key = `${item.title}:${passage}`;
    const twin = this.#candidates.get(key);
    if (!twin || newestFirst(candidate, twin) < 0) this.#candidates.set(key, candidate);
    if (this.#candidates.size >= 2 * KEPT) this.#prune();
  }

  get bestWeight(): number {
    return Math.max(0, ...Array.from(this.#candidates.values(), ({ terms }) => this.#query.weight(terms)));
  }

  /** Best first, each with a redacted excerpt and its place in the text. `bestWeight` may be that of a rival list. */
  async best(limit: number, bestWeight: number): Promise<{ item: T; at: number; excerpt: string }[]> {
    const query = this.#query;
    const ranked = this.#ranked()
      .filter(({ terms }) => query.weight(terms) >= bestWeight * LEAST_SHARE)
      .slice(0, 2 * limit);
    const texts = await redact(ranked.map(({ context }) => context));
    const hits = ranked.flatMap(({ item, context, offset }, i) => {
      const text = texts[i] ?? '';
      const at = offset + query.passage(context, CHARS.excerpt).at;
      const { start, end, terms } = query.passage(text, CHARS.excerpt);
      const wasOnlyInSecret = terms.length + query.mentions(item.title ?? '').length === 0;
      return wasOnlyInSecret ? [] : { item, at, excerpt: cut(text, start, end) };
    });
    return hits.slice(0, limit);
  }

  #prune(): void {
    const promise = (candidate: Candidate<T>): number => this.#query.weight(candidate.terms) * boostOf(candidate);
    const sorted = [...this.#candidates].sort(([, a], [, b]) => promise(b) - promise(a) || newestFirst(a, b));
    this.#candidates = new Map(sorted.slice(0, KEPT));
  }

  #ranked(): Candidate<T>[] {
    const query = this.#query;
    const candidates = [...this.#candidates.values()].sort(newestFirst);
    const index = new MiniSearch<{ id: number; passage: string; title: string | undefined }>({
      fields: ['passage', 'title'],
      // The other words count only towards a passage's length.
      tokenize: (text) => [
        ...query.mentions(text).map(({ term }) => term),
        ...terms(text).filter((term) => !query.terms.includes(term)),
      ],
    });
    index.addAll(candidates.map(({ passage, item }, id) => ({ id, passage, title: item.title })));
    return index
      .search(query.terms.join(' '), {
        tokenize: (text) => text.split(' '),
        // Within a shortlist every term looks common, so its rarity comes from the scan.
        boostTerm: (term) => query.weight([term]),
        boost: { title: 2 },
        boostDocument: (id) => boostOf(candidates[id] as Candidate<T>),
      })
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .map(({ id }) => candidates[id] as Candidate<T>);
  }
}

function boostOf({ item, isPhrase }: Candidate<Item>): number {
  return (item.boost ?? 1) * (isPhrase ? 2 : 1);
}

/** Between words, if there is a space nearby, and never within a character. */
function cut(text: string, start: number, end: number): string {
  let excerpt = oneLine(text.slice(start, end));
  if (start > 0) excerpt = excerpt.replace(/^(?:\S{0,15} )?/, '…');
  if (end < text.length) excerpt = excerpt.replace(/(?: \S{0,15})?$/, '…');
  return excerpt.replace(/\p{Cs}/gu, '');
}

function newestFirst(a: Candidate<Item>, b: Candidate<Item>): number {
  return compareText(b.item.time ?? '', a.item.time ?? '');
}
