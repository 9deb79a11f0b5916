import type { RepoFacts } from '../evidence/repo/facts.ts';
import type { Cursors } from '../evidence/transcripts/cursor.ts';
import type { UnreadTranscripts } from '../evidence/transcripts/windows.ts';
import type { Rules } from '../memory/rules.ts';
import type { Model } from '../model/model.ts';
import { STAGES } from '../passes/all.ts';
import type { Inquiry, OpenProposal, Pass, PassContext, PassResult } from '../passes/pass.ts';
import { Plan, type ProposalResult } from '../passes/plan.ts';
import type { Problem } from '../problem.ts';
import { dateOwnLines } from '../state/claim-dates.ts';
import type { Fixable } from '../state/finding.ts';
import { type Lead, type Suspect, subjectPath } from '../state/leads.ts';
import type { Remark } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import type { ApplyLevel } from '../verify/trust.ts';
import { requeue, restoreHeld } from './held.ts';
import type { Inputs } from './inputs.ts';
import { policyFor } from './policy.ts';
import { prepareFolder } from './repairs.ts';
import { Rounds } from './rounds.ts';
import { rebuilt, tryTogether } from './trial.ts';

export type Progress = (doing: string) => void;

/** Runs the passes of one dream, and collects what they find. */
export class DreamContext implements PassContext {
  readonly model: Model;
  readonly progress: Progress;
  readonly state: State;
  plan: Plan;
  readonly claims: State['claims'];
  readonly rules: Rules;
  readonly repo: RepoFacts | undefined;
  readonly full: boolean;
  readonly unread: UnreadTranscripts;
  readonly cursors: Cursors;
  readonly proposals: OpenProposal[] = [];
  readonly judged = new Set<Suspect>();
  readonly unanswered: Lead[] = [];
  readonly doubts: Remark[] = [];
  readonly failedChecks: Remark[] = [];
  readonly problems: Problem[] = [];
  readonly warnings: Problem[] = [];
  readonly #results = new Map<Pass, PassResult>();
  readonly #rounds: Rounds;
  #inQuestion?: Set<string> | undefined;

  /** Makes the first free repairs, and offers the held changes again, since the settings may allow them now. */
  constructor(inputs: Inputs, apply: ApplyLevel, model: Model, progress: Progress = () => {}) {
    this.model = model;
    this.#rounds = new Rounds(model);
    this.progress = progress;
    this.state = structuredClone(inputs.state);
    this.plan = new Plan(inputs.folder, policyFor(apply, inputs.state));
    this.claims = { ...inputs.state.claims };
    this.rules = inputs.snapshot.rules;
    this.repo = inputs.snapshot.repo?.facts;
    this.full = inputs.snapshot.full;
    this.unread = inputs.unread;
    this.cursors = { ...inputs.unread.cursors };
    prepareFolder({ plan: this.plan, state: this.state, repo: this.repo });
    restoreHeld(this, inputs.edited);
  }

  /** Stops when a reply has been deferred, because the requests of the later stages depend on it. */
  async runPasses(): Promise<void> {
    for (const stage of STAGES) {
      const ready = stage.filter(({ needs = [] }) => needs.every((other) => this.isDone(other)));
      await this.#rounds.run(
        ready.map((pass) => async () => {
          if (pass.run) this.#results.set(pass, await pass.run(this));
        }),
      );
    }
  }

  async round<T>(ask: () => Promise<T>): Promise<T> {
    const answers = await this.#rounds.join(ask);
    this.#inQuestion = undefined;
    return answers;
  }

  propose(finding: Fixable, details: Partial<OpenProposal> = {}): ProposalResult {
    const proposal = { notes: [], suspects: [], ...details, finding };
    const result = this.plan.offer(finding);
    if (result === 'applied') dateOwnLines(this.claims, this.plan.applied.at(-1)?.files ?? [], finding.evidence);
    if (result === 'stale') requeue(this.state, proposal);
    else this.proposals.push(proposal);
    return result;
  }

  settle(answers: Map<Inquiry, (string | undefined)[]>): void {
    this.plan = new Plan(this.plan.original, this.plan.policy);
    this.#inQuestion = undefined;
    prepareFolder({ plan: this.plan, state: this.state, repo: this.repo });
    const settled = new Set<Inquiry>();
    for (const proposal of this.proposals.splice(0)) {
      const { inquiry } = proposal;
      const holds = inquiry && answers.get(inquiry);
      if (inquiry && holds) {
        if (!settled.has(inquiry)) inquiry.settle(holds);
        settled.add(inquiry);
        continue;
      }
      const finding = inquiry ? undefined : rebuilt(this.plan.folder, proposal);
      if (finding) this.propose(finding, proposal);
      else requeue(this.state, proposal);
    }
  }

  isDone(pass: Pass): boolean {
    return this.#results.get(pass) === 'done';
  }

  isInQuestion(path: string): boolean {
    this.#inQuestion ??= new Set([
      ...this.state.suspects.map(({ subject }) => subjectPath(subject)),
      ...Array.from(this.plan.held.values(), ({ finding }) => finding.note),
    ]);
    return this.#inQuestion.has(path);
  }

  rehearse(): Plan {
    return this.proposals.length > 0 ? tryTogether(this.plan.original, this, this.proposals).plan : this.plan;
  }
}
