import { type CommonOptions, intro, isCancel, log, outro, select } from '@clack/prompts';
import type { Decisions } from '../actions/review.ts';
import { heldLines } from '../report/held-text.ts';
import type { View } from '../report/terminal.ts';
import type { HeldChange } from '../state/runs.ts';
import { count } from '../text/wording.ts';

type Choices = Required<Decisions>;

/** Ctrl-C or Escape ends the questions, and keeps the answers so far. */
export async function askAbout(held: HeldChange[], view: View, terminal: CommonOptions = {}): Promise<Choices> {
  const decisions: Choices = { accept: [], reject: [] };
  intro(`${count(held.length, 'held change')}. Ctrl-C stops, and keeps your answers.`, terminal);
  for (const [i, change] of held.entries()) {
    log.message(heldLines(change, view), terminal);
    // Skip comes first, so that a stray Enter decides nothing.
    const answer = await select<keyof Decisions | 'skip'>({
      ...terminal,
      message: `Change ${i + 1} of ${held.length}`,
      options: [
        { value: 'skip', label: 'Skip', hint: 'it stays held' },
        { value: 'accept', label: 'Accept', hint: 'undo can take it back' },
        { value: 'reject', label: 'Reject', hint: 'it is never proposed again' },
      ],
    });
    if (isCancel(answer)) break;
    if (answer !== 'skip') decisions[answer].push(change.id);
  }
  outro(`${decisions.accept.length} accepted, ${decisions.reject.length} rejected.`, terminal);
  return decisions;
}
