import { z } from 'zod';
import { findAll } from '../../evidence/quotes.ts';
import { claimKeys } from '../../memory/claims.ts';
import type { Replacement } from '../../memory/edits.ts';
import { valueSpan } from '../../memory/header.ts';
import type { Note } from '../../memory/note.ts';
import { copiedText } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import { shortDigest } from '../../text/digest.ts';
import { earliest, latest } from '../../text/lists.ts';
import { lineNumber, linesAround, type Span, splice, textOf } from '../../text/spans.ts';
import { clip, oneLine } from '../../text/wording.ts';
import { keyWords, usedIn } from '../../text/words.ts';
import { fullDatesIn } from '../../verify/dates.ts';
import { VerificationError } from '../../verify/error.ts';
import { factsIn, knownFrom } from '../../verify/facts.ts';
import { PARTS, placeEdits } from '../../verify/spans.ts';
import { defineKind } from '../kind.ts';
import type { ListedNote } from './due.ts';

export const STALE_ENTRY = defineKind('stale-entry', {
  title: 'Brought into agreement',
  isEditable: true,
  requeue({ ledger }, { finding }) {
    delete ledger[finding.note]?.entries;
  },
});

export const disagreement = z.object({
  note: z.string(),
  right: z.enum([...PARTS, 'repository']),
  quote: copiedText,
  dated: copiedText.nullable(),
  edits: z.array(z.object({ old: copiedText, new: copiedText, part: z.enum(PARTS) })),
  about: z.enum(['world', 'person']),
});

type Disagreement = z.infer<typeof disagreement>;
type Side = Disagreement['right'];

/** The known dates of some lines of the file at `path`. */
export type Dates = (path: string, lines: string) => string[];

/** Whole lines of a file. */
interface Lines {
  path: string;
  text: string;
}

const NAMES: Record<Side, string> = {
  body: 'the note',
  description: 'the description',
  index: 'the index',
  repository: 'the repository',
};
const SHORTEST_QUOTE = 2;
/** An edit that shortens its text by more than this drops more than one stale claim. */
const MOST_REMOVED = 80;
const DAY = /(?<!\d)(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)/g;

export function textOfSide({ note, listings, merges }: ListedNote, side: Side): string {
  if (side === 'index') return listings.map((listing) => textOf(listing.file.text, listing)).join('\n');
  if (side === 'repository') return merges.map(({ text }) => text).join('\n');
  return side === 'body' ? note.body : (note.description ?? '');
}

/** The description as the header spells it, which is how its lines are dated. */
export function descriptionLines({ text, header }: Note): string {
  const span = valueSpan(text, header, 'description');
  return span ? textOf(text, linesAround(text, span)) : '';
}

/** Checks a disagreement, and decides whether its fix needs a person. Throws a `VerificationError`. */
export function toFinding(listed: ListedNote, item: Disagreement, datesOf: Dates): Fixable {
  const { note, listings } = listed;
  const right = textOfSide(listed, item.right);
  for (const quote of [item.quote, item.dated ?? item.quote]) {
    if (quote.trim().length < SHORTEST_QUOTE || findAll(right, quote).length === 0)
      throw new VerificationError(`"${clip(oneLine(quote), 80)}" is not in the ${item.right}`);
  }
  if (item.edits.some(({ part }) => part === item.right))
    throw new VerificationError(`it edits the ${item.right}, which it calls right`);
  const body = { start: note.header.end, end: note.text.length };
  const edits = placeEdits({ id: note.path, file: note, body, text: note.body, entries: listings }, item.edits);
  const stale = edits.map((edit) => linesOf(fileOf(listed, edit), { start: edit.at, end: edit.at + edit.old.length }));
  const before = stale.map(({ text }) => text).join('\n');
  assertSupported(listed, edits, [right, before]);

  const proof = proofLines(listed, item);
  const parts = [...new Set(item.edits.map(({ part }) => NAMES[part]))];
  const says = (text: string): string => `“${clip(oneLine(text), 160)}”`;
  const both = `${parts.join(' and ')} ${parts.length > 1 ? 'say' : 'says'} ${says(item.edits[0]?.old ?? '')}, but ${NAMES[item.right]} says ${says(item.quote)}`;
  const doubt = whyNotSafe(note, item, [right, before]) ?? whyNotLater(listed, item, { proof, stale }, datesOf);
  // One line can hold two stale claims, whose fixes must not be taken for one.
  const span = shortDigest(item.edits.map((edit) => edit.old).join('\n'));
  const [own] = edits.filter(({ path }) => path === note.path);
  return {
    rule: STALE_ENTRY.rule,
    note: note.path,
    line: own ? lineNumber(note.text, own.at) : 1,
    message: `T${both.slice(1)}.`,
    evidence: [],
    fix: {
      edits,
      level: 'stated',
      hold: doubt && `${both}, and ${doubt}`,
      keys: [...claimKeys(before), span].map((key) => `${STALE_ENTRY.rule}:${note.path}:${key}`),
      claims: claimKeys([before, ...proof.map(({ text }) => text)].join('\n')),
    },
  };
}

function fileOf({ note, listings }: ListedNote, { path }: Replacement): Note {
  return listings.find(({ file }) => file.path === path)?.file ?? note;
}

function linesOf({ path, text }: Note, span: Span): Lines {
  return { path, text: textOf(text, linesAround(text, span)) };
}

/** Compares whole lines, because changing one word inside a URL or a command makes a new URL or command. */
function assertSupported(listed: ListedNote, edits: Replacement[], sources: string[]): void {
  const isKnown = knownFrom(sources);
  for (const edit of edits) {
    const change = { start: edit.at, end: edit.at + edit.old.length, text: edit.new };
    const text = splice(fileOf(listed, edit).text, [change]);
    const after = textOf(text, linesAround(text, { start: edit.at, end: edit.at + edit.new.length }));
    const invented = edit.new && [...fullDatesIn(after), ...factsIn(after)].find((fact) => !isKnown(fact));
    if (invented) throw new VerificationError(`"${clip(invented.text, 80)}" is not in the part that it calls right`);
  }
}

/** The lines that have the quote. The repository has none. */
function proofLines({ note, listings }: ListedNote, { right, quote }: Disagreement): Lines[] {
  if (right === 'description') return [{ path: note.path, text: descriptionLines(note) }];
  const body = { file: note, start: note.header.end, end: note.text.length };
  return { body: [body], index: listings, repository: [] }[right].flatMap(({ file, start, end }) =>
    findAll(file.text.slice(start, end), quote).map((span) =>
      linesOf(file, { start: start + span.start, end: start + span.end }),
    ),
  );
}

function whyNotSafe(note: Note, { about, edits }: Disagreement, sources: string[]): string | undefined {
  if (note.pinned) return 'the note is pinned';
  if (note.personal || about === 'person') return 'it concerns what a person asked for or prefers';
  if (edits.some((edit) => edit.old.length - edit.new.length > MOST_REMOVED)) return 'the change removes much text';
  const isOld = usedIn(edits.map((edit) => edit.old));
  const added = keyWords(edits.map((edit) => edit.new).join('\n'), 4).filter((word) => !isOld(word));
  const borrowed = added.filter(usedIn(sources));
  return borrowed.length * 2 < added.length ? 'most of the new words are in neither' : undefined;
}

/** When the lines were written counts first. Only if that does not tell, the dates that they give do. */
function whyNotLater(
  { merges }: ListedNote,
  { right, quote, dated }: Disagreement,
  { proof, stale }: { proof: Lines[]; stale: Lines[] },
  datesOf: Dates,
): string | undefined {
  const datesIn = (lines: Lines[]): string[] => lines.flatMap(({ path, text }) => datesOf(path, text));
  const merged = merges.filter(({ text }) => findAll(text, quote).length > 0).map(({ time }) => time);
  const [rightSince, staleSince] = [earliest(right === 'repository' ? merged : datesIn(proof)), latest(datesIn(stale))];
  const isDated = (lines: Lines): boolean => datesIn([lines]).length === claimKeys(lines.text).length;
  if (rightSince && staleSince && staleSince > rightSince) return 'the text that seems stale was written later';
  if (rightSince && (right === 'repository' || (stale.every(isDated) && (staleSince ?? '') < rightSince)))
    return undefined;
  const [rightDay, staleDay] = [lastDayIn(dated ?? ''), lastDayIn(stale.map(({ text }) => text).join('\n'))];
  return rightDay && staleDay && staleDay < rightDay ? undefined : 'no date shows which is later';
}

function lastDayIn(text: string): string | undefined {
  return latest(Array.from(text.matchAll(DAY), ([, ...parts]) => parts.map((part) => part.padStart(2, '0')).join('-')));
}
