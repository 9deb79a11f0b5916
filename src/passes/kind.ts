import type { Folder } from '../memory/folder.ts';
import type { Fixable, Part, RuleId } from '../state/finding.ts';
import type { Held, Proposal, State } from '../state/state.ts';
import type { RepairContext } from './pass.ts';
import type { Step } from './plan.ts';

/** All that code outside a pass may know about one kind of its findings. */
export interface FindingKind {
  /** The rule name is stored in runs and printed in JSON, so it must never change. */
  rule: RuleId;
  /** The heading of such a change in a report. A kind that has no fix needs none. */
  title?: string;
  /** A brief report shows the whole diff. */
  showsWholeDiff?: boolean;
  /** A memory has one such finding at most, so accepting it accepts whatever its details are by then. */
  isSingular?: boolean;
  /** The change deletes text, so a review applies it only when it is accepted, never as a side effect of another. */
  needsAcceptance?: boolean;
  /** The change writes the text of its own note, so a person can edit that text before accepting it. */
  isEditable?: boolean;
  /** A review can apply the change only if it can read the repository. */
  needsRepo?: boolean;
  /** The deleted note is kept in the archive. */
  archivesNote?: boolean;
  /** Why a fix at the `implied` level is held, if the usual reasons do not fit. */
  whyHeld?: string;
  /** Why such a change cannot be undone, if it cannot. */
  whyFinal?: string;
  /** Recomputes a held change from its stored proposal, for the folder as it is now. */
  rebuild?(folder: Folder, proposal: Proposal): Fixable | undefined;
  /** For a change with `parts`: builds it from the state, for the plan's folder, with the wanted parts alone. */
  fromParts?(context: RepairContext, isWanted: (part: Part) => boolean): Fixable | undefined;
  /** Puts the work back in the queue when the text of a proposal has changed since the model read it. */
  requeue?(state: State, proposal: Proposal): void;
  /** Called when a dream has applied or held the finding. */
  onProposed?(state: State, finding: Fixable): void;
  onApplied?(state: State, step: Step): void;
  onRejected?(state: State, held: Held): void;
}

export function defineKind(rule: string, traits: Omit<FindingKind, 'rule'> = {}): FindingKind {
  return { rule: rule as RuleId, ...traits };
}

/** A change that takes back an earlier one. */
export const UNDO = defineKind('undo', { title: 'Undo' });

/** A person's own edit of a note. */
export const EDIT = defineKind('edit', { title: 'Edit', showsWholeDiff: true });

/** A person's word that a note is still true. It changes no file. */
export const CONFIRMATION = defineKind('confirmation', { title: 'Still true' });

/** A change that removes a forgotten note, or whose record was emptied because it held text of one. */
export const FORGOTTEN = defineKind('forgotten', {
  title: 'Forgotten',
  whyFinal: 'it held text of a note that was forgotten, and no copy is kept',
});
