import type { Quote } from '../evidence/quotes.ts';
import type { RepoFacts } from '../evidence/repo/facts.ts';
import type { Cursors } from '../evidence/transcripts/cursor.ts';
import type { UnreadTranscripts } from '../evidence/transcripts/windows.ts';
import type { Folder } from '../memory/folder.ts';
import type { Rules } from '../memory/rules.ts';
import type { Model } from '../model/model.ts';
import type { Problem } from '../problem.ts';
import type { Finding, Fixable } from '../state/finding.ts';
import type { Lead, Suspect } from '../state/leads.ts';
import type { Remark } from '../state/runs.ts';
import type { Proposal, State } from '../state/state.ts';
import type { ApplyLevel } from '../verify/trust.ts';
import type { FindingKind } from './kind.ts';
import type { Plan, ProposalResult } from './plan.ts';

/** One job of a dream, such as correcting notes or repairing links. A pass returns findings, and never writes. */
export interface Pass {
  /** Every kind of finding that the pass makes. */
  kinds: FindingKind[];
  /** The findings that `check` and the reports show. No model is asked. */
  check?(input: CheckInput): Finding[] | Promise<Finding[]>;
  /** Repairs without a model, made before the model reads the notes. */
  prepare?: Repairs;
  /** `run` is skipped unless each of these passes, which are of earlier stages, is done. */
  needs?: Pass[];
  /** Asks the model, and gives its changes to `context.propose`. A pass is unfinished if it lacks a reply. */
  run?(context: PassContext): Promise<PassResult>;
  /** Repairs without a model, made after the model's changes and repeated until nothing is left to repair. */
  repair?: Repairs;
  /** Updates text that is derived from notes. Runs after every change, including one by `review` or `forget`. */
  follow?: Repairs;
}

export type PassResult = 'done' | 'unfinished';

export interface CheckInput {
  folder: Folder;
  state: State;
  rules: Rules;
  repo?: RepoFacts | undefined;
}

/** Each repair is tried before the next is taken, so a generator sees the effect of what it has yielded. */
export type Repairs = (context: RepairContext) => Iterable<Fixable>;

export interface RepairContext {
  plan: Plan;
  state: State;
  repo?: RepoFacts | undefined;
  /** Set only during the final repairs of a dream. */
  dream?: {
    settings: PassSettings;
    hasModel: boolean;
    isDone(pass: Pass): boolean;
    firstRunTime(): string | undefined;
    /** The state as the last run left it. */
    storedState(): State;
  };
}

/** The settings that passes read. */
export interface PassSettings {
  apply: ApplyLevel;
  /** A note that nothing has verified or rewritten for this long is reported as expired. */
  ttlDays?: number | undefined;
  /** Which notes move to the archive. Nothing is archived unless this is set. */
  retention?: { expired?: boolean | undefined; unreadDays?: number | undefined } | undefined;
}

/** A proposal during the dream that makes or restores it. */
export interface OpenProposal extends Proposal {
  /** Recomputes the change for the real folder, where links may have moved. */
  rebuild?: ((folder: Folder) => Fixable | undefined) | undefined;
  /** An earlier run held the proposal, and the model has not been asked again. */
  carried?: boolean;
  /** The proposal is provisional until the second reader has answered. Several proposals may share one inquiry. */
  inquiry?: Inquiry | undefined;
}

/** A piece of a change that code can neither hold nor vouch for. This is all that the second reader sees of it. */
export interface Unconfirmed {
  before: string;
  after: string;
  evidence: Quote[];
}

export interface Inquiry {
  pieces: Unconfirmed[];
  /** Proposes the change again, with the reason to hold each piece, or undefined for one that was confirmed. */
  settle(holds: (string | undefined)[]): void;
}

/** What the passes of one dream share. They work on a redacted copy of the memory. */
export interface PassContext {
  readonly model: Model;
  readonly progress: (doing: string) => void;
  /** A copy of the state, which the passes change. */
  readonly state: State;
  /** The memory with the changes so far, which later passes build on. */
  readonly plan: Plan;
  /** When each line of `plan` was written. */
  readonly claims: State['claims'];
  readonly rules: Rules;
  readonly repo: RepoFacts | undefined;
  /** The dream reads the transcripts again from their start. */
  readonly full: boolean;
  readonly unread: UnreadTranscripts;
  /** How far the transcripts have been screened. These replace the state's cursors once a window has been read. */
  readonly cursors: Cursors;
  readonly proposals: OpenProposal[];
  /** The suspects that the judge has been asked about in this dream. */
  readonly judged: Set<Suspect>;
  /** The suspects and lessons about which the model gave no usable reply. */
  readonly unanswered: Lead[];
  readonly doubts: Remark[];
  /** Why proposals failed verification. */
  readonly failedChecks: Remark[];
  /** Problems make the run incomplete. */
  readonly problems: Problem[];
  /** Warnings are reported, but the run still counts as complete. */
  readonly warnings: Problem[];

  /**
   * Asks in the same round as the other passes of the stage. Any of them may change `plan` before this returns, so
   * `ask` should only ask. A pass that shares its stage must make all of its requests in this way.
   */
  round<T>(ask: () => Promise<T>): Promise<T>;
  propose(finding: Fixable, details?: Partial<Omit<OpenProposal, 'finding'>>): ProposalResult;
  /**
   * Starts `plan` again, and offers the proposals in their order. An inquiry is settled with the holds that `answers`
   * has for it. If there are none, its proposals go back in the queue.
   */
  settle(answers: Map<Inquiry, (string | undefined)[]>): void;
  isDone(pass: Pass): boolean;
  /** Whether a note is suspected or has a held change. The answers are cached until the next round. */
  isInQuestion(path: string): boolean;
  /** The plan that the proposals so far would give at the end of the dream, when they are tried together. */
  rehearse(): Plan;
}
