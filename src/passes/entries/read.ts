import { z } from 'zod';
import { findAll } from '../../evidence/quotes.ts';
import { askChecked } from '../../model/ask-checked.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, optional } from '../../model/prompt-text.ts';
import type { EntryCheck } from '../../state/entry-checks.ts';
import type { Fixable } from '../../state/finding.ts';
import type { Remark } from '../../state/runs.ts';
import { latest } from '../../text/lists.ts';
import { textOf } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { VerificationError } from '../../verify/error.ts';
import { PARTS } from '../../verify/spans.ts';
import { type Dates, descriptionLines, disagreement, textOfSide, toFinding } from './disagreement.ts';
import type { ListedNote } from './due.ts';

const work = z.object({ note: z.string(), finished: copiedText.nullable(), lasting: z.boolean() });
const reply = z.object({ disagreements: z.array(disagreement), work: z.array(work) });

const REQUEST = { notes: 30, chars: 60_000 };
/** Of a longer body, the start and the end are sent. */
const LONGEST_BODY = 30_000;
const LONGEST_QUOTE = 300;

export interface Reading {
  findings: Fixable[];
  /** By the note's path. */
  verdicts: Map<string, Pick<EntryCheck, 'tracksWork' | 'finished'>>;
  failedChecks: Remark[];
}

export function inRequests<T extends ListedNote>(notes: T[]): T[][] {
  const groups: T[][] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const each of notes) {
    const size = Math.min(each.note.text.length, LONGEST_BODY) + textOfSide(each, 'index').length;
    if (used + size > REQUEST.chars || groups.at(-1)?.length === REQUEST.notes) {
      groups.push([]);
      used = 0;
    }
    groups.at(-1)?.push(each);
    used += size;
  }
  return groups;
}

/** Asks where the notes disagree with what is said of them, and which tell of finished work. */
export async function readNotes(
  notes: ListedNote[],
  model: Model,
  dates: { shown: Dates; known: Dates },
): Promise<Answer<Reading>> {
  const named = (path: string): ListedNote => {
    const listed = notes.find(({ note }) => note.path === path);
    if (!listed) throw new VerificationError(`there is no note "${clip(path, 80)}"`);
    return listed;
  };
  const answer = await askChecked(model, {
    prompt: 'entries',
    input: notes.map((each) => render(each, dates.shown)).join('\n'),
    reply,
    maxTokens: 12_000,
    itemsOf: (value) => [...value.disagreements, ...value.work],
    inputToMend: (items) =>
      notes
        .flatMap((each) => (items.some(({ note }) => note === each.note.path) ? render(each, dates.shown) : []))
        .join('\n'),
    verify: (item) =>
      'edits' in item ? toFinding(named(item.note), item, dates.known) : verdictOn(named(item.note), item),
  });
  if (answer.kind !== 'answered') return answer;

  const reading: Reading = { findings: [], verdicts: new Map(), failedChecks: [] };
  for (const checked of [...answer.value.first, ...answer.value.second]) {
    const { note } = checked.item;
    if ('failure' in checked) reading.failedChecks.push({ note, reason: checked.failure });
    else if ('fix' in checked.value) reading.findings.push(checked.value);
    // Of two verdicts on one note, the one that keeps its entry wins.
    else if (!reading.verdicts.has(note) || !checked.value.finished) reading.verdicts.set(note, checked.value);
  }
  return { kind: 'answered', value: reading };
}

function verdictOn(
  listed: ListedNote,
  { finished, lasting }: z.infer<typeof work>,
): Pick<EntryCheck, 'tracksWork' | 'finished'> {
  const { note, listings } = listed;
  // The unseen middle of a long body may say that something is still open.
  const stays = lasting || note.pinned || note.personal || listings.length === 0 || note.body.length > LONGEST_BODY;
  if (stays || !finished) return { tracksWork: true };
  const quote = oneLine(finished);
  const side = (['body', 'repository'] as const).find((each) => findAll(textOfSide(listed, each), quote).length > 0);
  if (!side || quote.length > LONGEST_QUOTE) {
    throw new VerificationError(`"${clip(quote, 80)}" is not a short, exact quote from the body or the context`);
  }
  return { tracksWork: true, finished: { quote, source: side === 'body' ? 'note' : side } };
}

function render(listed: ListedNote, datesOf: Dates): string {
  const { note, listings } = listed;
  const [body, half] = [note.body.trim(), LONGEST_BODY / 2];
  const written = PARTS.map((part) => {
    const files = part === 'index' ? listings.map(({ file }) => file) : [note];
    const day = latest(
      files.flatMap(({ path }) =>
        datesOf(path, part === 'description' ? descriptionLines(note) : textOfSide(listed, part)),
      ),
    );
    return [`${part}-written`, day?.slice(0, 10)];
  });
  const parts = [
    ...listings.map((listing) => element('index', escaped(textOf(listing.file.text, listing).trimEnd()))),
    optional('description', note.description),
    optional('body', body.length > LONGEST_BODY ? `${body.slice(0, half)}\n[…]\n${body.slice(-half)}` : body),
    optional('context', textOfSide(listed, 'repository')),
  ];
  return element('note', parts, { id: note.path, type: note.type, ...Object.fromEntries(written) });
}
