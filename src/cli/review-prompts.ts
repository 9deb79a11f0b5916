import { type CommonOptions, confirm, intro, isCancel, log, outro, select } from '@clack/prompts';
import type { Decisions } from '../actions/review.ts';
import type { Waiting } from '../actions/waiting.ts';
import { partLines } from '../report/change-text.ts';
import { doubtLines, heldLines } from '../report/held-text.ts';
import { joined, safe, type View } from '../report/terminal.ts';
import type { Verdict } from '../state/runs.ts';
import { count } from '../text/wording.ts';

export interface Answers {
  decisions: Required<Omit<Decisions, 'edit'>>;
  /** The questions end at a wish to edit, because the draft must be made on the text that the earlier answers leave. */
  toEdit?: string;
  /** The ids that were asked about, whatever the answer. */
  asked: string[];
  isStopped: boolean;
}

interface Choice {
  value: Verdict | 'skip' | 'parts';
  label: string;
  hint?: string;
}

interface Question {
  id: string;
  lines: string[];
  message: string;
  choices: (Choice | false)[];
  parts?: Question[];
}

// Skip comes first, so that a stray Enter decides nothing.
const SKIP: Choice = { value: 'skip', label: 'Skip', hint: 'it keeps waiting' };
const ACCEPT: Choice = { value: 'accept', label: 'Accept', hint: 'undo can take it back' };
const REJECT: Choice = { value: 'reject', label: 'Reject', hint: 'it is not proposed again' };

/** Ctrl-C or Escape ends the questions, and keeps the answers so far. */
export async function askAbout(queue: Waiting[], view: View, terminal: CommonOptions = {}): Promise<Answers> {
  const answers: Answers = {
    decisions: { accept: [], reject: [], stillTrue: [], archive: [] },
    asked: [],
    isStopped: false,
  };
  const doubts = queue.filter(({ kind }) => kind === 'doubt').length;
  const held = queue.length - doubts;
  const waiting = joined([held > 0 && count(held, 'held change'), doubts > 0 && count(doubts, 'doubt')], ' and ');
  intro(`${waiting}. Ctrl-C stops, and keeps your answers.`, terminal);
  const questions = queue.map((item, i) => questionOn(item, `${i + 1} of ${queue.length}`, view));
  for (let next = questions.shift(); next && !answers.toEdit; next = questions.shift()) {
    const { id, lines, message, choices, parts = [] } = next;
    log.message(lines, terminal);
    const answer = await select({ ...terminal, message, options: choices.filter((choice) => choice !== false) });
    if (isCancel(answer)) {
      answers.isStopped = true;
      break;
    }
    answers.asked.push(id);
    if (answer === 'parts') questions.unshift(...parts);
    else if (answer === 'edit') answers.toEdit = id;
    else if (answer !== 'skip') answers.decisions[answer].push(id);
  }
  const decided = Object.values(answers.decisions).flat().length;
  const tally = (decided > 0 || !answers.toEdit) && `${count(decided, 'decision')}.`;
  outro(joined([tally, answers.toEdit !== undefined && 'Opening your editor.'], ' '), terminal);
  return answers;
}

function questionOn(item: Waiting, position: string, view: View): Question {
  const { id } = item;
  if (item.kind === 'doubt') {
    const choices: Question['choices'] = [
      SKIP,
      item.canConfirm && { value: 'stillTrue', label: 'Still true', hint: 'your word verifies it' },
      { value: 'edit', label: 'Edit' },
      item.canArchive && { value: 'archive', label: 'Archive', hint: 'undo brings it back' },
    ];
    return { id, lines: doubtLines(item, view), message: `Doubt ${position}`, choices };
  }
  const parts = (item.change.parts ?? []).map((part, i, all) => ({
    id: part.id ?? '',
    lines: partLines(part, view.paint),
    message: `Part ${i + 1} of ${all.length}`,
    choices: [SKIP, ACCEPT, REJECT],
  }));
  const choices: Question['choices'] = [
    SKIP,
    ACCEPT,
    REJECT,
    item.canEdit && { value: 'edit', label: 'Edit, then accept' },
    parts.length > 1 && { value: 'parts', label: 'Decide part by part' },
  ];
  return { id, lines: heldLines(item.change, view), message: `Change ${position}`, choices, parts };
}

export async function askToEditAgain(refusal: string, terminal: CommonOptions = {}): Promise<boolean> {
  log.error(safe(refusal), terminal);
  return (await confirm({ ...terminal, message: 'Edit it again? What you typed is still there.' })) === true;
}
