import { type CommonOptions, intro, isCancel, log, outro, select } from '@clack/prompts';
import type { Decisions } from '../actions/review.ts';
import { partLines } from '../report/change-text.ts';
import { heldLines } from '../report/held-text.ts';
import type { View } from '../report/terminal.ts';
import type { HeldChange } from '../state/runs.ts';
import { count } from '../text/wording.ts';

type Choices = Required<Pick<Decisions, 'accept' | 'reject'>>;

/** Ctrl-C or Escape ends the questions, and keeps the answers so far. */
export async function askAbout(held: HeldChange[], view: View, terminal: CommonOptions = {}): Promise<Choices> {
  const decisions: Choices = { accept: [], reject: [] };
  intro(`${count(held.length, 'held change')}. Ctrl-C stops, and keeps your answers.`, terminal);
  const questions = held.map((change, i) => ({
    id: change.id,
    lines: heldLines(change, view),
    message: `Change ${i + 1} of ${held.length}`,
    parts: change.parts ?? [],
  }));
  for (let next = questions.shift(); next; next = questions.shift()) {
    const { id, lines, message, parts } = next;
    log.message(lines, terminal);
    // Skip comes first, so that a stray Enter decides nothing.
    const answer = await select<keyof Choices | 'skip' | 'parts'>({
      ...terminal,
      message,
      options: [
        { value: 'skip', label: 'Skip', hint: 'it stays held' },
        { value: 'accept', label: 'Accept', hint: 'undo can take it back' },
        { value: 'reject', label: 'Reject', hint: 'it is never proposed again' },
        ...(parts.length > 1 ? [{ value: 'parts' as const, label: 'Decide part by part' }] : []),
      ],
    });
    if (isCancel(answer)) break;
    if (answer === 'parts') {
      const ofParts = parts.map((part, i) => ({
        id: part.id ?? '',
        lines: partLines(part, view.paint),
        message: `Part ${i + 1} of ${parts.length}`,
        parts: [],
      }));
      questions.unshift(...ofParts);
    } else if (answer !== 'skip') decisions[answer].push(id);
  }
  outro(`${decisions.accept.length} accepted, ${decisions.reject.length} rejected.`, terminal);
  return decisions;
}
