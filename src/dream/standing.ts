import type { RepoFacts } from '../evidence/repo/facts.ts';
import type { Folder } from '../memory/folder.ts';
import { kindOf } from '../passes/all.ts';
import { Plan, type Step } from '../passes/plan.ts';
import type { Change } from '../state/runs.ts';
import type { Held, State } from '../state/state.ts';
import { shortDigest } from '../text/digest.ts';
import { REDACTED } from '../text/redaction-mark.ts';
import { difference, lineNumber } from '../text/spans.ts';
import { currentForm, isCorrectedByHand, isSame } from './held.ts';
import { heldWithParts } from './parts.ts';
import { describe } from './record.ts';
import { repairFolder } from './repairs.ts';

type IsEdited = (path: string) => boolean;

/** Tells the notes that someone has edited since the last dream. The state must not have been through `updateLedger`. */
export function editedIn(folder: Folder, { ledger }: State): IsEdited {
  return (path) => shortDigest(folder.get(path)?.text ?? '') !== ledger[path]?.hash;
}

/** What accepting a held proposal would do to the folder as it is now. Undefined if it can no longer be applied. */
export function stepOf(folder: Folder, { proposal }: Held, isEdited: IsEdited): Step | undefined {
  if (!proposal) return undefined;
  // A merge drops text that both notes have, so it is valid only while neither has changed since the model read them.
  if (!proposal.finding.fix.claims && proposal.notes.some(isEdited)) return undefined;
  const finding = currentForm(folder, proposal);
  const result = finding && folder.preview(finding.fix.edits);
  return finding && result ? { finding, ...result } : undefined;
}

/**
 * The held changes as they stand in the real folder, each with its diff against the present text. One that an edit by
 * hand has overtaken is left out. It stays in the stored state until a dream gives its evidence back to its pass.
 */
export async function standingHeld(
  folder: Folder,
  state: State,
  isEdited: IsEdited,
  repo?: RepoFacts,
): Promise<Held[]> {
  const asStored = state.held.filter(
    (held) => !held.proposal && (hasOldLines(folder, held) || (kindOf(held.change).needsRepo && !repo)),
  );
  const steps = new Map<Held, Step>();
  let repairs: Step[] | undefined;
  for (const held of state.held.filter((each) => !asStored.includes(each) && !each.change.parts)) {
    if (!held.proposal) repairs ??= repairsFor(folder, state, repo);
    const step = held.proposal ? stepOf(folder, held, isEdited) : repairs?.find(({ finding }) => isSame(held, finding));
    if (step && !(held.proposal && isCorrectedByHand(folder, held.proposal))) steps.set(held, step);
  }
  const described = (await describe([...steps.values()])).values();
  const standing: (Held | undefined)[] = [];
  for (const held of state.held) {
    const { change } = held;
    const step = steps.get(held);
    if (step) {
      const { diffs, message } = (described.next().value as { change: Omit<Change, 'id'> }).change;
      const now = held.proposal ? { line: lineNow(held, step) } : { line: step.finding.line, message };
      standing.push({ ...held, change: { ...change, diffs, ...now } });
    } else if (change.parts) standing.push(await heldWithParts(held, change.parts, folder, state));
    else if (asStored.includes(held)) standing.push(held);
  }
  return standing.filter((held) => held !== undefined);
}

/** Each repair that code would make now, none of them applied. */
function repairsFor(folder: Folder, state: State, repo: RepoFacts | undefined): Step[] {
  const plan = new Plan(folder, { hold: () => 'it is only shown', isRejected: (key) => state.refused.includes(key) });
  repairFolder({ plan, state, repo });
  return [...plan.held.values()];
}

/** A correction's line moves when lines are added above it. */
function lineNow({ change, proposal }: Held, { edits, files }: Step): number {
  const { before, after } = files.find(({ path }) => path === change.note) ?? {};
  const stored = proposal?.finding.fix.edits ?? [];
  const hasMoved = edits.some((edit, i) => {
    const old = stored[i];
    return edit.op === 'replace' && old?.op === 'replace' && edit.path === change.note && edit.at !== old.at;
  });
  return hasMoved && before && after ? lineNumber(before, difference(before, after).start) : change.line;
}

/** A repair that code made has no stored edits. While the lines in its diff stand, it need not be worked out again. */
function hasOldLines(folder: Folder, { change }: Held): boolean {
  return change.diffs.every(({ path, hunks }) => {
    const old = hunks.flatMap(({ lines }) => lines).filter((line) => /^[- ]/.test(line) && !line.includes(REDACTED));
    const present = new Set(
      folder
        .get(path)
        ?.text.replace(/^\ufeff/, '')
        .split(/\r?\n/),
    );
    return old.every((line) => present.has(line.slice(1)));
  });
}
