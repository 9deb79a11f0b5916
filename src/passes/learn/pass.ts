import { laterPassages } from '../../evidence/transcripts/passages.ts';
import type { Folder } from '../../memory/folder.ts';
import { Note } from '../../memory/note.ts';
import { type Subject, subjectsOf } from '../../memory/subjects.ts';
import { type Lesson, sizeOf } from '../../state/leads.ts';
import { fitting } from '../../text/lists.ts';
import { clip, count } from '../../text/wording.ts';
import type { VerifiedStatement } from '../../verify/statement.ts';
import { isCorrection } from '../correct/kind.ts';
import type { Inquiry, Pass, PassContext, PassResult } from '../pass.ts';
import { screenPass } from '../screen/pass.ts';
import { LESSON, lessonFinding, wasRefused } from './finding.ts';
import { gather } from './gather.ts';
import { type Writing, write } from './write.ts';

/** Limits on the stored lessons that wait to recur. The newest are kept. */
const WAITING = { lessons: 200, chars: 600_000 };
const LESSONS_PER_GATHERING = 400;
const WRITER_CHARS = 200_000;
const MAX_FAILURES = 3;

export const learnPass: Pass = { kinds: [LESSON], needs: [screenPass], run: learn };

/** Writes the lessons that a human stated as lasting, or that have recurred. The others wait, also for later nights. */
async function learn(context: PassContext): Promise<PassResult> {
  const { model, plan, state } = context;
  const tried = new Set<Lesson>();
  const untried = (): Lesson[] => state.lessons.filter((lesson) => !lesson.gathered && !tried.has(lesson));
  while (untried().length > 0) {
    context.progress('Gathering lessons');
    const fresh = untried().slice(0, LESSONS_PER_GATHERING - WAITING.lessons);
    const lessons = [...state.lessons.filter((lesson) => lesson.gathered).slice(-WAITING.lessons), ...fresh];
    for (const lesson of fresh) tried.add(lesson);
    const answer = await context.round(() => gather(plan.folder, lessons, state, model));
    if (answer.kind === 'failed') failed(context, '.', fresh, answer.reason);
    if (answer.kind !== 'answered') return 'unfinished';

    const { due, barred } = answer.value;
    const isDue = new Set([...due.values()].flat());
    for (const lesson of lessons) lesson.gathered = !isDue.has(lesson);
    for (const lesson of isDue) tried.add(lesson);
    state.lessons = state.lessons.filter((lesson) => !barred.includes(lesson));
    if (!(await writeAll(context, due))) return 'unfinished';
  }
  const kept = new Set(fitting(state.lessons.toReversed().slice(0, WAITING.lessons), WAITING.chars, sizeOf));
  state.lessons = state.lessons.filter((lesson) => !lesson.gathered || kept.has(lesson));
  return 'done';
}

/** Returns false if a reply is missing. A note with too many lessons for one request is written in several rounds. */
async function writeAll(context: PassContext, due: Map<string, Lesson[]>): Promise<boolean> {
  const { model, plan, state, unread } = context;
  for (let left = [...due]; left.length > 0; ) {
    context.progress(`Writing ${count(left.length, 'note')}`);
    const subjects = subjectsOf(plan.folder);
    const round = left.map(([path, lessons]) => ({
      subject: subjects.find(({ id }) => id === path) ?? blank(path),
      lessons: fitting(lessons, WRITER_CHARS, (lesson) => Math.min(WRITER_CHARS, sizeOf(lesson))),
    }));
    const passagesFor = await laterPassages(
      unread,
      round.map(({ subject }) => subject),
      round.flatMap(({ lessons }) => lessons),
    );
    const corrected = subjectsOf(withHeldCorrections(plan));
    const assignments = round.map(({ subject, lessons }) => ({
      subject,
      corrected: corrected.find(({ id }) => id === subject.id) ?? subject,
      leads: lessons,
      passages: passagesFor(subject, lessons),
    }));
    const answers = await context.round(() => write(assignments, exampleIn(plan.folder), model));
    for (const [i, { subject, lessons }] of round.entries()) {
      const answer = answers[i];
      if (answer?.kind === 'failed') failed(context, subject.id, lessons, answer.reason);
      if (answer?.kind !== 'answered') continue;
      state.lessons = state.lessons.filter((lesson) => !lessons.includes(lesson));
      context.failedChecks.push(...answer.value.failures.map((reason) => ({ note: subject.file.path, reason })));
      propose(context, answer.value, lessons);
    }
    if (answers.some((answer) => answer.kind === 'waiting')) return false;
    left = left
      .map(([path, lessons], i): [string, Lesson[]] => [
        path,
        lessons.filter((lesson) => !round[i]?.lessons.includes(lesson)),
      ])
      .filter(([, lessons]) => lessons.length > 0);
  }
  return true;
}

/** Proposes allowed and held statements separately, so that a weak statement does not hold back a human's rule. */
function propose(context: PassContext, writing: Writing, lessons: Lesson[]): void {
  const { folder, policy } = context.plan;
  const wanted = writing.statements.filter((each) => !wasRefused(each, context.state.refused));
  const unsure = wanted.filter((each) => each.needsReader);
  const inquiry = unsure.length > 0 ? inquiryInto(context, writing, lessons, unsure) : undefined;
  const allowed = wanted.filter((each) => policy.hold(lessonFinding(folder, writing, [each]), folder) === undefined);
  for (const statements of [allowed, wanted.filter((each) => !allowed.includes(each))]) {
    if (statements.length === 0) continue;
    const existed = folder.get(writing.path) !== undefined;
    const rebuild = (now: Folder) =>
      existed === (now.get(writing.path) !== undefined) ? lessonFinding(now, writing, statements) : undefined;
    context.propose(lessonFinding(folder, writing, statements), { lessons, rebuild, inquiry });
  }
}

/** The second reader answers for each statement, so those that it does not confirm are held apart from the others. */
function inquiryInto(context: PassContext, writing: Writing, lessons: Lesson[], unsure: VerifiedStatement[]): Inquiry {
  return {
    pieces: unsure.map(({ text, evidence }) => ({ before: '', after: text, evidence })),
    settle(holds) {
      const statements = writing.statements.map((each) =>
        unsure.includes(each) ? { ...each, hold: holds[unsure.indexOf(each)], needsReader: false } : each,
      );
      propose(context, { ...writing, statements }, lessons);
    },
  };
}

function failed({ state, problems, unanswered }: PassContext, file: string, lessons: Lesson[], reason: string): void {
  const givenUp = lessons.filter((lesson) => lesson.failures + 1 >= MAX_FAILURES);
  unanswered.push(...lessons);
  state.lessons = state.lessons.filter((lesson) => !givenUp.includes(lesson));
  const next = givenUp.length > 0 ? 'Run with --full to try again.' : 'Run again.';
  const message = `${count(lessons.length, 'lesson')} not written: ${reason}. ${next}`;
  problems.push({ rule: 'lesson-failed', file, message });
}

function withHeldCorrections({ folder, held }: PassContext['plan']): Folder {
  const copy = folder.copy();
  for (const { finding } of held.values()) if (isCorrection(finding)) copy.apply(finding.fix.edits);
  return copy;
}

function blank(path: string): Subject {
  return { id: path, file: new Note(path, ''), body: { start: 0, end: 0 }, text: '', entries: [] };
}

function exampleIn({ notes }: Folder): string | undefined {
  const middling = notes.toSorted((a, b) => a.body.length - b.body.length)[Math.floor(notes.length / 2)];
  return middling && clip(middling.body.trim(), 800);
}
