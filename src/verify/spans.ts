import { findAll } from '../evidence/quotes.ts';
import { type Replacement, replacements } from '../memory/edits.ts';
import { encodeLike, valueSpan } from '../memory/header.ts';
import type { Note } from '../memory/note.ts';
import type { Subject } from '../memory/subjects.ts';
import { groupBy } from '../text/lists.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import {
  difference,
  lineEnd,
  linesAround,
  overlap,
  type Span,
  type Splice,
  splice,
  textOf,
  withLineEnds,
} from '../text/spans.ts';
import { clip, oneLine } from '../text/wording.ts';
import { VerificationError } from './error.ts';

export const PARTS = ['body', 'description', 'index'] as const;

export interface ProposedEdit {
  old: string;
  new: string;
  part: (typeof PARTS)[number];
}

interface PlacedSplice extends Splice {
  file: Note;
}

/** Finds each proposed span in the part of the subject that it names, and gives the exact edits. */
export function placeEdits(subject: Subject, proposed: ProposedEdit[]): Replacement[] {
  const isNote = subject.file.role === 'note';
  const inPart = (part: ProposedEdit['part']): ProposedEdit[] =>
    proposed.filter((edit) => (isNote ? edit.part : 'body') === part);
  const splices = [
    ...inPart('body').map((edit) => inBody(subject, edit)),
    ...inDescription(subject.file, inPart('description')),
    ...inPart('index').flatMap((edit) => inEntries(subject, edit)),
  ].map(narrowed);

  const edits = [...groupBy(splices, ({ file }) => file.path).values()].flatMap((group) => {
    const { file } = group[0] as PlacedSplice;
    assertNoOverlaps(group);
    return replacements(file.path, file.text, group);
  });
  if (edits.length === 0) throw new VerificationError('it changes nothing');
  return edits.map(clearOfSecrets);
}

function inBody({ file, body, text: shown }: Subject, edit: ProposedEdit): PlacedSplice {
  const source = textOf(file.text, body);
  // An index section was shown to the model without its entries, so a match inside an entry does not count.
  const wasShown = (span: Span): boolean => shown.includes(textOf(source, linesAround(source, span)).trim());
  const span = uniqueSpan(source, edit, wasShown);
  const [start, end] = [body.start + span.start, body.start + span.end];
  const text = withLineEnds(edit.old === edit.old.trim() ? edit.new.trimEnd() : edit.new.trim(), lineEnd(file.text));
  if (text !== '') return { file, start, end, text };
  // Removing all of a line's text also removes its bullet and its line end.
  const before = /(?<=^|\n)[ \t]*(?:[-*+] +)?$/.exec(file.text.slice(Math.max(0, start - 40), start))?.[0];
  const after = /^[ \t]*(?:\r?\n|$)/.exec(file.text.slice(end, end + 40))?.[0];
  if (before !== undefined && after !== undefined)
    return { file, start: start - before.length, end: end + after.length, text };
  if (before !== undefined) return { file, start, end: end + Number(file.text[end] === ' '), text };
  const leavesGap = file.text[start - 1] === ' ' && /^[\s.,]?$/.test(file.text.charAt(end));
  return { file, start: start - Number(leavesGap), end, text };
}

function inDescription(file: Note, edits: ProposedEdit[]): PlacedSplice[] {
  if (edits.length === 0) return [];
  const [value, span] = [file.description, valueSpan(file.text, file.header, 'description')];
  if (value === undefined || !span) throw new VerificationError('the note has no description to edit');
  const splices = edits.map((edit) => ({ ...uniqueSpan(value, edit), text: oneLine(edit.new) }));
  assertNoOverlaps(splices);
  const raw = textOf(file.text, span);
  const updated = oneLine(splice(value, splices));
  // If YAML already misreads the unquoted value, it stays unquoted.
  const loose = raw === value && encodeLike(raw, value) !== raw;
  return [{ file, ...span, text: loose ? updated : encodeLike(raw, updated) }];
}

function inEntries({ entries }: Subject, edit: ProposedEdit): PlacedSplice[] {
  const matching = entries.filter((entry) => findAll(textOf(entry.file.text, entry), edit.old).length > 0);
  if (matching.length === 0) throw notFound(edit);
  return matching.map(({ file, link, ...entry }) => {
    const line = textOf(file.text, entry);
    const span = uniqueSpan(line, edit);
    const text = oneLine(edit.new);
    if (!splice(line, [{ ...span, text }]).includes(textOf(file.text, link.address))) {
      throw new VerificationError('it removes the link from the index line');
    }
    return { file, start: entry.start + span.start, end: entry.start + span.end, text };
  });
}

function uniqueSpan(text: string, edit: ProposedEdit, counts: (span: Span) => boolean = () => true): Span {
  const cutsWord = (at: number): boolean => /^\w\w$/.test(text.slice(at - 1, at + 1));
  const wholeWords = findAll(text, edit.old).filter(
    (span) => counts(span) && !cutsWord(span.start) && !cutsWord(span.end),
  );
  const [span, ...others] = wholeWords;
  if (!span) throw notFound(edit);
  if (others.length > 0)
    throw new VerificationError(
      `"${clip(edit.old, 80)}" stands ${wholeWords.length} times in the ${edit.part}; quote a longer span`,
    );
  return span;
}

function notFound(edit: ProposedEdit): VerificationError {
  const place = edit.part === 'index' ? 'index line' : edit.part;
  return new VerificationError(`"${clip(oneLine(edit.old), 80)}" is not in the ${place}`);
}

function assertNoOverlaps(spans: Span[]): void {
  if (spans.some((a, i) => spans.some((b, k) => i < k && overlap(a, b))))
    throw new VerificationError('two of its edits overlap');
}

function narrowed({ file, start, end, text }: PlacedSplice): PlacedSplice {
  const change = difference(file.text.slice(start, end), text);
  return { file, start: start + change.start, end: start + change.end, text: change.text };
}

/** Edits are found in redacted text but applied to the real text, so their context must avoid redaction marks. */
function clearOfSecrets(edit: Replacement): Replacement {
  const [opening, closing] = [REDACTED.charAt(0), REDACTED.slice(-1)];
  if ((edit.old + edit.new).includes(REDACTED) || edit.prefix.endsWith(closing) || edit.suffix.startsWith(opening)) {
    throw new VerificationError(`it touches ${REDACTED}, which must stay as it is`);
  }
  return { ...edit, prefix: edit.prefix.split(closing).at(-1) ?? '', suffix: edit.suffix.split(opening)[0] ?? '' };
}
