import { isDeepStrictEqual } from 'node:util';
import { logExists } from '../evidence/transcripts/bytes.ts';
import { coverageOf } from '../evidence/transcripts/cursor.ts';
import type { Halt } from '../model/transport.ts';
import type { Settings } from '../namespace/settings.ts';
import { closeChecks } from '../passes/code/due.ts';
import { codePass } from '../passes/code/pass.ts';
import { entriesPass } from '../passes/entries/pass.ts';
import type { CheckInput, PassContext } from '../passes/pass.ts';
import { screenPass } from '../passes/screen/pass.ts';
import type { Problem } from '../problem.ts';
import type { Gap } from '../state/leads.ts';
import { withoutAnswered } from '../state/persons-word.ts';
import type { DreamRun, HeldChange, RunTotals, Spend } from '../state/runs.ts';
import type { State } from '../state/state.ts';
import { cleanUpOldState, trimState } from '../store/cleanup.ts';
import { readFolder } from '../store/read-folder.ts';
import type { Store } from '../store/store.ts';
import { groupBy } from '../text/lists.ts';
import { applyProposals } from './apply.ts';
import type { Inputs } from './inputs.ts';
import { unscreenedProblems, waitingNotices } from './notices.ts';
import { commitRun, enterChanges, stored } from './record.ts';
import { checkFolder } from './repairs.ts';

export interface Ending {
  dryRun: boolean;
  offline: boolean;
  night?: string | undefined;
  halt: Halt | undefined;
  spend: Spend;
  settings: Settings;
}

/** Applies what a context found, and records the run. A dream that learned nothing new writes nothing. */
export async function commitDream(
  store: Store,
  inputs: Inputs,
  context: PassContext,
  { offline, settings, ...ending }: Ending,
): Promise<DreamRun> {
  const { snapshot } = inputs;
  const { failedChecks } = context;
  const isScreened = context.isDone(screenPass);
  const hasModel = !offline && ending.halt?.kind !== 'no-model';

  const committed = await commitRun(store, async () => {
    const { folder, problems: noteProblems } = readFolder(store.memory, inputs.folder.layout);
    const { plan, state, dropped } = await applyProposals(folder, snapshot, context, {
      settings,
      hasModel,
      isDone: (pass) => context.isDone(pass),
      storedState: () => store.state(),
      firstRunTime: () => store.run(store.runIds().at(-1) ?? 0)?.time,
    });
    const doubts = withoutAnswered(state, inputs.state.ledger, context.doubts);
    const changes = await enterChanges(state, plan);
    if (context.repo?.isNamed && context.isDone(codePass)) closeChecks(state, plan, context.repo);
    forgetVanishedTranscripts(state, inputs);
    const after = await totalsOf({ folder: plan.folder, state, rules: snapshot.rules, repo: context.repo }, context);
    const unscreened = [...state.gaps.map(gapProblem), ...unscreenedProblems(state, plan.folder)];
    const problems = [...noteProblems, ...inputs.problems, ...context.problems, ...unscreened];
    const before = store.state();
    const askedAll =
      isScreened &&
      after.queued === 0 &&
      !(hasModel && (ending.halt || ![codePass, entriesPass].every((pass) => context.isDone(pass))));
    const run: DreamRun = {
      id: null,
      kind: 'dream',
      time: new Date().toISOString(),
      complete: problems.length === 0 && (offline || askedAll),
      ...ending,
      changes,
      held: newlyHeld(state, before),
      doubts,
      rejected: failedChecks,
      declined: plan.rejected.size,
      problems: store.withOwnProblems([
        ...problems,
        ...dropped,
        ...waitingNotices(state),
        ...inputs.warnings,
        ...snapshot.rules.warnings,
        ...context.warnings,
      ]),
      after,
    };
    const eventful =
      changes.length > 0 || ending.spend.requests > 0 || !isDeepStrictEqual(significant(state), significant(before));
    if (!eventful || ending.dryRun) return { run };
    // Trim only when all is screened: an unread log may be a fork, and the old logs' turns are needed to detect that.
    return stored(store, isScreened ? trimState(state, plan.folder) : state, plan, run);
  });
  if (committed.id !== null) committed.problems.push(...cleanUpOldState(store));
  return committed;
}

/** The changes that are held for the first time, or again because their note has moved or they have new parts. */
function newlyHeld(state: State, before: State): HeldChange[] {
  const known = new Map(
    before.held.flatMap(({ change }) => [change, ...(change.parts ?? [])]).map(({ id, note }) => [id, note]),
  );
  return state.held
    .map(({ change }) => change)
    .filter((change) => [change, ...(change.parts ?? [])].some(({ id, note }) => known.get(id) !== note));
}

/** The state without the line dates and the snapshot time. A change to those alone is not worth a write. */
function significant({ claims: _claims, pinnedAt: _pinnedAt, ...rest }: State): unknown {
  return JSON.parse(JSON.stringify(rest));
}

function forgetVanishedTranscripts(state: State, { snapshot }: Inputs): void {
  const listed = new Set(snapshot.transcripts.map(({ path }) => path));
  const isThere = (path: string): boolean => listed.has(path) || logExists(path);
  // Keep a cursor whose turns can come back: in the next export, or in the log's archive.
  state.cursors = Object.fromEntries(
    Object.entries(state.cursors).filter(
      ([path, cursor]) => cursor.keepsSeen || isThere(path) || isThere(`${path}.gz`) || isThere(`${path}.zst`),
    ),
  );
  state.gaps = state.gaps.filter(({ file }) => isThere(file));
}

async function totalsOf(input: CheckInput, context: PassContext): Promise<RunTotals> {
  const { folder, state } = input;
  const { unread, cursors } = context;
  const transcripts = coverageOf(unread.transcripts, cursors);
  const checked = transcripts.read > 0 && (context.isDone(screenPass) || transcripts.waiting === 0);
  const all = (await checkFolder(input)).flatMap((each) => each.findings);
  const findings = groupBy(all, (finding) => finding.rule);
  return {
    notes: folder.notes.length,
    unchecked: folder.notes.filter(({ path }) => !checked || state.ledger[path]?.unscreened).length,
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
