import type { Cursors } from '../evidence/transcripts/cursor.ts';
import type { Unread } from '../evidence/transcripts/windows.ts';
import type { Folder } from '../memory/folder.ts';
import type { Model } from '../model/model.ts';
import { Plan, type Policy, type ProposalResult } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { dateOwnLines } from '../state/claim-dates.ts';
import type { Fixable } from '../state/finding.ts';
import type { Lead, Suspect } from '../state/leads.ts';
import type { Remark } from '../state/runs.ts';
import type { Proposal, State } from '../state/state.ts';
import type { Inputs } from './inputs.ts';
import type { Snapshot } from './snapshot.ts';

export interface OpenProposal extends Proposal {
  /** Works the same change out again for the real folder, where links may have moved. */
  rebuild?: (folder: Folder) => Fixable | undefined;
  /** It was held by an earlier run, and the model has not been asked again. */
  carried?: boolean;
}

export type Progress = (doing: string) => void;

/** What the stages that ask the model share. They work on the redacted memory, and write nothing. */
export class Consultation {
  readonly model: Model;
  readonly progress: Progress;
  readonly pin: Snapshot;
  readonly unread: Unread;
  readonly edited: Inputs['edited'];
  /** How far the transcripts are screened by now. They replace the state's once a window has been read. */
  readonly cursors: Cursors;
  /** A draft, which the stages change. */
  readonly state: State;
  /** The memory with the changes so far, which later stages build on. */
  readonly plan: Plan;
  /** The claims' dates as they are in `plan`. */
  readonly claims: State['claims'];
  readonly proposals: OpenProposal[] = [];
  /** Suspects and lessons that the model gave no usable reply about. */
  readonly unjudged: Lead[] = [];
  readonly doubts: Remark[] = [];
  readonly rejected: Remark[] = [];
  readonly problems: Problem[] = [];
  /** The stages that got every reply they needed. */
  readonly finished = new Set<'screening' | 'merging' | 'linking'>();

  constructor(survey: Inputs, policy: Policy, model: Model, progress: Progress = () => {}) {
    this.model = model;
    this.progress = progress;
    this.pin = survey.pin;
    this.unread = survey.unread;
    this.edited = survey.edited;
    this.cursors = { ...survey.unread.cursors };
    this.state = structuredClone(survey.state);
    this.plan = new Plan(survey.folder, policy);
    this.claims = { ...survey.state.claims };
  }

  propose(proposal: OpenProposal): ProposalResult {
    const fate = this.plan.offer(proposal.finding);
    if (fate === 'applied') dateOwnLines(this.claims, this.plan.applied.at(-1)?.files ?? [], proposal.finding.evidence);
    if (fate === 'stale') requeue(this.state, proposal);
    else this.proposals.push(proposal);
    return fate;
  }
}

/** A change whose text has moved on goes back to the stage that made it. */
export function requeue(state: State, { finding, suspects, lessons = [], notes }: Proposal): void {
  const hub = state.wiki?.hubs.find(({ path }) => path === finding.note);
  if (hub) hub.read = undefined;
  const keyOf = ({ subject, cited }: Suspect): string => [subject, ...cited].join('\n');
  const queued = new Set(state.suspects.map(keyOf));
  state.suspects.push(...suspects.filter((suspect) => !queued.has(keyOf(suspect))));
  const waiting = new Set(state.lessons.map(({ why }) => why));
  state.lessons.push(...lessons.filter(({ why }) => !waiting.has(why)));
  for (const record of suspects.length === 0 ? notes.flatMap((path) => state.ledger[path] ?? []) : [])
    record.compared = false;
}
