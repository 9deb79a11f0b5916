import { z } from 'zod';
import type { Evidence } from '../../evidence/evidence.ts';
import { findAll, type Quote } from '../../evidence/quotes.ts';
import { composeNote } from '../../memory/conventions.ts';
import { type Edit, replacements } from '../../memory/edits.ts';
import type { Folder } from '../../memory/folder.ts';
import { appendLines } from '../../memory/index/append.ts';
import { Note, stem } from '../../memory/note.ts';
import type { Subject } from '../../memory/subjects.ts';
import { askChecked, failuresIn } from '../../model/ask-checked.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, optional, renderEvidence, renderSubject } from '../../model/prompt-text.ts';
import type { Fixable } from '../../state/finding.ts';
import { inOrder, type Lesson, numbersOf } from '../../state/leads.ts';
import { verifyBy } from '../../state/ledger.ts';
import { shortDigest } from '../../text/digest.ts';
import { REDACTED } from '../../text/redaction-mark.ts';
import { lineNumber } from '../../text/spans.ts';
import { clip, count, oneLine } from '../../text/wording.ts';
import { factsIn, knownFrom } from '../../verify/facts.ts';
import { type VerifiedStatement, verifyStatement } from '../../verify/statement.ts';
import { defineKind } from '../kind.ts';

const statement = z.object({
  text: copiedText,
  evidence: z.array(z.object({ quote: copiedText, turn: z.int() })),
  about: z.enum(['person', 'world']),
  basis: z.enum(['stated', 'implied']),
});
const reply = z.object({
  statements: z.array(statement),
  title: copiedText,
  description: copiedText,
  type: z.enum(['user', 'feedback', 'project', 'reference']),
});

export const LESSON = defineKind('lesson', {
  title: 'Lesson',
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

/** A note with all the lessons for it, so that only one request writes to each note. */
export interface Assignment {
  /** The subject's file is empty when the note is new. */
  subject: Subject;
  lessons: Lesson[];
  passages: Evidence[];
  /** Another note of the memory, for its language and style. */
  example: string | undefined;
}

export interface Writing extends Omit<z.infer<typeof reply>, 'statements'> {
  path: string;
  statements: VerifiedStatement[];
  failures: string[];
}

/** Asks for the statements to add to a note. Those that fail verification are sent back once, with the reasons. */
export async function write(
  { subject, lessons, passages, example }: Assignment,
  model: Model,
): Promise<Answer<Writing>> {
  const turns = inOrder([...lessons.flatMap((lesson) => lesson.turns), ...passages]);
  const input = [
    subject.file.text === '' ? optional('example', example) : '',
    renderSubject(subject, subject.text, { new: subject.file.text === '' ? 'yes' : undefined }),
    ...lessons.map((lesson) => element('lesson', escaped(lesson.why), { turns: numbersOf(lesson, turns) })),
    renderEvidence(turns),
  ]
    .filter(Boolean)
    .join('\n');
  const answer = await askChecked(model, {
    prompt: 'write',
    input,
    reply,
    maxTokens: 12_000,
    itemsOf: ({ statements }) => statements,
    verify: (proposal, { type }) => verifyStatement(typed(subject, type), turns, proposal),
  });
  if (answer.kind !== 'answered') return answer;

  const all = [...answer.value.first, ...answer.value.second];
  const passed = all.flatMap((checked) =>
    'value' in checked && findAll(subject.text, checked.value.text).length === 0 ? checked.value : [],
  );
  const statements = [...new Map(passed.map((each) => [oneLine(each.text), each])).values()];
  const { path } = subject.file;
  return { kind: 'answered', value: { ...answer.value.reply, path, statements, failures: failuresIn(all) } };
}

/** A new note is guarded by the type that it is about to get, as an existing note is by the type that it has. */
function typed(subject: Subject, type: Writing['type']): Subject {
  const { path, text } = subject.file;
  return text === '' ? { ...subject, file: new Note(path, `---\ntype: ${type}\n---\n`) } : subject;
}

/** Turns the given statements into one change, with an HTML comment that cites their turns. */
export function lessonFinding(folder: Folder, writing: Writing, statements: VerifiedStatement[]): Fixable {
  const { path } = writing;
  const evidence = statements.flatMap((each) => each.evidence);
  const sources = new Set(evidence.map(({ session, line }) => `${session.replace(/[^\w.@]+/g, '-')}:${line}`));
  const text = statements
    .map((each) => each.text)
    .reduce((all, next) => all + (/^[-*] /.test(next) && /(?:^|\n)[-*] .*$/.test(all) ? '\n' : '\n\n') + next);
  const body = `${text}\n\n<!-- from ${[...sources].join(', ')} -->\n`;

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
