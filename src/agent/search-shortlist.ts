import MiniSearch from 'minisearch';
import { redact } from '../model/redact.ts';
import { withoutAccents } from '../text/accents.ts';
import { compareText } from '../text/lists.ts';
import { terms } from '../text/terms.ts';
import { oneLine } from '../text/wording.ts';
import { type Query, termsOf } from './search-query.ts';

interface Item {
  time?: string | undefined;
  /** The item's subject, already redacted. A match here scores higher than one in the text. */
  title?: string;
  boost?: number;
}

interface Candidate<T> {
  item: T;
  /** The part of the text that is indexed and ranked. */
  passage: string;
  terms: string[];
  isPhrase: boolean;
  /** The passage with enough text on both sides to hold a whole secret, so that redaction recognises it. */
  context: string;
  /** Where the context starts in the text. */
  offset: number;
}

const KEPT = 500;
const CHARS = { passage: 600, excerpt: 280, context: 12_000 };
/** A hit needs this share of the best hit's weight. Below it, only the query's common words match. */
const MIN_SHARE = 0.5;

/** Keeps the best candidates for a query in bounded memory, however many texts are offered, and indexes only those. */
export class Shortlist<T extends Item> {
  /** How many texts mentioned the query. */
  matches = 0;
  readonly #query: Query;
  /** Candidates are keyed by passage, because logs repeat themselves. */
  #candidates = new Map<string, Candidate<T>>();

  constructor(query: Query) {
    this.#query = query;
  }

  offer(item: T, written: string): void {
    const text = written.normalize();
    const mentions = this.#query.mentions(text);
    const inTitle = item.title ? this.#query.mentions(item.title.normalize()) : [];
    this.#query.observe([...mentions, ...inTitle]);
    if (mentions.length + inTitle.length === 0) return;
    this.matches++;
    const { start, end, terms: inPassage } = this.#query.passage(text, CHARS.passage, mentions);
    const terms = [...new Set([...inPassage, ...termsOf(inTitle)])];
    const offset = Math.max(0, start - CHARS.context);
    // Copy the strings, because V8 keeps the whole text in memory for as long as a slice of it lives.
    const passage = structuredClone(text.slice(start, end));
    const context = structuredClone(text.slice(offset, end + CHARS.context));
    const candidate = { item, passage, terms, isPhrase: this.#query.isPhraseOf(passage), context, offset };
    const key = `${item.title}:${passage}`;
    const twin = this.#candidates.get(key);
    if (!twin || newestFirst(candidate, twin) < 0) this.#candidates.set(key, candidate);
    if (this.#candidates.size >= 2 * KEPT) this.#prune();
  }

  get bestWeight(): number {
    return Math.max(0, ...Array.from(this.#candidates.values(), ({ terms }) => this.#query.weight(terms)));
  }

  /** Returns hits, best first, with redacted excerpts and their offsets. `bestWeight` may come from another list. */
  async best(limit: number, bestWeight: number): Promise<{ item: T; at: number; excerpt: string }[]> {
    const query = this.#query;
    const ranked = this.#ranked()
      .filter(({ terms }) => query.weight(terms) >= bestWeight * MIN_SHARE)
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
    const roughScore = (candidate: Candidate<T>): number => this.#query.weight(candidate.terms) * boostOf(candidate);
    const sorted = [...this.#candidates].sort(([, a], [, b]) => roughScore(b) - roughScore(a) || newestFirst(a, b));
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
        ...terms(withoutAccents(text)).filter((term) => !query.terms.includes(term)),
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

/** Cuts an excerpt at word boundaries where a space is near, and never inside a surrogate pair. */
function cut(text: string, start: number, end: number): string {
  let excerpt = oneLine(text.slice(start, end));
  if (start > 0) excerpt = excerpt.replace(/^(?:\S{0,15} )?/, '…');
  if (end < text.length) excerpt = excerpt.replace(/(?: \S{0,15})?$/, '…');
  return excerpt.replace(/\p{Cs}/gu, '');
}

function newestFirst(a: Candidate<Item>, b: Candidate<Item>): number {
  return compareText(b.item.time ?? '', a.item.time ?? '');
}
