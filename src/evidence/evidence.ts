import type { ContextTurn } from './context.ts';

export type Speaker = 'human' | 'agent' | 'tool';

/**
 * - `code` is a tracked file, without its comments.
 * - `git` is what git itself shows: where a name stands, and that something left, moved or was merged.
 * - `prose` is a comment, a document or a commit message.
 */
const REPO_SOURCES = ['code', 'git', 'prose'] as const;

/** Where a text came from. `fetched` is what anyone could have written, such as a web page, mail or a vendored file. */
export type Source = Speaker | 'fetched' | (typeof REPO_SOURCES)[number];

/** A text that a change can cite, such as a turn of a transcript. Suspects store these, because transcripts expire. */
export interface Evidence {
  /** The id is the same in every log that holds a copy of the turn. */
  id: string;
  speaker: Speaker;
  /** Set when the speaker alone does not say where the text came from. */
  source?: Source;
  kind: 'speech' | 'call' | 'result';
  text: string;
  file: string;
  line: number;
  session: string;
  /** ISO 8601, in UTC. */
  time?: string;
  /** The tool call that a result answers, in one line. */
  call?: string;
  failed?: boolean;
  fetched?: boolean;
  /** For a text from the repository, the commit that it dates from. `file` is then a path from the repository's root. */
  commit?: string;
  /** For code, `text` with its comments blanked. */
  bare?: string;
  /** For a turn that screening cited, its neighbours in the log. They become the context of a quote from it. */
  around?: ContextTurn[];
}

/**
 * - `human` can change anything, including what a person asked for.
 * - `observed` shows how things are, and can correct a fact about the world.
 * - `agent` is only the agent's word.
 * - `untrusted` can support nothing.
 */
export type Trust = 'human' | 'observed' | 'agent' | 'untrusted';

type Sourced = Pick<Evidence, 'speaker' | 'source' | 'fetched'>;

export function sourceOf({ speaker, source, fetched }: Sourced): Source {
  return source ?? (fetched && speaker === 'tool' ? 'fetched' : speaker);
}

/** The only place that gives trust to evidence or a quote. A new source does not compile until it has a case here. */
export function trustOf(evidence: Sourced): Trust {
  const source = sourceOf(evidence);
  switch (source) {
    case 'human':
      return 'human';
    case 'tool':
    case 'code':
    case 'git':
      return 'observed';
    case 'agent':
      return 'agent';
    case 'fetched':
    case 'prose':
      return 'untrusted';
    default:
      // A state that a later version wrote may name a source that this version does not know.
      source satisfies never;
      return 'untrusted';
  }
}

export function isFromRepo({ source }: Pick<Evidence, 'source'>): boolean {
  return REPO_SOURCES.some((each) => each === source);
}

/** First-hand evidence can verify a note, or support a change without review. */
export function isFirstHand(evidence: Sourced): boolean {
  return ['human', 'observed'].includes(trustOf(evidence));
}
