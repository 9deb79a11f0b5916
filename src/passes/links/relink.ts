import { z } from 'zod';
import { findAll } from '../../evidence/quotes.ts';
import type { Folder } from '../../memory/folder.ts';
import { headingsOf } from '../../memory/headings.ts';
import type { BrokenLink } from '../../memory/link-graph.ts';
import { similarity, toName } from '../../memory/near-names.ts';
import { type Note, stem } from '../../memory/note.ts';
import type { Model } from '../../model/model.ts';
import { copiedText, element, escaped } from '../../model/prompt-text.ts';
import type { LinkVerdict } from '../../state/verdicts.ts';
import { chunks, groupBy } from '../../text/lists.ts';
import { Search } from '../../text/search.ts';
import { textOf } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { type LinkKnowledge, Repairer } from './repairer.ts';

const reply = z.object({ retargets: z.array(z.object({ quote: copiedText, candidate: copiedText, link: z.int() })) });

interface Query {
  key: string;
  links: BrokenLink[];
  /** What the model is shown of each note or heading that it may choose. */
  candidates: Map<string, string>;
}

const LINKS_PER_REQUEST = 15;
/** A file with more dead names than this is a list of placeholders, and asking about them all would be costly. */
const LINKS_PER_FILE = 90;
const CANDIDATES = { byName: 3, byContext: 4, headings: 60 };
const CONTEXT_CHARS = 200;

/**
 * Asks Claude for the targets of links that code could not repair. A verdict is cached until a new note could change
 * it. `failure` says why some links got no verdict.
 */
export async function relink(
  folder: Folder,
  knowledge: LinkKnowledge,
  isNew: (note: Note) => boolean,
  model: Model,
): Promise<{ verdicts: LinkVerdict[]; complete: boolean; failure?: string }> {
  const repairer = new Repairer(folder, knowledge);
  const anyNew = folder.notes.some(isNew);
  const undecided = repairer.repairable.filter(([, [first]]) => {
    const kind = first && repairer.repair(first).kind;
    return kind === 'unknown' || kind === 'decided';
  });
  const open = [...groupBy(undecided, ([, [first]]) => first?.from.path ?? '').values()]
    .flatMap((ofOneFile) => ofOneFile.slice(0, LINKS_PER_FILE))
    .filter(
      ([, [first]]) => first && repairer.repair(first).kind === 'unknown' && (anyNew || !repairer.verdictOn(first)),
    );
  if (open.length === 0) return { verdicts: [], complete: true };

  const search = new Search(folder.notes, (note) => `${note.path}\n${preview(note)}`);
  const queries = open
    .map(([key, links]): Query => ({ key, links, candidates: candidatesFor(folder, links, repairer, search) }))
    .filter(({ links: [first], candidates }) => {
      const verdict = first && repairer.verdictOn(first);
      const couldChangeIt = (id: string): boolean =>
        !verdict?.options.includes(id) &&
        isNew(folder.get(first?.resolution.kind === 'found' ? first.resolution.path : id) as Note);
      return !verdict || [...candidates.keys()].some(couldChangeIt);
    });

  const verdictOn = ({ key, candidates }: Query, to: string | null): LinkVerdict => ({
    key,
    to,
    options: [...candidates.keys()],
  });
  const result: Awaited<ReturnType<typeof relink>> = {
    verdicts: queries.filter((query) => query.candidates.size === 0).map((query) => verdictOn(query, null)),
    complete: true,
  };
  const answerable = queries.filter((query) => query.candidates.size > 0);
  const groups = chunks(answerable, LINKS_PER_REQUEST);
  const answers = await Promise.all(
    groups.map((group) => model.ask({ prompt: 'relink', input: group.map(render).join('\n'), reply, maxTokens: 8000 })),
  );
  for (const [n, answer] of answers.entries()) {
    if (answer.kind === 'failed') result.failure = answer.reason;
    if (answer.kind !== 'answered') result.complete = false;
    else {
      for (const [i, query] of (groups[n] ?? []).entries()) {
        const proved = answer.value.retargets.find(
          ({ link, candidate, quote }) =>
            link === i + 1 &&
            quote.trim().length > 2 &&
            findAll(query.candidates.get(candidate) ?? '', quote).length > 0,
        );
        result.verdicts.push(verdictOn(query, proved?.candidate ?? null));
      }
    }
  }
  return result;
}

function candidatesFor(
  folder: Folder,
  links: BrokenLink[],
  repairer: Repairer,
  search: Search<Note>,
): Query['candidates'] {
  const first = links[0] as BrokenLink;
  const target = first.resolution.kind === 'found' ? folder.get(first.resolution.path) : undefined;
  if (target) {
    const headings = headingsOf(folder, target).slice(0, CANDIDATES.headings);
    return new Map(headings.map((heading) => [heading, heading]));
  }

  const wanted = toName(stem(first.link.target), undefined);
  const byName = repairer.names.all
    .map((name) => ({ name, score: similarity(wanted, name) }))
    .filter(({ score }) => score >= 0.4)
    .sort((a, b) => b.score - a.score);
  const byContext = [first.link.target, `${first.link.target} ${context(first)}`].flatMap((query) =>
    search.find(query).slice(0, CANDIDATES.byContext),
  );
  const notes = [
    ...byName.slice(0, CANDIDATES.byName).flatMap(({ name }) => folder.get(name.item) ?? []),
    ...byContext.map(({ item }) => item),
  ];
  return new Map(notes.filter((note) => note !== first.from).map((note) => [note.path, preview(note)]));
}

function preview(note: Note): string {
  return clip(oneLine(`${note.description ?? ''} ${note.body.slice(0, 1000)}`), 500);
}

function context({ from, link }: BrokenLink): string {
  return oneLine(from.text.slice(Math.max(from.header.end, link.start - CONTEXT_CHARS), link.end + CONTEXT_CHARS));
}

function render({ links, candidates }: Query, i: number): string {
  const first = links[0] as BrokenLink;
  const contexts = links
    .slice(0, 3)
    .map((broken) => element('context', escaped(context(broken)), { in: broken.from.path }));
  const options = Array.from(candidates, ([id, text]) => element('candidate', escaped(text), { id }));
  return element('link', [...contexts, ...options], {
    number: String(i + 1),
    to: textOf(first.from.text, first.link.address),
  });
}
