import { MemdreamError } from '../errors.ts';
import type { Note } from '../memory/note.ts';
import type { Plan } from '../passes/plan.ts';
import { isPastItsDate } from '../staleness/expiry.ts';
import type { Fixable } from '../state/finding.ts';
import { digestsOf, isPersonsWord, type Overruled, vouch } from '../state/persons-word.ts';
import type { NoteRecord, State } from '../state/state.ts';
import { shortDigest } from '../text/digest.ts';
import type { NamedNote } from './decided.ts';
import { archiving, confirmation } from './doubts.ts';
import type { Base, Edited } from './edit.ts';
import { editedChange } from './edited-change.ts';

interface OwnChange {
  id: string;
  /** The note's record before the run. */
  record: NoteRecord | undefined;
  reasons: string[];
}

/** The changes that a person makes in a review: edits, confirmations and archivings. */
export class OwnChanges {
  readonly #made = new Map<Fixable, OwnChange>();
  readonly #state: State;
  readonly #time: string;

  constructor(state: State, time: string) {
    this.#state = state;
    this.#time = time;
  }

  /** The id of the held change or the doubt that a change decides, if the change is the person's own. */
  idOf(finding: Fixable): string | undefined {
    return this.#made.get(finding)?.id;
  }

  async edit(plan: Plan, base: Base, edited: Edited): Promise<void> {
    const finding = await editedChange(plan.folder, this.#state, base, edited, this.#time);
    this.#apply(plan, finding, 'change' in base ? { id: base.change.id, reasons: [] } : base);
  }

  confirm(plan: Plan, { id, path, status, reasons }: NamedNote): void {
    const note = noteAt(plan, path);
    assertNoCorrection(status);
    if (isPastItsDate(note))
      throw new MemdreamError(`${path} cannot be confirmed while its "expires:" is past or unclear. Edit the note.`);
    this.#apply(plan, confirmation(note, reasons, this.#time), { id, reasons });
  }

  archive(plan: Plan, { id, path, status, reasons }: NamedNote): void {
    const note = noteAt(plan, path);
    if (note.role !== 'note')
      throw new MemdreamError(`${path} is part of the index, so it cannot be archived. Edit it.`);
    // A dream drops the held changes of an archived note, so an undo would bring it back wrong and unmarked.
    assertNoCorrection(status);
    this.#apply(plan, archiving(plan.folder, note, reasons, this.#state.moves), { id, reasons });
  }

  #apply(plan: Plan, finding: Fixable, { id, reasons }: Omit<OwnChange, 'record'>): void {
    this.#made.set(finding, { id, reasons, record: structuredClone(this.#state.ledger[finding.note]) });
    if (plan.offer(finding) !== 'applied')
      throw new MemdreamError(
        `${finding.note} cannot be changed from here. Edit the file itself. Nothing was changed.`,
      );
  }

  /** Records a change as the person's word, and returns what that replaced. Call this after `enterChanges`. */
  enter({ original, folder }: Plan, finding: Fixable): Overruled | undefined {
    const made = this.#made.get(finding);
    if (!made) return undefined;
    const { record, reasons } = made;
    const before = original.get(finding.note)?.text;
    // An edit by hand since the last dream has already ended the note's verification.
    const isAsSeen = (record?.vouchedFor ?? record?.hash) === shortDigest(before ?? '');
    const [note, quote] = [folder.get(finding.note), finding.evidence.find(isPersonsWord)];
    const ended = note && quote && vouch(this.#state, note, before, quote, digestsOf(record, reasons));
    return {
      verified: isAsSeen ? record?.verified : undefined,
      doubt: record?.doubt,
      suspects: [],
      settled: [],
      ...ended,
    };
  }
}

function assertNoCorrection({ path, status }: NamedNote['status']): void {
  if (status === 'contradicted')
    throw new MemdreamError(`A correction to ${path} is held. Decide on that first: \`memdream review\` shows it.`);
}

function noteAt({ folder }: Plan, path: string): Note {
  const note = folder.get(path);
  if (!note) throw new MemdreamError(`${path} is no longer in the memory, or cannot be read. Nothing was changed.`);
  return note;
}
