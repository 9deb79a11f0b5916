import { z } from 'zod';
import type { Evidence } from '../../evidence/evidence.ts';
import { findAll } from '../../evidence/quotes.ts';
import { Note } from '../../memory/note.ts';
import type { Subject } from '../../memory/subjects.ts';
import { askChecked, failuresIn } from '../../model/ask-checked.ts';
import type { Answer, Model } from '../../model/model.ts';
import { copiedText, element, escaped, optional, renderEvidence, renderSubject } from '../../model/prompt-text.ts';
import { numbersOf } from '../../state/leads.ts';
import { oneLine } from '../../text/wording.ts';
import { type VerifiedStatement, verifyStatement } from '../../verify/statement.ts';
import { askTogether, type Task, turnsOf, turnsToMend } from '../together.ts';

const statement = z.object({
  text: copiedText,
  evidence: z.array(z.object({ quote: copiedText, turn: z.int() })),
  about: z.enum(['person', 'world']),
  basis: z.enum(['stated', 'implied']),
});
const written = z.object({
  note: z.string(),
  statements: z.array(statement),
  title: copiedText,
  description: copiedText,
  type: z.enum(['user', 'feedback', 'project', 'reference']),
});
const reply = z.object({ notes: z.array(written) });

/** A note with all the lessons for it. The subject's file is empty when the note is new. */
export interface Assignment extends Task {
  /** The subject with its held corrections, so that no lesson repeats one. Statements are verified without them. */
  corrected: Subject;
}

export interface Writing extends Omit<z.infer<typeof written>, 'note' | 'statements'> {
  path: string;
  statements: VerifiedStatement[];
  failures: string[];
}

/**
 * Asks for the statements to add to each note. Those that fail verification are sent back once, with the reasons.
 * `example` is another note of the memory, for its language and style.
 */
export function write(
  assignments: Assignment[],
  example: string | undefined,
  model: Model,
): Promise<Answer<Writing>[]> {
  return askTogether(assignments, (group) => writeGroup(group, example, model));
}

async function writeGroup(
  group: Assignment[],
  example: string | undefined,
  model: Model,
): Promise<Answer<Map<Assignment, Writing>>> {
  const turns = turnsOf(group);
  const withLessons = ({ corrected, leads }: Assignment): string[] => [
    renderSubject(corrected, corrected.text, { new: isNew(corrected) ? 'yes' : undefined }),
    ...leads.map((lesson) => element('lesson', escaped(lesson.why), { turns: numbersOf(lesson, turns) })),
  ];
  const render = (some: Assignment[], shown: Evidence[]): string =>
    [
      some.some(({ subject }) => isNew(subject)) ? optional('example', example) : '',
      ...some.flatMap(withLessons),
      renderEvidence(turns, shown),
    ]
      .filter(Boolean)
      .join('\n');
  const subjects = new Map(group.map(({ subject }) => [subject.id, subject]));
  // A retry may give another type, but the note gets the first.
  const types = new Map<string, Writing['type']>();
  const answer = await askChecked(model, {
    prompt: 'write',
    input: render(group, turns),
    reply,
    maxTokens: 12_000,
    itemsOf: ({ notes }) =>
      notes.flatMap(({ note, statements, type }) => {
        if (!types.has(note)) types.set(note, type);
        return subjects.has(note) ? statements.map((each) => ({ note, ...each })) : [];
      }),
    inputToMend(items) {
      const some = group.filter(({ subject }) => items.some(({ note }) => note === subject.id));
      return render(some, turnsToMend(turns, some, items));
    },
    verify: (item) => verifyStatement(typed(subjects.get(item.note) as Subject, types.get(item.note)), turns, item),
  });
  if (answer.kind !== 'answered') return answer;

  const writings = new Map<Assignment, Writing>();
  for (const assignment of group) {
    const { id, text, file } = assignment.subject;
    const header = answer.value.reply.notes.find(({ note }) => note === id);
    const all = [...answer.value.first, ...answer.value.second].filter(({ item }) => item.note === id);
    const passed = all.flatMap((checked) =>
      'value' in checked && findAll(text, checked.value.text).length === 0 ? checked.value : [],
    );
    const statements = [...new Map(passed.map((each) => [oneLine(each.text), each])).values()];
    if (header) writings.set(assignment, { ...header, path: file.path, statements, failures: failuresIn(all) });
  }
  return { kind: 'answered', value: writings };
}

function isNew({ file }: Subject): boolean {
  return file.text === '';
}

/** A new note is guarded by the type that it is about to get, as an existing note is by the type that it has. */
function typed(subject: Subject, type: Writing['type'] | undefined): Subject {
  return isNew(subject) ? { ...subject, file: new Note(subject.file.path, `---\ntype: ${type}\n---\n`) } : subject;
}
