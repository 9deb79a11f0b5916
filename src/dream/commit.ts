import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { coverageOf } from '../evidence/transcripts/cursor.ts';
import type { Folder } from '../memory/folder.ts';
import type { Halt } from '../model/transport.ts';
import type { Gap } from '../passes/screen/screen.ts';
import type { Problem } from '../problem.ts';
import type { Finding } from '../state/finding.ts';
import type { DreamRun, RunTotals, Spend } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { applyRetention, trimState } from '../store/retention.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../text/lists.ts';
import { applyProposals, type Retirement } from './apply.ts';
import type { Consultation } from './context.ts';
import type { Inputs } from './inputs.ts';
import { commitPlanned, enterChanges, stored } from './record.ts';
import { structuralFindings } from './repairs.ts';
import { findingsOf, overlapFindings } from './rule-findings.ts';

export interface Ending {
  dryRun: boolean;
  offline: boolean;
  night?: string | undefined;
  halt: Halt | undefined;
  spend: Spend;
  retire?: Retirement | undefined;
}

/** Applies what a consultation found, and records the run. A dream that learned nothing new writes nothing. */
export async function commitDream(
  store: Store,
  survey: Inputs,
  consultation: Consultation,
  { offline, retire, ...ending }: Ending,
): Promise<DreamRun> {
  const { pin } = survey;
  const { finished, doubts, rejected } = consultation;
  const hasModel = !offline && ending.halt?.kind !== 'no-model';

  const concluded = await commitPlanned(store, survey.folder.layout, async (folder, noteProblems) => {
    const { plan, state, newlyHeld } = await applyProposals(
      folder,
      pin,
      consultation,
      hasModel && !finished.has('linking'),
      retire,
    );
    const changes = await enterChanges(state, plan);
    forgetVanishedTranscripts(state, survey);
    const ofRules = await findingsOf(pin.rules, plan.folder, state.rules?.overlaps);
    const after = standing(plan.folder, state, consultation, ofRules);
    const problems = [...noteProblems, ...survey.problems, ...consultation.problems, ...state.gaps.map(gapProblem)];
    const askedAll = finished.has('screening') && after.queued === 0 && !(hasModel && ending.halt);
    const run: DreamRun = {
      id: null,
      kind: 'dream',
      time: new Date().toISOString(),
      complete: problems.length === 0 && (offline || askedAll),
      ...ending,
      changes,
      held: newlyHeld.map(({ change }) => change),
      doubts,
      rejected,
      declined: plan.refused.size,
      problems: [...problems, ...survey.warnings, ...(await ruleWarnings(survey, plan.folder, state))],
      after,
    };
    const eventful =
      changes.length > 0 || ending.spend.requests > 0 || !isDeepStrictEqual(essence(state), essence(store.state()));
    if (!eventful || ending.dryRun) return { run };
    // A log that still waits may be a fork, which needs the turns of the old ones.
    return stored(store, finished.has('screening') ? trimState(state, plan.folder) : state, plan, run);
  });
  if (concluded.id !== null) concluded.problems.push(...applyRetention(store));
  return concluded;
}

/** The claims and the pin's time change only along with something else, or can be worked out again. */
function essence({ claims: _claims, pinnedAt: _pinnedAt, ...rest }: State): unknown {
  return JSON.parse(JSON.stringify(rest));
}

function forgetVanishedTranscripts(state: State, { pin }: Inputs): void {
  const listed = new Set(pin.transcripts.map(({ path }) => path));
  const isThere = (path: string): boolean => listed.has(path) || existsSync(path);
  // An export's turns come again in the next one, and a log's in its archive.
  state.cursors = Object.fromEntries(
    Object.entries(state.cursors).filter(
      ([path, cursor]) => cursor.keepsSeen || isThere(path) || isThere(`${path}.gz`),
    ),
  );
  state.gaps = state.gaps.filter(({ file }) => isThere(file));
}

/** An overlap with a rule is told in the run that finds it, and only counted after that. */
async function ruleWarnings({ pin, state: before }: Inputs, folder: Folder, { rules }: State): Promise<Problem[]> {
  const fresh = rules?.overlaps.filter((found) => !before.rules?.overlaps.some((old) => isDeepStrictEqual(old, found)));
  const findings = await overlapFindings(pin.rules, folder, fresh ?? []);
  return [
    ...pin.rules.warnings,
    ...findings.map(({ rule, note, line, message }) => ({ rule, file: note, line, message })),
  ];
}

function standing(
  folder: Folder,
  state: State,
  { unread, cursors, finished }: Consultation,
  ofRules: Finding[],
): RunTotals {
  const transcripts = coverageOf(unread.transcripts, cursors);
  const checked = transcripts.read > 0 && (finished.has('screening') || transcripts.waiting === 0);
  const findings = groupBy([...structuralFindings(folder, state), ...ofRules], (finding) => finding.rule);
  return {
    notes: folder.notes.length,
    unchecked: checked ? 0 : folder.notes.length,
    held: state.held.length,
    queued:
      new Set(state.suspects.map((suspect) => suspect.subject)).size +
      state.lessons.filter((lesson) => !lesson.gathered).length,
    findings: Object.fromEntries(Array.from(findings, ([rule, group]) => [rule, group.length])),
    index: folder.indexUse,
    transcripts,
  };
}

function gapProblem({ file, fromLine, toLine, reason }: Gap): Problem {
  return {
    rule: 'gap',
    file,
    line: fromLine,
    message: `Lines ${fromLine} to ${toLine} were not screened: ${reason}. Run with --full to try them again.`,
  };
}
