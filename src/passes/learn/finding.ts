import type { Quote } from '../../evidence/quotes.ts';
import { sourceComment } from '../../evidence/source-comment.ts';
import { composeNote } from '../../memory/conventions.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { appendLines } from '../../memory/index/append.ts';
import { stem } from '../../memory/note.ts';
import type { Fixable } from '../../state/finding.ts';
import { verifyBy } from '../../state/ledger.ts';
import { shortDigest } from '../../text/digest.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { lineNumber } from '../../text/spans.ts';
import { clip, count, oneLine } from '../../text/wording.ts';
import { factsIn, knownFrom } from '../../verify/facts.ts';
import type { VerifiedStatement } from '../../verify/statement.ts';
import { defineKind } from '../kind.ts';
import type { Writing } from './write.ts';

export const LESSON = defineKind('lesson', {
  title: 'Lesson',
  isEditable: true,
  showsWholeDiff: true,
  requeue(state, { lessons = [] }) {
    const waiting = new Set(state.lessons.map(({ why }) => why));
    state.lessons.push(...lessons.filter(({ why }) => !waiting.has(why)));
  },
  // State format 1 gave all the lessons of one turn the same key. Those that stay held get keys of their own.
  onRejected({ held }, rejected) {
    for (const other of held.filter((each) => each !== rejected)) {
      other.keys = other.keys.map((key) => (rejected.keys.includes(key) ? `${key}:${other.change.id}` : key));
      if (other.proposal) other.proposal.finding.fix.keys = other.keys;
    }
  },
  onApplied({ ledger }, { finding, files }) {
    const created = files[0]?.before === undefined && ledger[finding.note];
    if (created) verifyBy(created, finding.evidence);
  },
});

/** Turns the given statements into one change, with an HTML comment that cites their turns. */
export function lessonFinding(folder: Folder, writing: Writing, statements: VerifiedStatement[]): Fixable {
  const { path } = writing;
  const evidence = statements.flatMap((each) => each.evidence);
  const text = statements
    .map((each) => each.text)
    .reduce((all, next) => all + (/^[-*] /.test(next) && /(?:^|\n)[-*] .*$/.test(all) ? '\n' : '\n\n') + next);
  const body = `${text}\n\n${sourceComment(evidence)}\n`;

  const note = folder.get(path);
  const addition = note && appendLines(note, body);
  const newNote = (): string =>
    composeNote(folder, path, { ...headerOf(writing, statements), body, session: evidence[0]?.session });
  const edits: Edit[] =
    note && addition ? replacements(path, note.text, [addition]) : [{ op: 'create', path, text: newNote() }];
  const level = statements.some((each) => each.level === 'implied') ? 'implied' : 'stated';
  const keys = [...new Set(evidence.map((quote) => `${turnKey(quote)}:${shortDigest(`${path}\n${text}`)}`))];
  return {
    rule: LESSON.rule,
    note: path,
    line: note && addition ? lineNumber(note.text, addition.start) : 1,
    message: `${note ? 'Added' : 'A new note, with'} ${count(statements.length, 'statement')} from the transcripts.`,
    evidence,
    fix: { edits, level, hold: statements.find((each) => each.hold)?.hold, keys, claims: [] },
  };
}

/**
 * Whether a person rejected or undid a lesson from one of the statement's turns. The model words a lesson anew each
 * time, so that bars the whole turn. Lessons that are already held have keys of their own, and stay.
 */
export function wasRefused({ evidence }: VerifiedStatement, refused: string[]): boolean {
  return evidence.map(turnKey).some((turn) => refused.some((key) => key === turn || key.startsWith(`${turn}:`)));
}

/** State format 1 may have this alone as a lesson's key. */
function turnKey({ turn }: Quote): string {
  return `lesson:${turn}`;
}

/** The model's title and description summarise all its statements, so they are used only if every one is written. */
function headerOf(writing: Writing, statements: VerifiedStatement[]): Pick<Writing, 'title' | 'description' | 'type'> {
  const { path, title, description, type } = writing;
  const known = knownFrom([
    path,
    ...statements.flatMap(({ text, evidence }) => [text, ...evidence.map((quote) => quote.text)]),
  ]);
  const isWhole = statements.length === writing.statements.length && writing.failures.length === 0;
  const stands = (text: string): boolean =>
    isWhole && text.trim() !== '' && !text.includes(REDACTED) && factsIn(text).every(known);
  const opening = oneLine(statements[0]?.text ?? '').replace(/^[-*] /, '');
  return {
    title: stands(title) ? clip(title, 100) : stem(path),
    description: clip(stands(description) ? description : opening, 200),
    type,
  };
}
